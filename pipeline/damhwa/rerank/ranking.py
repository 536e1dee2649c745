"""A reranker's choice from a pool, with its confidence and its reasons."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from damhwa.core.turns import SemanticForm
from damhwa.rerank import confidence, paper, ranker
from damhwa.rerank.candidates import Candidate
from damhwa.rerank.features import FEATURES, Pool
from damhwa.rerank.ranker import LEFT_OUT
from damhwa.rerank.registry import DISCOURSE, FIRST_CHOICE
from damhwa.slu.calibration import chance, fit_chance

_FORM_COST = 2  # a wrong semantic form is as bad as this many wrong letters
_RULED_OUT = 3.0


@dataclass(frozen=True)
class Ranking:
    pool: Pool
    order: list[int]
    scores: np.ndarray
    confidence: float
    """That the parser's form of the winner is right."""
    text_confidence: float
    reasons: dict[str, float]
    """Each feature's part of the winner's lead: over the recognizer's first choice, or the runner-up if that won."""
    hearing_confidence: float | None = None
    """That no mishearing has changed the form. A model of format 1 cannot tell."""
    ceiling: float = 1

    @property
    def winner(self) -> Candidate:
        return self.pool.candidates[self.order[0]]

    @property
    def form(self) -> SemanticForm:
        return self.pool.parses[self.order[0]].form

    def no_surer_than(self, ceiling: float) -> "Ranking":
        return replace(self, ceiling=min(self.ceiling, ceiling))


@dataclass(frozen=True)
class Outcome:
    """A pool from a turn whose words and form are known."""

    pool: Pool
    letter_errors: np.ndarray
    form_is_right: np.ndarray
    keeps_form: np.ndarray
    """Whether each means what the words that were said would, rightly or not."""


def _sound_first(is_open: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """With whatever the sound rules out well behind the best of the rest."""
    return np.where(is_open, scores, scores.clip(max=scores[is_open].max() - _RULED_OUT))


@dataclass(frozen=True)
class PoolWeights:
    """What is learned for one kind of pool."""

    rankers: dict[str, dict[str, float]]
    form_chance: dict[str, float]
    text_chance: dict[str, float]
    hearing_chance: dict[str, float] | None = None

    @classmethod
    def fit(cls, outcomes: Sequence[Outcome]) -> "PoolWeights":
        lists = [(each.pool.features, each.letter_errors + _FORM_COST * ~each.form_is_right) for each in outcomes]
        rankers = {name: ranker.fit_weights(lists, groups) for name, groups in LEFT_OUT.items()}
        weights, signs, verdicts = ranker.as_vector(rankers[DISCOURSE]), [], []
        for each in outcomes:
            scores = _sound_first(each.pool.is_close, each.pool.features @ weights)
            best = int(scores.argmax())
            signs.append(confidence.signs(each.pool, scores, best))
            verdicts.append((each.form_is_right[best], each.letter_errors[best] == 0, each.keeps_form[best]))
        return cls(rankers, *(fit_chance(signs, column) for column in zip(*verdicts, strict=True)))


def _in_window(pool: Pool, own: paper.PaperRanker) -> np.ndarray:
    """The paper has one recognizer, so another engine's texts are outside."""
    count = len(pool.first_list)
    heard = paper.TermedList(pool.paper_terms[:count], paper.margins_behind(pool.first_list), pool.is_answer)
    return np.pad(own.is_open(heard), (0, len(pool.candidates) - count))


def rank(pool: Pool, reranker: str, weights: PoolWeights, paper_rankers: Mapping[str, paper.PaperRanker]) -> Ranking:
    learned = ranker.as_vector(weights.rankers[reranker if reranker in LEFT_OUT else DISCOURSE])
    if reranker in LEFT_OUT:
        names: Sequence[str] = FEATURES
        parts, is_open = pool.features * learned, pool.is_close
    else:
        names, own = paper.TERMS, paper.ranker_for(pool.first_list, paper_rankers)
        parts, is_open = own.weighted(reranker, pool.paper_terms), _in_window(pool, own)
    scores = parts.sum(axis=1).round(9)
    if reranker != FIRST_CHOICE:
        scores = _sound_first(is_open, scores)
    order = np.argsort(-scores, kind="stable").tolist()  # ties go to the recognizer's order
    runner_up = order[1] if len(order) > 1 else order[0]
    rival = runner_up if order[0] == 0 else 0
    lead = parts[order[0]] - parts[rival]
    largest_first = np.argsort(-lead, kind="stable")
    reasons = {names[at]: round(float(lead[at]), 3) for at in largest_first if abs(lead[at]) >= 0.0005}
    signs = confidence.signs(pool, _sound_first(pool.is_close, pool.features @ learned), order[0])
    return Ranking(
        pool,
        order,
        scores,
        chance(weights.form_chance, signs),
        chance(weights.text_chance, signs),
        reasons,
        chance(weights.hearing_chance, signs) if weights.hearing_chance else None,
    )
