"""The rows of other people's corpora, with their tags still as the source has them."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path

from damhwa.formats.rows import Row
from damhwa.formats.text_files import read_text
from damhwa.formats.turn_files import json_lines
from damhwa.korean.text import compose
from damhwa.runtime.errors import InputError

Record = tuple[str, Row]
"""The file and line to blame, and the row."""

_SLOT = re.compile(r"\[\s*([^\[\]:\s][^\[\]:]*?)\s*:\s*([^\[\]\s][^\[\]]*)\]")
_JSON_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')
_KALDI_END_OF_RECORDING = re.compile(r"-1(\.0*)?")


def _unspaced(text: str) -> str:
    return "".join(text.split())


def _slots(text: str, annotated: str, place: str) -> list[Row]:
    """The slots, with offsets into `text`. Spaces are not counted, as the two versions differ in them."""
    if _unspaced(_SLOT.sub(r"\2", annotated)) != _unspaced(text):
        raise InputError(f"{place}: annot_utt should be the words of utt, with slots marked as [slot : text]")
    offsets = [at for at, character in enumerate(text) if not character.isspace()]
    slots = []
    for slot in _SLOT.finditer(annotated):
        first = len(_unspaced(_SLOT.sub(r"\2", annotated[: slot.start()])))
        start, end = offsets[first], offsets[first + len(_unspaced(slot[2])) - 1] + 1
        slots.append({"type": slot[1], "text": text[start:end], "start": start, "end": end})
    return slots


def massive_records(path: Path) -> Iterator[Record]:
    for line, row in json_lines(path):
        place = f"{path}, line {line}"
        if not isinstance(row, dict) or not isinstance(row.get("utt"), str):
            raise InputError(f"{place}: should be a JSON object with the text in utt")
        row["text"] = compose(row.pop("utt")).strip()
        if annotated := row.pop("annot_utt", None):
            row["entities"] = _slots(row["text"], compose(str(annotated)), place)
        for theirs, ours in (("intent", "concept"), ("partition", "split")):
            if theirs in row:
                row[ours] = row.pop(theirs)
        yield place, row


def _list_lines(text: str) -> Iterator[int]:
    """The line on which each list of a JSON text opens, which the parser does not tell."""
    for number, line in enumerate(text.split("\n"), 1):
        yield from [number] * _JSON_STRING.sub("", line).count("[")


def speechact_records(path: Path) -> Iterator[Record]:
    text = read_text(path)
    try:
        # As pairs, because a dict would quietly lose a dialogue whose id is repeated.
        dialogues = json.loads(text, object_pairs_hook=tuple)
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: not JSON ({error.msg})") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not JSON ({error})") from None
    if not isinstance(dialogues, tuple):
        raise InputError(f"{path}: should be one JSON object, {{id: [[speaker, text, act], ...]}}")
    lines, seen = _list_lines(text), set()
    for name, turns in dialogues:
        if not isinstance(turns, list):
            raise InputError(f"{path}: dialogue {name} should be a list of [speaker, text, act]")
        line = next(lines)
        if name in seen:
            raise InputError(f"{path}, line {line}: dialogue {name} appears twice")
        seen.add(name)
        for number, turn in enumerate(turns, 1):
            line = next(lines) if isinstance(turn, list) else line
            place = f"{path}, line {line} (dialogue {name}, turn {number})"
            match turn:
                case [str(speaker), str(words), str() | None as act] if isinstance(turn, list) and speaker.strip():
                    row = {"dialogue": name, "speaker": speaker, "text": words, "speech_act": act}
                    yield place, {"id": f"{name}-{number}", **row}
                case _:
                    raise InputError(f"{place}: should be [speaker, text, act]")


def _kaldi_table(path: Path) -> dict[str, tuple[str, str]]:
    """Each id's place and the rest of its line."""
    entries: dict[str, tuple[str, str]] = {}
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if cells := line.lstrip("\ufeff").strip().split(maxsplit=1):
            place, name = f"{path}, line {number}", compose(cells[0])
            if name in entries:
                raise InputError(f"{place}: {name} appears twice")
            entries[name] = place, "".join(cells[1:])
    return entries


def _kaldi_recording(entry: str, folder: Path, place: str) -> str:
    if entry.endswith("|") or entry.startswith("|"):
        raise InputError(f"{place}: is a shell pipe, which Damhwa never runs; save the audio and give the file's path")
    if entry in ("", "-") or re.search(r":\d+(\[.*\])?$", entry):
        raise InputError(f"{place}: should be an id and an audio file's path; Kaldi archives are not read")
    # Kaldi resolves paths from the recipe's folder, which is usually some levels above the data.
    folder = Path(os.path.abspath(folder))
    candidates = (base / entry.replace("\\", "/") for base in (folder, *folder.parents, Path.cwd()))
    return next((str(path) for path in candidates if os.path.isfile(path)), entry)


def _kaldi_segments(path: Path, recordings: dict[str, Record]) -> Iterator[tuple[str, Record]]:
    for name, (place, rest) in _kaldi_table(path).items():
        if len(cells := rest.split()) != 3:
            raise InputError(f"{place}: should be UTTERANCE RECORDING START END")
        recording, start, end = compose(cells[0]), cells[1], cells[2]
        if recording not in recordings:
            raise InputError(f"{place}: the recording {recording} is not in wav.scp")
        part = {"start": start, "end": None if _KALDI_END_OF_RECORDING.fullmatch(end) else end}
        yield name, (place, recordings[recording][1] | part)


def kaldi_records(folder: Path) -> Iterator[Record]:
    utterances: dict[str, Record] = {
        name: (place, {"audio": _kaldi_recording(entry, folder, place)})
        for name, (place, entry) in _kaldi_table(folder / "wav.scp").items()
    }
    listing = "segments" if (folder / "segments").exists() else "wav.scp"
    if listing == "segments":
        utterances = dict(_kaldi_segments(folder / listing, utterances))
    speakers = _kaldi_table(folder / "utt2spk") if (folder / "utt2spk").exists() else {}
    for column, entries in (("text", _kaldi_table(folder / "text")), ("voice", speakers)):
        for name, (place, value) in entries.items():
            if name not in utterances:
                raise InputError(f"{place}: the utterance {name} is not in {listing}")
            # An utterance that is its own speaker is Kaldi's way to say that nobody knows who spoke.
            if column == "text" or value != name:
                utterances[name][1][column] = value
    for name, (place, row) in utterances.items():
        yield place, {"id": name, **row}
