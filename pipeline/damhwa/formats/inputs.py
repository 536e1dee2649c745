"""Audio files, folders and turn files as one list of rows."""

import mimetypes
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from damhwa.core.turns import Turn
from damhwa.formats.turn_files import TURN_FILE_SUFFIXES, read_turns, stream_turns
from damhwa.korean.text import compose
from damhwa.runtime.errors import InputError, UsageError

_KINDS = mimetypes.MimeTypes()  # Python's own table, the same on every system
_COMPANIONS = (
    *".docx .xlsx .pptx .hwp .hwpx .rtf .odt .ods .md .webp .ics .vcf".split(),
    *".srt .vtt .lab .textgrid .cue .m3u .m3u8 .pls".split(),
    *".partial .log .ini .db .yaml .yml .toml".split(),
    *TURN_FILE_SUFFIXES,
)


def is_turn_file(path: Path) -> bool:
    return path.suffix.lower() in TURN_FILE_SUFFIXES and not path.is_dir()


def _may_be_audio(path: Path) -> bool:
    """Extensions lie, so only those that plainly name a document or a picture are passed over."""
    kind = _KINDS.guess_type(path.name)[0]
    is_other = kind is not None and not kind.startswith(("audio/", "video/", "application/ogg", "application/octet"))
    return not path.name.startswith(".") and path.suffix.lower() not in _COMPANIONS and not is_other


def audio_files(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (path for name in sorted(names) if _may_be_audio(path := Path(parent, name)) and path.is_file())


def _name(path: Path | str) -> str:
    return compose(os.fsencode(path).decode(errors="replace"))


def gather_rows(inputs: Sequence[Path]) -> list[Turn]:
    """A recording's id is its name without the extension, or its path where two would share that."""
    rows: list[Turn] = []
    for path in inputs:
        if is_turn_file(path):
            try:
                found = read_turns(path)
            except InputError as error:
                if len(inputs) == 1:
                    raise
                found = [Turn(id=_name(path), status="error", message=str(error))]
            # Two files may both call their first dialogue 1.
            rows += [replace(turn, origin=len(rows)) for turn in found]
        elif not path.is_dir():
            rows.append(Turn(audio=path))
        elif files := list(audio_files(path)):
            rows += [Turn(audio=file) for file in files]
        else:
            rows.append(Turn(id=_name(path), status="error", message="the folder holds no recordings"))
    stems = Counter(row.audio.stem for row in rows if row.audio and not row.id)

    def with_id(row: Turn) -> Turn:
        if row.id or not row.audio:
            return row
        return replace(row, id=_name(row.audio.stem if stems[row.audio.stem] == 1 else row.audio))

    return list(map(with_id, rows))


def check_spares_turn_files(output: Path, inputs: Sequence[Path], rows: Sequence[Turn]) -> None:
    """A turn file beside the recordings holds their transcripts. Only an earlier run's results may be replaced."""
    if not is_turn_file(output) or not output.is_file() or not output.stat().st_size:
        return
    folder = output.resolve().parent
    is_searched = any(path.is_dir() and folder.is_relative_to(path.resolve()) for path in inputs)
    holders = {path.parent for path in (*inputs, *(row.audio for row in rows if row.audio))}
    if not is_searched and not any(holder.is_dir() and holder.samefile(folder) for holder in holders):
        return
    try:
        is_users_own = any(turn.status is None for turn in stream_turns(output))
    except InputError:
        is_users_own = is_searched or len(output.read_bytes().splitlines()) > 1  # a slip, or another layout
    if is_users_own:
        raise UsageError(f"{output}: is a turn file among the inputs, and not a run's results; name another output")
