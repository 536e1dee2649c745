"""The texts that a ranker chooses from: what was heard, and what can be made of it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from damhwa.dialogue import Hypothesis
from damhwa.korean.numbers import write_digits
from damhwa.korean.pronunciation import sounds
from damhwa.korean.text import letters, spoken
from damhwa.names import Names

VOSK, WHISPER, OTHER = "vosk", "whisper", "other"
BOTH = "vosk+whisper"
SPLICED, REPAIRED, EARLIER = "spliced", "repaired", "earlier"

_MOST_SPLICES, _MOST_REPAIRS, _MOST_EARLIER = 10, 3, 3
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
    return hypothesis.engine if is_ours and hypothesis.engine in (VOSK, WHISPER) else OTHER


def lists_by_family(hypotheses: Sequence[Hypothesis]) -> dict[str, list[Hypothesis]]:
    """Whisper's list before Vosk's; or one list in the given order, if any of it is another recognizer's."""
    if any(family(hypothesis) == OTHER for hypothesis in hypotheses):
        return {OTHER: list(hypotheses)}
    lists = {
        name: sorted((h for h in hypotheses if h.engine == name), key=lambda h: -(h.score or 0))
        for name in (WHISPER, VOSK)
    }
    return {name: heard for name, heard in lists.items() if heard}


def _spaced_letters(text: str) -> list[str]:
    """Each spoken letter with the space before it."""
    return re.findall(" ?[^ ]", " " + spoken(text))


def _splices(first: str, second: str) -> Iterator[str]:
    """Each text with one stretch taken from the other: the engines rarely slip in the same place."""
    a, b = _spaced_letters(first), _spaced_letters(second)
    stretches: list[list[int]] = []
    for edit in Levenshtein.opcodes([letter[-1] for letter in a], [letter[-1] for letter in b]):
        if edit.tag != "equal":
            if stretches and stretches[-1][1] == edit.src_start:
                stretches[-1][1::2] = edit.src_end, edit.dest_end
            else:
                stretches.append([edit.src_start, edit.src_end, edit.dest_start, edit.dest_end])
    for a_start, a_end, b_start, b_end in stretches if len(stretches) > 1 else ():
        yield write_digits("".join(a[:a_start] + b[b_start:b_end] + a[a_end:]))
        yield write_digits("".join(b[:b_start] + a[a_start:a_end] + b[b_end:]))


def _repairs(candidate: Candidate, names: Names) -> Iterator[tuple[float, Candidate]]:
    """The text with a listed name in place of a stretch that begins a word and sounds like it."""
    text = candidate.text
    stretches = [
        (word.start(), word.start() + end)
        for word in re.finditer("[가-힣]+", text)
        for end in list(accumulate(map(len, re.findall(" ?[가-힣]", re.split("[^가-힣 ]", text[word.start() :])[0]))))[
            1:7
        ]
    ]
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
            yield (
                weight,
                replace(
                    candidate, text=text[:start] + name + text[end:], origin=REPAIRED, repair_distance=10 * (1 - alike)
                ),
            )


def heard_candidates(lists: dict[str, list[Hypothesis]]) -> list[Candidate]:
    found: dict[str, Candidate] = {}
    for name, heard in lists.items():
        for hypothesis in heard:
            found.setdefault(letters(hypothesis.text), Candidate(hypothesis.text, name, letters(hypothesis.text)))
    return list(found.values())


def all_candidates(lists: dict[str, list[Hypothesis]], earlier: Sequence[Hypothesis], names: Names) -> list[Candidate]:
    """The heard ones first, in their order; then splices, the last attempt's, and repairs."""
    found = heard_candidates(lists)
    if len(lists) == 2:
        spliced = list(_splices(lists[WHISPER][0].text, lists[VOSK][0].text))[:_MOST_SPLICES]
        found += [Candidate(text, SPLICED, letters(text)) for text in spliced]
    found += [Candidate(h.text, EARLIER, letters(h.text)) for h in earlier[:_MOST_EARLIER]]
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
