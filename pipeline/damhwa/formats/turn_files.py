"""Turn files: JSON Lines or CSV in, and those, plain text or subtitles out."""

import csv
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TextIO

from damhwa.core.turns import Turn
from damhwa.formats.rows import to_row
from damhwa.formats.subtitles import write_srt, write_vtt
from damhwa.formats.text_files import protect, read_lines, read_text, table
from damhwa.runtime.errors import InputError, UsageError
from damhwa.runtime.packed import Packed
from damhwa.runtime.storage import replacing

TURN_FILE_SUFFIXES = (".jsonl", ".ndjson", ".json", ".csv", ".tsv")


def json_lines(path: Path) -> Iterator[tuple[int, object]]:
    for number, line in enumerate(read_lines(path), 1):
        if line := line.strip().lstrip("\ufeff"):
            try:
                yield number, json.loads(line)
            except (ValueError, RecursionError) as error:
                raise InputError(f"{path}, line {number}: not one JSON object a line ({error})") from None


def stream_turns(path: Path) -> Iterator[Turn]:
    from damhwa.formats.schema import COLUMNS, from_row

    rows = table(path, read_text(path), COLUMNS) if path.suffix.lower() in (".csv", ".tsv") else json_lines(path)
    number, folder = 0, path.absolute().parent
    for number, (line, row) in enumerate(rows, 1):
        try:
            yield from_row(row, folder, str(number))
        except ValueError as error:
            raise InputError(f"{path}, line {line}: {error}") from None
    if not number:
        raise InputError(f"{path}: holds no turns")


def read_turns(path: str | Path) -> list[Turn]:
    return list(stream_turns(Path(path)))


def read_corpora(*paths: Path) -> Sequence[Turn]:
    """Files' turns together, in little memory. Dialogues of the same name in different files stay apart."""
    return Packed(
        replace(turn, origin=number) if number else turn
        for number, path in enumerate(paths)
        for turn in stream_turns(path)
    )


def json_line(turn: Turn, folder: Path | None = None) -> str:
    return json.dumps(to_row(turn, folder), ensure_ascii=False)


def _write_jsonl(file: TextIO, turns: Iterable[Turn], folder: Path) -> None:
    file.writelines(json_line(turn, folder) + "\n" for turn in turns)


def _cell(value: object) -> str:
    return protect(value) if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _write_csv(file: TextIO, turns: Iterable[Turn], folder: Path) -> None:
    rows = Packed(to_row(turn, folder) for turn in turns)
    columns = list(dict.fromkeys(name for row in rows for name in row))
    file.write("\ufeff")  # without it, Excel reads Korean as CP949
    writer = csv.writer(file)
    writer.writerow(map(protect, columns))
    writer.writerows([_cell(row[name]) if name in row else "" for name in columns] for row in rows)


def _write_text(file: TextIO, turns: Iterable[Turn], folder: Path) -> None:
    file.writelines(" ".join((turn.text or "").split()) + "\n" for turn in turns)


_WRITERS = {
    ".jsonl": _write_jsonl,
    ".csv": _write_csv,
    ".txt": _write_text,
    ".srt": lambda file, turns, folder: write_srt(file, turns),
    ".vtt": lambda file, turns, folder: write_vtt(file, turns),
}


def check_output(path: Path, inputs: Iterable[Path] = (), formats: Iterable[str] = _WRITERS) -> None:
    """Refuse, before any work is done, an output that cannot be written or that would replace an input."""
    if path.suffix.lower() not in formats:
        raise UsageError(f"{path}: the output's extension should be one of {', '.join(formats)}")
    if path.is_dir() or any(parent.is_file() for parent in path.parents):
        raise UsageError(f"{path}: cannot be a file")
    if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
        raise UsageError(f"{path}: is also an input; name another output")


def write_turns(path: str | Path, turns: Iterable[Turn]) -> None:
    """The extension picks the format. The file is replaced whole or not at all."""
    path = Path(path)
    check_output(path)
    with replacing(path) as draft, draft.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
        _WRITERS[path.suffix.lower()](file, turns, path.parent)
