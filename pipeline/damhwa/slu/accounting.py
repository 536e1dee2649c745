"""What a text says that its form does not account for."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from damhwa.core.turns import NO_CONCEPT, Part
from damhwa.korean.morphemes import Morpheme, analyse
from damhwa.korean.negation import negations
from damhwa.korean.text import letters
from damhwa.slu.samples import Sample
from damhwa.slu.values import WORDED_KINDS, has_value

_NOUNS, _NUMERALS = ("NNG", "NNP", "SL"), ("NR", "SN")
_WITHIN_A_VALUE = (*_NOUNS, *_NUMERALS, "NNB", "MM", "MAG", "W_SERIAL")
_LONGEST_VALUE = 4  # morphemes
# These have a value or count something, but are seldom meant so.
_LOOSE_WORDS = "지금,방금,당장,현재,종일,하루,하루 종일,점심,저녁,아침,하나,둘,이,일,몇,수".split(",")
_TAKING_BACK = ("아니", "말고", "아냐")
_YES = "confirm"
_FEWEST_USES, _MANY_SAMPLES = 2, 20_000


class Leftovers(NamedTuple):
    values: int = 0
    """Dates, times and numbers."""
    negations: int = 0
    words: int = 0
    """Nouns that training never had around a request's entities."""


def _outside(text: str, part: Part) -> list[Morpheme]:
    places = [(entity.start or 0, entity.end or 0) for entity in part.entities]
    return [m for m in analyse(text).morphemes if not any(start < m.end and m.start < end for start, end in places)]


def _content_word(morpheme: Morpheme, act: str | None) -> str | None:
    """A yes has few words of its own, and any other, as in 어 배고프다, may mean that it is none."""
    if act == _YES:
        return f"{_YES} {morpheme.form}" if morpheme.tag in (*_NOUNS, "VV", "VA") else None
    return morpheme.form if morpheme.tag in _NOUNS else None


def frame_words(samples: Sequence[Sample]) -> list[str]:
    """The nouns that say nothing beyond a turn's tags, such as 일정 and 부탁."""
    uses = defaultdict(set)
    for turn in {each.turn.text: each.turn for each in samples if each.is_fully_marked}.values():
        for morpheme in _outside(turn.text or "", Part("", "", turn.entities or ())):
            if word := _content_word(morpheme, turn.speech_act):
                uses[word].add(turn.source)
    least = _FEWEST_USES if len(samples) > _MANY_SAMPLES else 1
    return sorted(word for word, sources in uses.items() if len(sources) >= least or word.startswith(_YES))


def _loose_values(text: str, outside: Sequence[Morpheme], kinds: Collection[str]) -> Iterator[tuple[int, int]]:
    """The places of dates, times and numbers."""
    for at, first in enumerate(outside):
        if first.tag in _NUMERALS and first.form not in _LOOSE_WORDS:
            yield first.start, first.end
            continue
        for last in outside[at : at + _LONGEST_VALUE]:
            if last.tag not in _WITHIN_A_VALUE or last.start - first.end > 2 * _LONGEST_VALUE:
                break
            words = text[first.start : last.end]
            if words not in _LOOSE_WORDS and any(has_value(kind, words) for kind in WORDED_KINDS if kind in kinds):
                yield first.start, last.end
                break


def leftovers(text: str, part: Part, kinds: Mapping[str, str], known: Collection[str] | None) -> Leftovers:
    """`part`'s entities are placed in `text`. Without `known` frame words, nouns are not counted."""
    if part.concept == NO_CONCEPT:
        return Leftovers()
    outside, said = _outside(text, part), "|".join(letters(entity.text) for entity in part.entities)

    def is_taken_back(end: int) -> bool:
        """화요일 아니 수요일: another entity follows in its place."""
        following = [entity.start or 0 for entity in part.entities if (entity.start or 0) >= end]
        return bool(following) and any(word in text[end : following[0]] for word in _TAKING_BACK)

    def is_lost(start: int, end: int) -> bool:
        return letters(text[start:end]) not in said and not is_taken_back(end)  # or else it is a restart

    def rules_out_a_value(negator: Morpheme) -> bool:
        ends = [entity.end or 0 for entity in part.entities if entity.role in ("not", "from")]
        follows_a_verb = "지" in text[max(0, negator.start - 2) : negator.start]
        is_correction = is_taken_back(negator.start) and not follows_a_verb
        return is_correction or any(0 <= negator.start - end <= 2 for end in ends)

    may_negate = part.speech_act == "reject" or part.speech_act.startswith("ask")
    negators = [] if may_negate else [m for m in negations(analyse(text).morphemes) if m in outside]
    words = {m: word for m in outside if (word := _content_word(m, part.speech_act))}
    nouns = [m for m, word in words.items() if known is not None and word not in known]
    return Leftovers(
        sum(is_lost(*place) for place in _loose_values(text, outside, kinds.values())),
        sum(not rules_out_a_value(negator) for negator in negators),
        sum(is_lost(noun.start, noun.end) for noun in nouns),
    )
