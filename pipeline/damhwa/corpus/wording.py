"""One turn's words, drawn from a domain's templates."""

import random
import re
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from damhwa.core.turns import Entity
from damhwa.corpus.domain import Domain, Line
from damhwa.corpus.sentences import Written
from damhwa.corpus.templates import Choice, Particle, Reference, Slot, Template
from damhwa.korean.particles import agree, final_consonant

Split = Literal["train", "test", "all"]
Piece = tuple[str, str | None]
"""Some text, and the entity type that it is, with any role after a slash."""

_RESERVED_SHARE = 8  # one in this many of the uncommon lines is for the test split alone
_SHORTEST_LIST_WITH_RESERVE = 24
_TRIES_FOR_ANOTHER_VALUE = 20
_DROPPABLE = ("을", "이", "은")


class Lines:
    """Weighted lines, drawn by rendezvous hashing: a new or changed line alters only the draws that it wins."""

    def __init__(self, lines: list[Line], boost: dict[Line, float] | None = None) -> None:
        self.lines = lines
        self._hashes = np.array([line.hash for line in lines], np.uint64) * np.uint64(0x9E3779B97F4A7C15)
        self._weights = np.array([line.weight * (boost or {}).get(line, 1) for line in lines], float)

    def draw(self, key: int) -> Line:
        mixed = (self._hashes ^ np.uint64(key)) * np.uint64(0xBF58476D1CE4E5B9)
        mixed = (mixed ^ (mixed >> np.uint64(29))) * np.uint64(0x94D049BB133111EB)
        return self.lines[(np.log((mixed + 1.0) / 2.0**64) / self._weights).argmax()]


def _reserved(lines: list[Line]) -> list[Line]:
    return [line for line in lines if line.weight == 1 and line.hash % _RESERVED_SHARE == 0]


def written_for(domain: Domain, split: Split) -> list[Written]:
    return [each for each in domain.written if split in ("all", "train" if each.hash % _RESERVED_SHARE else "test")]


def phrasings_for(lines: list[Line], split: Split) -> Lines:
    """A user move's phrasings. The splits share none, unless the move has only one."""
    rarest = min(lines, key=lambda line: (line.weight, line.hash))
    reserved = _reserved(lines) or [rarest]
    if len(reserved) == len(lines):
        reserved = [rarest]
    if split == "all" or len(lines) == 1:
        return Lines(lines)
    return Lines([line for line in lines if (line in reserved) == (split == "test")])


def values_for(lines: list[Line], split: Split) -> Lines:
    """A list's values. Training never has the reserved ones; the test split draws them half of the time."""
    reserved = _reserved([line for line in lines if line.template == (line.source,)])
    if split == "all" or len(lines) < _SHORTEST_LIST_WITH_RESERVE or not 0 < len(reserved) < len(lines):
        return Lines(lines)
    if split == "train":
        return Lines([line for line in lines if line not in reserved])
    return Lines(lines, dict.fromkeys(reserved, sum(line.weight for line in lines) / len(reserved) - 1))


@dataclass
class Wording:
    """Expands templates, and remembers the values of the task under way."""

    domain: Domain
    lists: dict[str, Lines]
    values: dict[str, list[Piece]] = field(default_factory=dict)

    def _pick(self, name: str, dice: random.Random, pieces: list[Piece], drop_rate: float) -> None:
        # A generator of its own, so that what one line needs never shifts the draws after it.
        key = dice.getrandbits(64)
        template = self.lists[name].draw(key).template
        is_plain = len(template) == 1 and isinstance(template[0], str)
        self._expand(template, dice if is_plain else random.Random(key), pieces, drop_rate)

    def _slot(self, slot: Slot, dice: random.Random) -> list[Piece]:
        value: list[Piece] = []
        if slot.words:
            self._expand(slot.words, dice, value, 0)
            value = [("".join(text for text, _ in value), slot.type)]
        elif slot.name in self.values:
            value = self.values[slot.name]
        else:
            for _ in range(_TRIES_FOR_ANOTHER_VALUE):
                known, value = dict(self.values), []
                self._pick(slot.type, dice, value, 0)
                self.values = known
                if not any(kind for _, kind in value):
                    value = [("".join(text for text, _ in value), slot.type)]
                if value not in known.values():  # nobody changes three o'clock to three o'clock
                    break
        self.values[slot.name] = value
        return value

    def _expand(self, template: Template, dice: random.Random, pieces: list[Piece], drop_rate: float) -> None:
        for node in template:
            match node:
                case str():
                    pieces.append((node, None))
                case Choice(options):
                    self._expand(dice.choice(options), dice, pieces, drop_rate)
                case Reference(name) if name in self.domain.tags.entities:
                    unmarked: list[Piece] = []
                    Wording(self.domain, self.lists)._pick(name, dice, unmarked, 0)
                    pieces.extend((text, None) for text, _ in unmarked)
                case Reference(name):
                    self._pick(name, dice, pieces, drop_rate)
                case Slot():
                    role = f"/{node.role}" if node.role else ""
                    pieces.extend(
                        (text, kind and kind.partition("/")[0] + role) for text, kind in self._slot(node, dice)
                    )
                case Particle(text, is_suffix):
                    while pieces and not pieces[-1][0].strip():
                        pieces.pop()
                    before = "".join(text for text, _ in pieces[-3:])
                    if is_suffix:
                        pieces.append((text if final_consonant(before) else "", None))
                    elif text not in _DROPPABLE or dice.random() >= drop_rate:
                        pieces.append((agree(before, text), None))

    def say(self, line: Line, dice: random.Random, *, spontaneous: bool) -> tuple[str, tuple[Entity, ...]]:
        speech = self.domain.tags.speech
        pieces: list[Piece] = []
        self._expand(line.template, dice, pieces, speech.dropped_particle_rate if spontaneous else 0)
        if spontaneous:
            if dice.random() < speech.restart_rate:
                _restart(pieces, dice)
            before: list[Piece] = []
            if speech.before:
                self._pick(speech.before, dice, before, 0)
            pieces = [*before, (" ", None), *pieces, (" ", None)]
            if speech.after:
                self._pick(speech.after, dice, pieces, 0)
        return _assemble(pieces)


def _restart(pieces: list[Piece], dice: random.Random) -> None:
    """Break off at the start of a word and begin it again: 약 약속."""
    starts = [
        index
        for index, (text, _) in enumerate(pieces)
        if re.match("[가-힣]{2}", text) and (index == 0 or pieces[index - 1][0].endswith(" "))
    ]
    if starts:
        index = dice.choice(starts)
        word = re.findall("[가-힣]+", pieces[index][0])[0]
        pieces.insert(index, (word[: dice.randint(1, len(word))] + " ", None))


def _assemble(pieces: list[Piece]) -> tuple[str, tuple[Entity, ...]]:
    text, entities = "", []
    for words, kind in pieces:
        if kind and (words := " ".join(words.split())):
            name, _, role = kind.partition("/")
            entities.append(Entity(name, words, len(text), len(text) + len(words), role=role or None))
        text = text + words if kind else re.sub(" +(?=[ .,?!])", "", text + words).lstrip()
    return text.rstrip(), tuple(entities)
