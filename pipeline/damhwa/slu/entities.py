"""Named entities: a dictionary recognizer, whose matches a letter-level CRF confirms, trims or adds to."""

import ctypes
import random
import sys
import tempfile
import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pycrfsuite

from damhwa.core.turns import Entity
from damhwa.runtime.storage import ascii_path
from damhwa.slu.utterance import Utterance

_HIDDEN_SHARE = 0.4
_LONGEST_VALUE = 20
_COST_OF_CUTTING_A_NOUN = 2.0
_TRAINING = {"max_iterations": 10, "c2": 1.0, "calibration.samples": 300}
_EXAMPLES_FOR_ONE_MORE = 15_000  # uses that a feature needs; rare ones are most of a large model's size


class Span(NamedTuple):
    type: str
    start: int
    end: int


def entity_at(utterance: Utterance, span: Span) -> Entity:
    start, end = utterance.places[span.start][0], utterance.places[span.end - 1][1]
    return Entity(span.type, utterance.text[start:end], start, end)


class Dictionary:
    """Known values by their letters."""

    def __init__(self, values: Mapping[str, Iterable[str]]) -> None:
        self.values = {kind: sorted(set(texts)) for kind, texts in sorted(values.items())}
        self.types: dict[str, list[str]] = defaultdict(list)
        for kind, texts in self.values.items():
            for text in texts:
                self.types[text].append(kind)
        self.types = dict(self.types)
        self._beginnings = {text[:end] for text in self.types for end in range(1, min(len(text), _LONGEST_VALUE) + 1)}

    def every_match(self, letters: str) -> Iterator[Span]:
        """Left to right, and at each place the longest first."""
        for start in range(len(letters)):
            farthest = start
            while farthest < len(letters) and letters[start : farthest + 1] in self._beginnings:
                farthest += 1
            for end in range(farthest, start, -1):
                for kind in self.types.get(letters[start:end], ()):
                    yield Span(kind, start, end)

    def matches(self, letters: str) -> list[Span]:
        """The longest value of each type at each place, left to right."""
        spans, covered = [], dict.fromkeys(self.values, 0)
        for span in self.every_match(letters):
            if span.end > covered[span.type]:
                spans.append(span)
                covered[span.type] = span.end
        return spans


def _features(utterance: Utterance, matches: Iterable[Span], asked: str) -> list[list[str]]:
    letters = f"^^{utterance.letters}$$$"
    rows = [
        [
            f"0{letters[at]}",
            f"1{letters[at - 1]}",
            f"2{letters[at + 1]}",
            f"3{letters[at - 2 : at]}",
            f"4{letters[at - 1 : at + 1]}",
            f"5{letters[at : at + 2]}",
            f"6{letters[at + 1 : at + 3]}",
            f"7{letters[at - 1 : at + 2]}",
            f"8{letters[at : at + 3]}",
        ]
        for at in range(2, len(letters) - 3)
    ]
    morphemes = utterance.analysis.morphemes
    words = ["^", *(f"{m.form}/{m.tag}" for m in morphemes), "$", "$"]
    tags = ["^", *(m.tag for m in morphemes), "$"]
    for index, morpheme in enumerate(morphemes):
        for at in range(morpheme.start, min(morpheme.end, len(rows))):
            edge = ("B" if at == morpheme.start else "I") + ("E" if at == morpheme.end - 1 else "")
            rows[at] += (
                f"t{edge}{morpheme.tag}",
                f"w{edge[0]}{words[index + 1]}",
                f"p{edge[0]}{words[index]}",
                f"n{edge[-1]}{words[index + 2]}",
                f"N{words[index + 2]}{words[index + 3]}",
                f"T{tags[index]}{morpheme.tag}{tags[index + 2]}",
                f"a{asked}{morpheme.tag}",
            )
    for kind, start, end in matches:
        size = min(end - start, 4)
        for at in range(start, end):
            rows[at].append(f"d{kind}{size}{'B' if at == start else 'I'}{'E' if at == end - 1 else ''}")
        if end < len(rows):
            rows[end].append(f"D{kind}{size}")
    return rows


def _with_ranges_joined(spans: Iterable[Span], letters: str) -> list[Span]:
    """내일부터 목요일까지 is one entity. Its ends are so common alone that the tagger often marks them apart."""
    joined: list[Span] = []
    for span in spans:
        follows = joined and joined[-1].type == span.type and letters[joined[-1].end : span.start] == "부터"
        if follows and letters.startswith("까지", span.end):
            span = Span(span.type, joined.pop().start, span.end + len("까지"))
        joined.append(span)
    return joined


