"""The texts that a ranker chooses from: what was heard, and what can be made of it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from damhwa.asr import LANGUAGE, SPLICED, SUGGESTED, distinct
from damhwa.asr.registry import CASCADE, ENGINES
from damhwa.core.turns import Hypothesis
from damhwa.korean.pronunciation import sounds
from damhwa.korean.text import letters
from damhwa.slu.names import Names

OTHER = "other"
"""The family of lists whose scores are on no scale that we know."""
POOL_KINDS = (*CASCADE, "+".join(sorted(CASCADE)), OTHER)
"""The pools that a model has weights for."""
REPAIRED, EARLIER = "repaired", "earlier"

Lists = Mapping[str, list[Hypothesis]]
"""Hypotheses by their family, the most careful engine's first."""

MOST_EARLIER = 3
_MOST_REPAIRS, _LONGEST_REPAIR = 3, 7
_SOUNDS_ALIKE = 0.66


@dataclass(frozen=True)
class Candidate:
    text: str
    origin: str
    """The first list that has it, or how it was made."""
    heard_as: str
    """The letters whose scores it has: its own, or those before a repair."""
    repair_distance: float = 0
    """How unlike the name its replaced words sounded, in tenths."""

    @property
    def letters(self) -> str:
        return letters(self.text)


def family(hypothesis: Hypothesis) -> str:
    """Whose scale its score is on. Only Damhwa's own engines give a mean score."""
    is_ours = isinstance(hypothesis.extra.get("mean_score"), int | float) and hypothesis.score is not None
    engine = ENGINES.get(name := hypothesis.engine or OTHER)
    return name if is_ours and engine and engine.scale else OTHER


def suggestion(hypothesis: Hypothesis) -> str | None:
    """Where its text came from, if its engine only scored it. Another recognizer's fields are its own affair."""
    return None if family(hypothesis) == OTHER else hypothesis.extra.get(SUGGESTED)


def is_foreign(hypothesis: Hypothesis) -> bool:
    return family(hypothesis) != OTHER and hypothesis.extra.get(LANGUAGE) not in (None, "ko")


def lists_by_family(hypotheses: Sequence[Hypothesis]) -> Lists:
    """Each engine's own texts before those it only scored; or one list as given, if any is another recognizer's."""
    families = set(map(family, hypotheses))
    if OTHER in families:
        return {OTHER: list(hypotheses)}
    ranked = sorted(hypotheses, key=lambda each: (bool(suggestion(each)), -(each.score or 0)))
    names = [name for name in dict.fromkeys([*reversed(CASCADE), *ENGINES]) if name in families]
    return {name: [each for each in ranked if each.engine == name] for name in names}


def kind_of(lists: Lists) -> str:
    """Pools of one kind share their weights."""
    return "+".join(sorted(lists))


def own_texts(heard: Sequence[Hypothesis]) -> list[Hypothesis]:
    return [hypothesis for hypothesis in heard if not suggestion(hypothesis)] or list(heard)


def first_list(lists: Lists) -> list[Hypothesis]:
    """The most careful engine's own texts, each once: the first of the candidates."""
    return distinct(own_texts(next(iter(lists.values()))))


def _stretches(text: str) -> Iterator[tuple[int, int]]:
    """Each run of two to seven syllables that begins a word."""
    for word in re.finditer("[가-힣]+", text):
        in_hangul = re.split("[^가-힣 ]", text[word.start() :])[0]
        ends = [word.start() + syllable.end() for syllable in re.finditer("[가-힣]", in_hangul)]
        yield from ((word.start(), end) for end in ends[1:_LONGEST_REPAIR])


def _repairs(candidate: Candidate, names: Names) -> Iterator[tuple[float, Candidate]]:
    """The text with a listed name in place of a stretch that sounds like it, and how likely that is."""
    text, stretches = candidate.text, list(_stretches(candidate.text))
    if not stretches:
        return
    listed = list(names.by_sound)
    heard = [sounds(text[start:end].replace(" ", "")) for start, end in stretches]
    likeness = process.cdist(heard, listed, scorer=Levenshtein.normalized_similarity, score_cutoff=_SOUNDS_ALIKE)
    for row, column in zip(*likeness.nonzero(), strict=True):
        (start, end), name = stretches[row], names.by_sound[listed[column]]
        if letters(name) not in candidate.letters:
            alike = float(likeness[row, column])
            weight = alike + 0.02 * len(heard[row])  # a longer match is less likely chance
            repaired = text[:start] + name + text[end:]
            yield weight, replace(candidate, text=repaired, origin=REPAIRED, repair_distance=10 * (1 - alike))


def heard_candidates(lists: Lists) -> list[Candidate]:
    """Each text once, as the most careful engine wrote it."""
    written: dict[str, str] = {}
    for hypothesis in chain(*lists.values()):
        written.setdefault(letters(hypothesis.text), hypothesis.text)
    found: dict[str, Candidate] = {}
    for name, heard in lists.items():
        for key in (letters(hypothesis.text) for hypothesis in own_texts(heard)):
            found.setdefault(key, Candidate(written[key], name, key))
    return list(found.values())


def all_candidates(lists: Lists, earlier: Sequence[Hypothesis], names: Names) -> list[Candidate]:
    """The heard ones first, in their order; then the last attempt's, the suggested ones, and repairs."""
    found = heard_candidates(lists)
    found += [Candidate(h.text, EARLIER, letters(h.text)) for h in earlier[:MOST_EARLIER]]
    found += [
        Candidate(each.text, SPLICED if suggestion(each) == SPLICED else name, letters(each.text))
        for name, heard in lists.items()
        for each in heard
        if suggestion(each)
    ]
    if names:
        best = heard_candidates({name: heard[:2] for name, heard in lists.items()})
        repairs = sorted(
            (repair for candidate in best for repair in _repairs(candidate, names)), key=lambda repair: -repair[0]
        )
        found += [candidate for _, candidate in repairs[: _MOST_REPAIRS * len(lists)]]
    unique: dict[str, Candidate] = {}
    for candidate in found:
        if candidate.letters:
            unique.setdefault(candidate.letters, candidate)
    return list(unique.values())
