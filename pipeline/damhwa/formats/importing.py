"""Other people's corpora as turns."""

import logging
import os
import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from damhwa.core.turns import Turn
from damhwa.formats.schema import COLUMNS, from_row
from damhwa.formats.sources import Record, kaldi_records, massive_records, speechact_records
from damhwa.formats.tag_mapping import TagMapping, read_mapping
from damhwa.formats.text_files import column_name, read_text, table
from damhwa.runtime.errors import InputError, UsageError

log = logging.getLogger(__name__)

_READERS = {"massive": massive_records, "speechact": speechact_records, "kaldi": kaldi_records}
FORMATS = (*_READERS, "csv")

_OTHER_NAMES = {
    "text": "sentence utterance utt transcript transcription 문장 발화 발화문 전사 텍스트",
    "audio": "file path filename file_name filepath file_path audio_path audio_file audio_filepath wav "
    "파일 파일명 파일_이름 경로 파일_경로 음성 음성_파일 오디오",
    "concept": "intent 의도 인텐트",
    "speech_act": "act speechact dialogue_act dialog_act 화행",
    "dialogue": "dialog dialogue_id dialog_id conversation conversation_id 대화 대화_id 대화_번호",
    "speaker": "role 화자 발화자 역할",
    "voice": "speaker_id client_id 화자_id",
    "id": "utterance_id utt_id 아이디",
    "split": "partition 분할",
    "start": "start_time 시작 시작_시간",
    "end": "end_time 끝 종료 종료_시간",
    "entities": "slots 개체 개체명",
}
_ALIASES = {alias: name for name, aliases in _OTHER_NAMES.items() for alias in aliases.split()}


def detect_format(source: Path) -> str:
    if source.is_dir():
        if (source / "wav.scp").exists():
            return "kaldi"
        raise InputError(f"{source}: has no wav.scp, so it is no Kaldi data folder")
    if source.suffix.lower() in (".csv", ".tsv"):
        return "csv"
    text = read_text(source).lstrip()
    if text.startswith("{") and re.search(r'"utt"\s*:\s*"', text):
        return "massive"
    if re.match(r'\{\s*"[^"]*"\s*:\s*\[\s*[\[\]]', text):
        return "speechact"
    raise UsageError(f"{source}: cannot tell its format; give --format with one of {', '.join(FORMATS)}")


def _our_names(source: Path, found: Collection[str], mapped: Mapping[str, str], guess: bool) -> dict[str, str]:
    """Each column's name in the turn file. An alias counts only where no other column has the name outright."""
    names = {column: mapped.get(column_name(column), column) for column in found}
    taken = set(names.values())
    for column in found:
        if guess and column not in mapped and (alias_of := _ALIASES.get(column)) and alias_of not in taken:
            names[column] = alias_of
    owners: dict[str, str] = {}
    for column, name in names.items():
        if owners.setdefault(name, column) != column:
            raise InputError(
                f"{source}: the columns {owners[name]} and {column} would both be {name}; "
                "give one another name under columns in a --map file"
            )
    if not {"text", "spoken", "audio"} & owners.keys():
        raise InputError(
            f"{source}: none of the columns {', '.join(found)} holds text or audio; "
            "name one under columns in a --map file"
        )
    return names


def _records(source: Path, source_format: str, columns: Mapping[str, str]) -> list[Record]:
    if source_format == "csv":
        rows = table(source, read_text(source), dict.fromkeys((*COLUMNS, *_ALIASES, *columns)))
        records: list[Record] = [(f"{source}, line {line}", row) for line, row in rows]
    else:
        records = list(_READERS[source_format](source))
    if not records:
        raise InputError(f"{source}: holds no turns")
    found = dict.fromkeys(column for _, row in records for column in row)
    names = _our_names(source, found, columns, guess=source_format == "csv")
    return [(place, {names[column]: value for column, value in row.items()}) for place, row in records]


def _warn_of_gaps(users: Sequence[tuple[str, Turn]]) -> None:
    has_audio = any(turn.audio for _, turn in users)
    gaps = {
        "have no text": [place for place, turn in users if not (turn.text or turn.spoken)],
        "have no audio": [place for place, turn in users if has_audio and not turn.audio],
        "name a missing recording": [place for place, turn in users if turn.audio and not os.path.isfile(turn.audio)],
        "lack a speech_act or a concept, so train learns no meaning from them": [
            place for place, turn in users if turn.form is None
        ],
    }
    for gap, places in gaps.items():
        if places:
            log.warning("%d of %d user turns %s; the first is %s", len(places), len(users), gap, places[0])


def import_turns(source: Path, source_format: str | None = None, mapping_file: Path | None = None) -> list[Turn]:
    """The turns of a corpus in one of FORMATS. Its audio stays where it is."""
    source_format = source_format or detect_format(source)
    if source_format not in FORMATS:
        raise UsageError(f"there is no format {source_format!r}; choose one of {', '.join(FORMATS)}")
    mapping = read_mapping(mapping_file) if mapping_file else TagMapping()
    folder = source.absolute() if source.is_dir() else source.absolute().parent
    records = _records(source, source_format, mapping.sections["columns"])
    turns = []
    for number, (place, row) in enumerate(records, 1):
        try:
            turn = from_row(mapping.retag(row, place), folder, str(number))
        except ValueError as error:
            raise InputError(f"{place}: {error}") from None
        turns.append(mapping.retype(turn, place))
    mapping.refuse_unmapped()
    _warn_of_gaps([(place, turn) for (place, _), turn in zip(records, turns, strict=True) if turn.speaker == "user"])
    return turns
