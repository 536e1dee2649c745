"""Where one request ends and the next begins."""

import random
import re
import zlib
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from damhwa.core.context import Context
from damhwa.core.turns import NO_CONCEPT, task_of
from damhwa.korean.morphemes import analyse
from damhwa.korean.negation import with_ending
from damhwa.korean.text import letters
from damhwa.slu.linear import Classifiers
from damhwa.slu.parser import SemanticParser
from damhwa.slu.samples import Sample

_ENDINGS = ("EC", "EF", "JC", "SP", "SF")
_MOST_CHARACTERS, _MOST_PARTS = 200, 5
_SHORTEST_SIDE = 3  # characters
_AND_THEN = (("고", ""), ("고", ""), ("고", ","))
_ASKED, _AND_ALSO = re.compile(r"(줘|줘요|주세요|줄래)\W*$"), re.compile(r"([아어참]\W+)?그리고 ")
_MOST_JOINED, _LONGEST_TO_JOIN = 1500, 32
_CUT, _WHOLE = "cut", "whole"
_LIKELY, _SURE = 0.4, 0.8  # a missed cut merges two requests, which is worse than a needless one


class Cuts(NamedTuple):
    bounds: list[tuple[int, int]]
    sureness: float
    """The chance of the most doubtful decision."""


def _places(text: str) -> Iterator[int]:
    """The starts of words that follow a clause's ending, an "and" or a comma."""
    morphemes = analyse(text).morphemes
    for space in re.finditer(r"\s+", text) if len(text) <= _MOST_CHARACTERS else ():
        before = [morpheme for morpheme in morphemes if morpheme.start < space.start()]
        after = [morpheme for morpheme in morphemes if morpheme.start >= space.end()]
        is_inside = _SHORTEST_SIDE <= space.start() <= len(text) - _SHORTEST_SIDE
        has_letters = letters(text[: space.start()]) and letters(text[space.end() :])
        if is_inside and has_letters and before and after and after[0].tag != "VX":
            last = before[-2] if before[-1].form == "요" and len(before) > 1 else before[-1]
            if last.tag in _ENDINGS or before[-1].form in ("요", "좀"):
                yield space.end()


def _features(text: str, place: int, parser: SemanticParser) -> list[str]:
    """Mostly what each side would mean alone."""
    left, right = (parser.parse(side.strip(), Context()) for side in (text[:place], text[place:]))
    morphemes = analyse(text).morphemes
    before = [f"{m.form}/{m.tag}" for m in morphemes if m.start < place and m.tag != "SF"]
    after = [f"{m.form}/{m.tag}" for m in morphemes if m.start >= place]
    tasks = [task_of(parse.form.concept) for parse in (left, right)]
    traits: dict[str, Sequence[object]] = {
        "task": tasks,
        "act": [parse.form.speech_act for parse in (left, right)],
        "sure": [parse.confidence > _SURE for parse in (left, right)],
        "entities": [bool(parse.spans) for parse in (left, right)],
    }
    both_tasks = NO_CONCEPT not in tasks
    shared_types = sorted(left.form.entity_types & right.form.entity_types)
    verbs = [word for word in before if word.endswith(("/VV", "/XSV"))]
    return [
        *(f"e{before[-size:]}" for size in (1, 2, 3)),
        *(f"s{after[:size]}" for size in (1, 2)),
        *(f"{side}{name}{value}" for name, both in traits.items() for side, value in zip("LR", both, strict=True)),
        *(f"p{both_tasks}{name}{both}" for name, both in traits.items()),
        *(f"x{name}" for name in shared_types),
        *(f"r{word}" for word in dict.fromkeys(after) if not word.endswith(("/NNG", "/NNP", "/NR", "/SN"))),
        f"b{both_tasks}{tasks[0] == tasks[1]}{len(shared_types)}",
        f"a{left.form.speech_act}{before[-1:]}{both_tasks}",
        f"v{verbs[-1:]}",
        f"n{len(after).bit_length()}",
    ]


def _joined_requests(samples: Sequence[Sample]) -> Iterator[tuple[str, list[int]]]:
    """Two of the domain's requests in one turn, and where each starts. They teach which verbs end a request."""
    dice, turns = random.Random(0), {each.turn.source: each.turn for each in samples}.values()
    requests = [turn for turn in turns if turn.speech_act == "request" and turn.entities and not turn.parts]
    requests = [turn for turn in requests if len(turn.text or "") <= _LONGEST_TO_JOIN]
    for first in dice.sample(requests, min(len(requests), _MOST_JOINED)):
        kept = max(entity.end or 0 for entity in first.entities or ())
        if opening := with_ending(first.text or "", dice.choice(_AND_THEN), kept):
            yield f"{opening} {dice.choice(requests).text}", [0, len(opening) + 1]


def fit_splitter(samples: Sequence[Sample], parser: SemanticParser) -> Classifiers | None:
    """From the sentences that are written out, where some of them hold several requests."""
    starts_of = {each.turn.text or "": each.turn.part_starts() for each in samples if each.turn.is_written_out}
    if not any(starts_of.values()):
        return None
    rows, labels, sources = [], [], []
    for text, starts in (*starts_of.items(), *_joined_requests(samples)):
        for place in _places(text):
            # As when it is used: what came before an earlier cut is gone.
            start = max((start for start in starts if start < place), default=0)
            rows.append(_features(text[start:], place - start, parser))
            labels.append(_CUT if place in starts else _WHOLE)
            sources.append(zlib.crc32(text.encode()))
    return Classifiers.fit(rows, {_CUT: labels}, sources) if len(set(labels)) == 2 else None


def _ends_a_request(text: str, place: int) -> bool:
    """… 해 줘 그리고 … needs no classifier."""
    return bool(_ASKED.search(text, 0, place) and _AND_ALSO.match(text, place))


def split(splitter: Classifiers | None, text: str, parser: SemanticParser) -> Cuts:
    if splitter is None:
        return Cuts([(0, len(text))], 1)
    cuts, sureness = [0], 1.0
    for place in _places(text):
        if len(cuts) < _MOST_PARTS and letters(text[cuts[-1] : place]):
            log_chances = splitter.log_probabilities(_features(text[cuts[-1] :], place - cuts[-1], parser))[_CUT]
            chance = float(np.exp(log_chances[splitter.classes[_CUT].index(_CUT)]))
            sureness = min(sureness, chance if chance > _LIKELY else 1 - chance)
            if chance > _LIKELY or _ends_a_request(text, place):
                cuts.append(place)
    return Cuts([(start, len(text[:end].rstrip())) for start, end in pairwise([*cuts, len(text)])], sureness)
