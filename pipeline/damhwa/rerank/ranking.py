"""A reranker's choice from a pool, with its confidence and its reasons."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from damhwa.asr.registry import ENGINES
from damhwa.core.turns import SemanticForm
from damhwa.rerank import confidence, paper, ranker
from damhwa.rerank.candidates import OTHER, Candidate
from damhwa.rerank.features import FEATURES, Pool
from damhwa.rerank.ranker import LEFT_OUT
from damhwa.rerank.registry import DISCOURSE, MODEL4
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


def _sound_first(pool: Pool, scores: np.ndarray) -> np.ndarray:
    """With whatever the sound rules out well behind the best of the rest."""
    return np.where(pool.is_close, scores, scores.clip(max=scores[pool.is_close].max() - _RULED_OUT))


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
            scores = _sound_first(each.pool, each.pool.features @ weights)
            best = int(scores.argmax())
            signs.append(confidence.signs(each.pool, scores, best))
            verdicts.append((each.form_is_right[best], each.letter_errors[best] == 0, each.keeps_form[best]))
        return cls(rankers, *(fit_chance(signs, column) for column in zip(*verdicts, strict=True)))


def is_heard(pool: Pool) -> np.ndarray:
    return np.array([candidate.origin in (*ENGINES, OTHER) for candidate in pool.candidates])


def rank(pool: Pool, reranker: str, weights: PoolWeights, model4: paper.Weights) -> Ranking:
    learned = ranker.as_vector(weights.rankers[reranker if reranker in LEFT_OUT else DISCOURSE])
    if reranker in LEFT_OUT:
        names: Sequence[str] = FEATURES
        parts = pool.features * learned
    else:
        names = paper.TERMS
        parts = pool.paper_terms * (model4 if reranker == MODEL4 else paper.FIXED_WEIGHTS[reranker])
    scores = parts.sum(axis=1).round(9)
    if reranker in LEFT_OUT:
        scores = _sound_first(pool, scores)
    order = np.argsort(-scores, kind="stable").tolist()  # ties go to the recognizer's order
    runner_up = order[1] if len(order) > 1 else order[0]
    rival = runner_up if order[0] == 0 else 0
    lead = parts[order[0]] - parts[rival]
    largest_first = np.argsort(-lead, kind="stable")
    reasons = {names[at]: round(float(lead[at]), 3) for at in largest_first if abs(lead[at]) >= 0.0005}
    signs = confidence.signs(pool, _sound_first(pool, pool.features @ learned), order[0])
    return Ranking(
        pool,
        order,
        scores,
        chance(weights.form_chance, signs),
        chance(weights.text_chance, signs),
        reasons,
        chance(weights.hearing_chance, signs) if weights.hearing_chance else None,
    )
