"""Turns to and from the plain rows of a turn file."""

import json
import math
import os
import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import fields
from datetime import datetime
from pathlib import Path
from typing import Any, get_args

from damhwa.core.turns import Entity, Hypothesis, Speaker, Status, Turn
from damhwa.formats.text_files import column_name
from damhwa.korean.text import compose

Row = dict[str, Any]


def _text(value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise ValueError("should be text")
    text = compose(str(value)).strip()
    text.encode()  # refuses the lone surrogates that JSON can spell
    return text


def _tag(value: object) -> str:
    return _text(value).lower()


def _number(value: object) -> float:
    try:
        number = float(re.sub(r"^(-?\d+),(\d\d?|\d{4,})$", r"\1.\2", _text(value).replace("−", "-")))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise ValueError(f"should be a number such as 1.5, not {value!r}")
    return number


def _seconds(value: object) -> float:
    if (seconds := _number(value)) < 0:
        raise ValueError("should not be negative")
    return seconds


def moment(value: object) -> datetime:
    """An ISO time, or a year-first one as spreadsheets rewrite it: 2027. 3. 2. 오후 3:30."""
    text = _text(value)
    loose = re.fullmatch(
        r"(\d{4}) ?[-./년] ?(\d\d?) ?[-./월] ?(\d\d?)[.일]?"
        r"(?:[ T]+(오전|오후)? ?(\d\d?):(\d\d)(?::(\d\d))? ?([AP]M)?)?",
        text.upper(),
    )
    try:
        if not loose:
            return datetime.fromisoformat(text)
        year, month, day, hour, minute, second = (int(loose[group] or 0) for group in (1, 2, 3, 5, 6, 7))
        if half := loose[4] or loose[8]:
            hour = hour % 12 + (12 if half in ("오후", "PM") else 0)
        return datetime(year, month, day, hour, minute, second)
    except ValueError:
        raise ValueError(f"should be a time with the year first, such as 2027-03-02T15:30, not {text!r}") from None


def _one_of(*allowed: str) -> Callable[[object], str]:
    def read(value: object) -> str:
        if _tag(value) not in allowed:
            raise ValueError(f"should be {' or '.join(allowed)}, not {value!r}")
        return _tag(value)

    return read


def _nested(value: object, kind: type) -> Any:
    try:
        parsed = json.loads(value) if isinstance(value, str) else value
    except (json.JSONDecodeError, RecursionError):
        parsed = None
    if not isinstance(parsed, kind):
        raise ValueError(f"should be a JSON {'list' if kind is list else 'object'}")
    return parsed


def _read_fields(row: object, readers: Mapping[str, Callable[[Any], Any]], *required: str) -> Row:
    if not isinstance(row, dict):
        raise ValueError("should be a JSON object")
    values: Row = {"extra": {}}
    for key, value in row.items():
        name = key if key in readers else column_name(key)
        if name not in readers:
            values["extra"][key] = value
        elif value is not None and (value != "" or name == "text"):
            try:
                values[name] = readers[name](value)
            except ValueError as error:
                raise ValueError(f"{name} {error}") from None
    if missing := [name for name in required if name not in values]:
        raise ValueError(f"has an item without {missing[0]}")
    return values


_ENTITY: dict[str, Callable[[Any], Any]] = {
    "type": _tag,
    **dict.fromkeys(("text", "value", "date"), _text),
    **dict.fromkeys(("start", "end"), lambda value: int(_number(value))),
    "alternatives": lambda value: tuple(map(_text, _nested(value, list))),
}
_HYPOTHESIS: dict[str, Callable[[Any], Any]] = {"text": _text, "score": _number, "engine": _tag}


def _hypothesis(item: object) -> Hypothesis:
    return Hypothesis(**_read_fields({"text": item} if isinstance(item, str) else item, _HYPOTHESIS, "text"))


COLUMNS: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(("id", "dialogue", "text"), _text),
    "audio": lambda value: Path(value if isinstance(value, str) else _text(value)),
    "hypotheses": lambda value: tuple(map(_hypothesis, _nested(value, list))),
    "speaker": _one_of(*get_args(Speaker)),
    **dict.fromkeys(("spoken", "voice", "prompt", "message"), _text),
    **dict.fromkeys(("split", "speech_act", "concept", "engine"), _tag),
    **dict.fromkeys(("start", "end"), _seconds),
    "now": moment,
    "entities": lambda value: tuple(
        Entity(**_read_fields(item, _ENTITY, "type", "text")) for item in _nested(value, list)
    ),
    "status": _one_of(*get_args(Status)),
    "confidence": _number,
    "reasons": lambda value: _nested(value, dict),
}


def _locate(audio: Path, folder: Path) -> Path:
    """The file that a row means, even if the row came from Windows or its Hangul was composed on the way."""

    portable = str(audio).replace("\\", "/")
    spellings = (str(audio), compose(portable), unicodedata.normalize("NFD", portable))
    return next((path for name in spellings if os.path.exists(path := folder / name)), folder / audio)


def from_row(row: object, folder: Path, default_id: str) -> Turn:
    """Raises ValueError, naming the field."""
    values = _read_fields(row, COLUMNS)
    if "end" in values and values["end"] <= values.get("start", 0):
        raise ValueError("end should be after start")
    if "audio" in values:
        values["audio"] = _locate(values["audio"], folder)
    values.setdefault("id", default_id)
    return Turn(**values)


def _plain(value: Any, folder: Path | None) -> Any:
    if isinstance(value, Turn | Entity | Hypothesis):
        known = {
            field.name: getattr(value, field.name) for field in fields(value) if field.name not in ("extra", "origin")
        }
        if not known.get("alternatives"):
            known.pop("alternatives", None)
        return {name: _plain(item, folder) for name, item in known.items() if item is not None} | dict(value.extra)
    if isinstance(value, tuple):
        return [_plain(item, folder) for item in value]
    if isinstance(value, Path):
        path = Path(os.path.abspath(value))
        return (path.relative_to(folder) if folder and path.is_relative_to(folder) else path).as_posix()
    return value.isoformat() if isinstance(value, datetime) else value


def to_row(turn: Turn, folder: Path | None = None) -> Row:
    """Audio below `folder` gets a relative path, so that the folder can be moved."""
    row: Row = _plain(turn, folder and Path(os.path.abspath(folder)))
    return row
