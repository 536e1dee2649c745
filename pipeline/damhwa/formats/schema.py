"""What a row may hold, in a turn file or a request. Importing pydantic takes long, so only readers come here."""

import json
import os
import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StrictStr,
    ValidationError,
    model_validator,
)

from damhwa.core.turns import Entity, Hypothesis, Part, Speaker, Status, Turn, Word
from damhwa.formats.moments import moment
from damhwa.formats.text_files import column_name
from damhwa.korean.text import compose


def _tidy(text: str) -> str:
    text.encode()  # refuses the lone surrogates that JSON can spell
    return compose(text).strip()


def _lower(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _decimal(value: object) -> object:
    """A spreadsheet's decimal comma, unless it may mark thousands."""
    if isinstance(value, bool):
        raise ValueError("should be a number")
    if not isinstance(value, str):
        return value
    return re.sub(r"^(-?\d+),(\d\d?|\d{4,})$", r"\1.\2", value.strip().replace("−", "-"))


def _json_cell(value: object) -> object:
    if isinstance(value, str):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return value


_Lower, _Cell = BeforeValidator(_lower), BeforeValidator(_json_cell)
_OursIfItFits = Field(union_mode="left_to_right")  # released files may use these names for fields of their own
Text = Annotated[str, AfterValidator(_tidy)]
Tag = Annotated[Text, _Lower]
Number = Annotated[float, BeforeValidator(_decimal)]
Seconds = Annotated[float, Field(ge=0), BeforeValidator(_decimal)]
Moment = Annotated[datetime, BeforeValidator(lambda value: moment(str(value)))]


class _Fields(BaseModel):
    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True, allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _filled_cells(cls, row: object) -> object:
        """Known fields under their usual names, without the empty ones. Any other field stays as it is."""
        if not isinstance(row, dict):
            raise ValueError("should be a JSON object")
        known, filled = cls.model_fields, {}
        for key, value in row.items():
            name = key if key in known else column_name(key)
            if name not in known:
                filled[key] = value
            elif value is not None and (value != "" or name == "text"):
                filled[name] = value
        return filled

    def arguments(self) -> dict[str, Any]:
        return vars(self) | {"extra": self.model_extra}


class EntityRow(_Fields):
    type: Tag
    text: Text
    start: int | None = None
    end: int | None = None
    value: Text | None = None
    alternatives: Annotated[tuple[Text, ...], _Cell] = ()
    date: Text | None = None
    unit: Annotated[StrictStr | Any, _OursIfItFits] = None
    role: Annotated[StrictStr | Any, _OursIfItFits] = None
    lead: Annotated[StrictStr | Any, _OursIfItFits] = None

    def entity(self) -> Entity:
        values = self.arguments()
        for name in ("unit", "role", "lead"):
            if not isinstance(values[name], str | None):
                values["extra"][name] = values.pop(name)
        return Entity(**values)


class PartRow(_Fields):
    speech_act: Tag
    concept: Tag
    entities: list[EntityRow] = Field(default_factory=list)
    text: Text | None = None

    def item(self) -> Part:
        values = self.arguments()
        values["entities"] = tuple(row.entity() for row in self.entities)
        return Part(**values)


class HypothesisRow(_Fields):
    text: Text
    score: Number | None = None
    engine: Tag | None = None

    def hypothesis(self) -> Hypothesis:
        return Hypothesis(**self.arguments())


class WordRow(_Fields):
    text: Text
    start: Seconds
    end: Seconds

    def item(self) -> Word:
        return Word(**self.arguments())


def _as_object(hypothesis: object) -> object:
    return {"text": hypothesis} if isinstance(hypothesis, str) else hypothesis


HypothesisOrText = Annotated[HypothesisRow, BeforeValidator(_as_object, json_schema_input_type=HypothesisRow | str)]


def _holds(value: object, row_type: type) -> bool:
    return isinstance(value, list) and all(isinstance(row, row_type) for row in value)


class TurnRow(_Fields):
    """One turn. Fields that have no value are left out."""

    id: Text | None = None
    dialogue: Text | None = None
    text: Text | None = None
    audio: str | None = None
    hypotheses: Annotated[list[HypothesisOrText] | None, _Cell] = None
    speaker: Annotated[Speaker, _Lower] = "user"
    spoken: Text | None = None
    voice: Text | None = None
    prompt: Text | None = None
    message: Text | None = None
    split: Tag | None = None
    speech_act: Tag | None = None
    concept: Tag | None = None
    engine: Tag | None = None
    start: Seconds | None = None
    end: Seconds | None = None
    now: Moment | None = None
    entities: Annotated[list[EntityRow] | None, _Cell] = None
    status: Annotated[Status | None, _Lower] = None
    confidence: Number | None = None
    reasons: Annotated[dict[str, Any] | None, _Cell] = None
    words: Annotated[Annotated[list[WordRow], _Cell] | Any, _OursIfItFits] = None
    parts: Annotated[Annotated[list[PartRow], _Cell] | Any, _OursIfItFits] = None

    @model_validator(mode="after")
    def _ends_after_its_start(self) -> Self:
        if self.end is not None and self.end <= (self.start or 0):
            raise ValueError("end should be after start")
        return self

    def turn(self, folder: Path, default_id: str) -> Turn:
        values = self.arguments()
        if self.id is None:
            values["id"] = default_id
        if self.audio is not None:
            values["audio"] = _locate(self.audio, folder)
        if self.entities is not None:
            values["entities"] = tuple(row.entity() for row in self.entities)
        if self.hypotheses is not None:
            values["hypotheses"] = tuple(row.hypothesis() for row in self.hypotheses)
        for name, row_type in (("words", WordRow), ("parts", PartRow)):
            if _holds(given := values.pop(name), row_type):
                values[name] = tuple(row.item() for row in given)
            elif given is not None:
                values["extra"][name] = given
        return Turn(**values)


COLUMNS = tuple(TurnRow.model_fields)


def _locate(audio: str, folder: Path) -> Path:
    """The file that a row means, even if the row came from Windows or its Hangul was composed on the way."""
    portable = audio.replace("\\", "/")
    spellings = (audio, compose(portable), unicodedata.normalize("NFD", portable))
    return next((folder / name for name in spellings if os.path.exists(folder / name)), folder / audio)


def fault_in_words(fault: Mapping[str, Any]) -> str:
    """One of pydantic's errors, as `entities[0].type is missing`."""
    place = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in fault["loc"]).lstrip(".")
    cause = "is missing" if fault["type"] == "missing" else re.sub("^(Input|Value error,) ", "", fault["msg"])
    return f"{place} {cause}".strip()


def from_row(row: object, folder: Path, default_id: str) -> Turn:
    """Raises ValueError, naming the field."""
    try:
        return TurnRow.model_validate(row).turn(folder, default_id)
    except ValidationError as error:
        raise ValueError(fault_in_words(error.errors()[0])) from None
