"""The sound comes first: which candidates a learned ranker may choose from, whatever its weights."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from rapidfuzz.distance import Levenshtein

from damhwa.asr import KOREAN_SCORE
from damhwa.asr.registry import WHISPER
from damhwa.core.context import Context
from damhwa.core.turns import Hypothesis
from damhwa.korean.morphemes import analyse
from damhwa.korean.negation import negations
from damhwa.korean.pronunciation import sounds
from damhwa.korean.text import letters
from damhwa.rerank.candidates import OTHER, Candidate, Lists
from damhwa.slu.utterance import Utterance

OWN_SUBJECT = -3.6
"""A text whose letters have a lower mean log chance under the domain's wording is on another subject."""
_MOST_LOST_LETTERS, _MOST_LOST_SHARE = 2, 0.15
_DOUBT_FOR_AN_ACCENT = 3  # for each unit by which Whisper doubts that the speech is Korean at all
_FARTHEST_GIVEN = 10.0  # behind another recognizer's best log score
_POORLY_HEARD = 5  # below this doubt, a turn alone is mended only into a task: small talk belongs to no domain


@dataclass(frozen=True)
class _Leeway:
    """Wider lets the domain mend more of a poor hearing, and bend more of a good one."""

    margin: float
    """How far behind Whisper's best log score a text may be, beyond Whisper's own doubt of that best."""
    wording: float
    """The least that its mean wording may be."""
    unlike_sounds: float
    homophone_wording: float
    """A text further behind counts if no more than that share of its sounds differ, and its wording is this good."""


# A turn that answers the system is very probably on its subject. A recording alone could be on any.
_IN_DIALOGUE, _ALONE = _Leeway(3, -np.inf, 0.35, -3.2), _Leeway(1, -3.3, 0.3, -2.5)


def _doubt(best: Hypothesis) -> float:
    korean = best.extra.get(KOREAN_SCORE)
    return -min(0, best.score or 0) - _DOUBT_FOR_AN_ACCENT * (korean if isinstance(korean, int | float) else 0)


def _sounds_right(
    heard: Sequence[Hypothesis], candidates: Sequence[Candidate], wording: np.ndarray, leeway: _Leeway
) -> np.ndarray:
    scores = {letters(hypothesis.text): hypothesis.score or 0 for hypothesis in reversed(heard)}
    best = heard[0].score or 0
    gaps = best - np.array([scores.get(candidate.heard_as, -np.inf) for candidate in candidates])
    means = _mean_wording(candidates, wording)
    is_near = (gaps <= leeway.margin + _doubt(heard[0])) & (means > leeway.wording)
    # Whisper is sure of its spelling too, which the sound does not decide: 다음 다 릴정 for 다음 달 일정.
    said = [sounds(candidate.heard_as) for candidate in candidates]
    unlike = np.array([Levenshtein.distance(said[0], each) for each in said]) / max(1, len(said[0]))
    is_homophone = (unlike <= leeway.unlike_sounds) & (means > leeway.homophone_wording)
    return np.asarray(is_near | (is_homophone & (gaps <= wording - wording[0])))


def _mean_wording(candidates: Sequence[Candidate], wording: np.ndarray) -> np.ndarray:
    return np.asarray(wording / [len(candidate.letters) + 1 for candidate in candidates])


def _negations(candidates: Sequence[Candidate]) -> np.ndarray:
    return np.array([sum(1 for _ in negations(analyse(Utterance(each.text).letters).morphemes)) for each in candidates])


def _only_repeats_more(candidates: Sequence[Candidate]) -> np.ndarray:
    """Only the sound can tell how often a word was said."""
    said_once = [[word for word, _ in groupby(map(letters, each.text.split()))] for each in candidates]
    is_longer = np.array([len(each.letters) > len(candidates[0].letters) for each in candidates])
    return np.asarray(is_longer & [words == said_once[0] for words in said_once])


def _is_near_given(heard: Sequence[Hypothesis], candidates: Sequence[Candidate]) -> np.ndarray:
    first = heard[0]
    comparable = [each for each in heard if each.engine == first.engine and None not in (each.score, first.score)]
    gaps = {letters(each.text): (first.score or 0) - (each.score or 0) for each in reversed(comparable)}
    return np.array([gaps.get(candidate.heard_as, 0) <= _FARTHEST_GIVEN for candidate in candidates])


def keeps_new_words(new_words: Sequence[str], candidates: Sequence[Candidate], support: np.ndarray) -> np.ndarray:
    """That we do not know a word is no evidence against it. Only more `support` from the dialogue can replace it."""
    as_heard = [word for word in new_words if word in candidates[0].heard_as]  # alone, a word may be read otherwise
    has_all = [all(word in candidate.heard_as for word in as_heard) for candidate in candidates]
    return np.asarray(has_all | (support > support[0]).any(axis=1))


def close_calls(
    lists: Lists, candidates: Sequence[Candidate], wording: np.ndarray, is_task: np.ndarray, context: Context
) -> np.ndarray:
    """The first choice, with or without a personal word in it; and on the domain's subject, what sounds as right.

    `wording` is each candidate's log chance under the domain's letter n-grams.
    """
    first = candidates[0].heard_as
    is_first = np.array([candidate.heard_as == first for candidate in candidates])
    shortest = len(first) - max(_MOST_LOST_LETTERS, _MOST_LOST_SHARE * len(first))
    is_close = np.array([len(candidate.heard_as) >= shortest for candidate in candidates])
    negated = _negations(candidates)
    is_close &= negated >= negated[0]  # the domain would rather hear a request than its prohibition
    if OTHER in lists:
        is_close &= (negated == negated[0]) & _is_near_given(lists[OTHER], candidates)
    if WHISPER in lists:
        is_close &= _sounds_right(lists[WHISPER], candidates, wording, _IN_DIALOGUE if context.system_spoke else _ALONE)
        is_close &= ~_only_repeats_more(candidates)
        if not context.system_spoke and _doubt(lists[WHISPER][0]) < _POORLY_HEARD:
            is_close &= is_task
    is_own_subject = (_mean_wording(candidates, wording)[is_close] > OWN_SUBJECT).any()
    return np.asarray(is_first | (is_close & is_own_subject))