def tags_of(spans: Iterable[Span], length: int) -> list[str]:
    tags = ["O"] * length
    for kind, start, end in spans:
        tags[start:end] = [f"B{kind}"] + [f"I{kind}"] * (end - start - 1)
    return tags


def spans_of(tags: Iterable[str], letters: str) -> list[Span]:
    spans: list[Span] = []
    for at, tag in enumerate(tags):
        if tag[0] == "I" and spans and (spans[-1].type, spans[-1].end) == (tag[1:], at):
            spans[-1] = spans[-1]._replace(end=at + 1)
        elif tag != "O":
            spans.append(Span(tag[1:], at, at + 1))
    return _with_ranges_joined(spans, letters)


def likeliest_tags(log_chances: np.ndarray, labels: Sequence[str], utterance: Utterance) -> list[int]:
    """By Viterbi's algorithm, where an entity's inside follows only its own beginning or inside."""
    may_follow = [[label[0] != "I" or label[1:] == before[1:] for label in labels] for before in ("O", *labels)]
    steps = np.where(may_follow, 0, -np.inf)
    is_edge = [[label[0] != "I" and (before, label) != ("O", "O") for label in labels] for before in labels]
    steps_in_a_noun = steps[1:] - _COST_OF_CUTTING_A_NOUN * np.array(is_edge)
    in_a_noun = {at for m in utterance.analysis.morphemes if m.tag == "NNG" for at in range(m.start + 1, m.end)}
    best, origins = steps[0] + log_chances[0], []
    for at, own in enumerate(log_chances[1:], 1):
        ways = best[:, None] + (steps_in_a_noun if at in in_a_noun else steps[1:])
        origins.append(ways.argmax(axis=0))
        best = ways.max(axis=0) + own
    path = [int(best.argmax())]
    for origin in reversed(origins):
        path.append(int(origin[path[-1]]))
    return path[::-1]


class EntityRecognizer:
    def __init__(self, dictionary: Dictionary, crf: bytes) -> None:
        self.dictionary, self.crf = dictionary, crf
        self._tagger, self._tagging = pycrfsuite.Tagger(), threading.Lock()
        self._tagger.open_inmemory(crf)
        self.labels: list[str] = self._tagger.labels()

    @classmethod
    def fit(
        cls, examples: Sequence[tuple[Utterance, Sequence[Span], str]], values: Mapping[str, Iterable[str]]
    ) -> "EntityRecognizer":
        """Each example has the field that was asked for. Dictionary matches are often hidden, as for new names."""
        dictionary, dice = Dictionary(values), random.Random(0)
        least_count = {"feature.minfreq": 2 + len(examples) // _EXAMPLES_FOR_ONE_MORE}
        trainer = pycrfsuite.Trainer("l2sgd", _TRAINING | least_count, verbose=False)
        for utterance, spans, asked in examples:
            hidden = {span for span in spans if dice.random() < _HIDDEN_SHARE}
            matches = [span for span in dictionary.matches(utterance.letters) if span not in hidden]
            trainer.append(_features(utterance, matches, asked), tags_of(spans, len(utterance.letters)))
        # CRFsuite shuffles with the C library's generator.
        ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None).srand(1)
        with tempfile.TemporaryDirectory() as folder:
            with ascii_path(Path(folder)) as name:
                trainer.train(f"{name}/crf")
            return cls(dictionary, Path(folder, "crf").read_bytes())

    def _rows(self, utterance: Utterance, asked: str, personal: Dictionary | None) -> list[list[str]]:
        matches = {
            *self.dictionary.matches(utterance.letters),
            *(personal.matches(utterance.letters) if personal else ()),
        }
        return _features(utterance, sorted(matches), asked)

    def find(self, utterance: Utterance, asked: str, personal: Dictionary | None = None) -> list[Span]:
        rows = self._rows(utterance, asked, personal)
        with self._tagging:
            return spans_of(self._tagger.tag(rows), utterance.letters)

    def chances(self, utterance: Utterance, asked: str, personal: Dictionary | None = None) -> np.ndarray:
        """By letter and label."""
        rows = self._rows(utterance, asked, personal)
        with self._tagging:
            self._tagger.set(rows)
            return np.array([[self._tagger.marginal(label, at) for label in self.labels] for at in range(len(rows))])
