"""Turns, hypotheses and their meanings."""

import zlib
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

from damhwa.korean.text import letters

Speaker = Literal["user", "system"]
Status = Literal["ok", "unsure", "no-speech", "error"]

NO_CONCEPT = "none"
WRITTEN = "sentences/"
"""How the `phrasing` of a domain's marked-up sentence begins."""


@dataclass(frozen=True)
class Entity:
    type: str
    text: str
    start: int | None = None
    end: int | None = None
    value: str | None = None
    alternatives: tuple[str, ...] = ()
    date: str | None = None
    extra: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)
    unit: str | None = None
    """A number's counter."""
    role: str | None = None
    lead: str | None = None
    """With the role `before`: how long before, as an ISO 8601 duration."""

    def moved_by(self, characters: int) -> "Entity":
        if self.start is None or self.end is None:
            return self
        return replace(self, start=self.start + characters, end=self.end + characters)

    @property
    def key(self) -> tuple[str, str]:
        return self.type, letters(self.text)


@dataclass(frozen=True)
class Part:
    """One of several requests in a turn. Its entities' places count from the start of the turn."""

    speech_act: str
    concept: str
    entities: tuple[Entity, ...] = ()
    text: str | None = None
    extra: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)


@dataclass(frozen=True)
class SemanticForm:
    speech_act: str
    concept: str
    entities: tuple[Entity, ...] = ()
    parts: tuple[Part, ...] = ()
    """Only for several requests. The form then has the first one's act and concept, and the entities of all."""

    @classmethod
    def of_parts(cls, parts: Sequence[Part]) -> "SemanticForm":
        entities = tuple(entity for part in parts for entity in part.entities)
        return cls(parts[0].speech_act, parts[0].concept, entities, tuple(parts) if len(parts) > 1 else ())

    @property
    def requests(self) -> tuple[Part, ...]:
        """Its parts, or itself as the only one."""
        return self.parts or (Part(self.speech_act, self.concept, self.entities),)

    @property
    def key(self) -> tuple[str, str, frozenset[tuple[str, str]]]:
        """Two forms match when their keys are equal: spacing, order, roles and numbers' writing do not count."""
        return self.speech_act, self.concept, frozenset(entity.key for entity in self.entities)

    @property
    def entity_types(self) -> frozenset[str]:
        return frozenset(entity.type for entity in self.entities)


def task_of(concept: str) -> str:
    """`timetable-add` of `timetable-add-date`."""
    return "-".join(concept.split("-")[:2])


def field_of(concept: str) -> str:
    """`date` of `timetable-add-date`; empty where the concept names no field."""
    return "-".join(concept.split("-")[2:])


@dataclass(frozen=True)
class Word:
    text: str
    start: float
    end: float
    extra: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)

    def later_by(self, seconds: float) -> "Word":
        return replace(self, start=self.start + seconds, end=self.end + seconds)


@dataclass(frozen=True)
class Hypothesis:
    text: str
    score: float | None = None
    """A log score: higher is better, within one engine's list."""
    engine: str | None = None
    extra: Mapping[str, Any] = field(default_factory=dict, compare=False)
    pieces: tuple[Word, ...] = field(default=(), compare=False, repr=False)
    """The recognizer's own tokens, timed from the start of what it heard. A list needs them only on its first."""


@dataclass(frozen=True)
class Turn:
    """One row of a turn file. A result is a turn too."""

    id: str = ""
    dialogue: str | None = None
    speaker: Speaker = "user"
    text: str | None = None
    spoken: str | None = None
    audio: Path | None = None
    start: float | None = None
    end: float | None = None
    split: str | None = None
    voice: str | None = None
    now: datetime | None = None
    prompt: str | None = None
    speech_act: str | None = None
    concept: str | None = None
    entities: tuple[Entity, ...] | None = None
    status: Status | None = None
    message: str | None = None
    confidence: float | None = None
    engine: str | None = None
    reasons: Mapping[str, float] | None = None
    hypotheses: tuple[Hypothesis, ...] | None = None
    extra: Mapping[str, Any] = field(default_factory=dict)
    """Fields that the format does not define."""
    origin: int = field(default=0, compare=False, repr=False)
    """Tells the rows of different files apart. It is never written."""
    words: tuple[Word, ...] | None = None
    parts: tuple[Part, ...] | None = None

    @property
    def form(self) -> SemanticForm | None:
        if self.speech_act is None or self.concept is None:
            return None
        return SemanticForm(self.speech_act, self.concept, self.entities or (), self.parts or ())

    @property
    def source(self) -> int:
        """Equal for turns from one phrasing; where that is not known, for turns with the same words."""
        return zlib.crc32(str(self.extra.get("phrasing") or letters(self.text or "")).encode())

    @property
    def is_written_out(self) -> bool:
        """Whether it is a sentence of its own, and not one of many from a template."""
        return str(self.extra.get("phrasing", WRITTEN)).startswith(WRITTEN)

    def requests_apart(self) -> Iterator["Turn"]:
        """Each of its parts as a turn of its own."""
        for part, start in zip(self.parts or (), self.part_starts(), strict=False):
            form = SemanticForm(part.speech_act, part.concept, tuple(each.moved_by(-start) for each in part.entities))
            yield replace(self, text=part.text, hypotheses=None).meaning(form)

    def part_starts(self) -> list[int]:
        """Where each part's words begin; nowhere, unless the text has them all."""
        starts, done = [], 0
        for part in self.parts or ():
            if not part.text or (start := (self.text or "").find(part.text, done)) < 0:
                return []
            starts.append(start)
            done = start + len(part.text)
        return starts

    def is_marked(self, name: str) -> bool:
        """Whether an extra field is true, in JSON or as a spreadsheet's text."""
        return str(self.extra.get(name)).lower() == "true"

    def meaning(self, form: SemanticForm) -> "Turn":
        parts = form.parts or None
        return replace(self, speech_act=form.speech_act, concept=form.concept, entities=form.entities, parts=parts)

    def blank(self) -> "Turn":
        """The turn without its words, its tags or an earlier result: all that recognition may know of it."""
        answers = ("text", "spoken", "speech_act", "concept", "entities", "status", "message", "confidence")
        cleared: dict[str, Any] = dict.fromkeys((*answers, "engine", "reasons", "hypotheses", "parts"))
        if self.status:  # any other row's word times are its owner's
            cleared["words"] = None
        return replace(self, **cleared)


def dialogues(turns: Iterable[Turn]) -> list[Sequence[int]]:
    """The positions of each dialogue's turns. A turn that names no dialogue stands alone."""
    groups: dict[object, array[int]] = defaultdict(lambda: array("I"))
    for index, turn in enumerate(turns):
        groups[index if turn.dialogue is None else (turn.origin, turn.dialogue)].append(index)
    return list(groups.values())
