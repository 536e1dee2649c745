"""A reranker's choice from a pool, with its confidence and its reasons."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from damhwa.rerank import confidence, paper, ranker
from damhwa.rerank.candidates import OTHER, VOSK, WHISPER
from damhwa.rerank.features import FEATURES, Pool
from damhwa.rerank.ranker import CONTEXT_FREE, DISCOURSE, LEFT_OUT

PAPER_MODELS = ("model1", "model2", "model3", "model4")
RERANKERS = ("none", *PAPER_MODELS, CONTEXT_FREE, DISCOURSE)
_FORM_COST = 2  # a wrong semantic form is as bad as this many wrong letters


@dataclass(frozen=True)
class Choice:
    pool: Pool
    order: list[int]
    scores: np.ndarray
    confidence: float
    text_confidence: float
    reasons: dict[str, float]
    """Each feature's part of the winner's lead: over the recognizer's first choice, or the runner-up if that won."""


@dataclass(frozen=True)
class Outcome:
    """A pool from a turn whose words and form are known."""

    pool: Pool
    letter_errors: np.ndarray
    form_is_right: np.ndarray


@dataclass(frozen=True)
class PoolWeights:
    """What is learned for one kind of pool."""

    rankers: dict[str, dict[str, float]]
    form_chance: dict[str, float]
    text_chance: dict[str, float]

    @classmethod
    def fit(cls, outcomes: Sequence[Outcome]) -> "PoolWeights":
        lists = [(each.pool.features, each.letter_errors + _FORM_COST * ~each.form_is_right) for each in outcomes]
        rankers = {name: ranker.fit_weights(lists, groups) for name, groups in LEFT_OUT.items()}
        weights, signs, forms, texts = ranker.as_vector(rankers[DISCOURSE]), [], [], []
        for each in outcomes:
            scores = each.pool.features @ weights
            signs.append(confidence.signs(each.pool, scores, best := int(scores.argmax())))
            forms.append(bool(each.form_is_right[best]))
            texts.append(bool(each.letter_errors[best] == 0))
        return cls(rankers, confidence.fit_chance(signs, forms), confidence.fit_chance(signs, texts))


def is_heard(pool: Pool) -> np.ndarray:
    return np.array([candidate.origin in (VOSK, WHISPER, OTHER) for candidate in pool.candidates])


def choose(pool: Pool, reranker: str, weights: PoolWeights, model4: paper.Weights) -> Choice:
    learned = ranker.as_vector(weights.rankers[reranker if reranker in LEFT_OUT else DISCOURSE])
    if reranker in LEFT_OUT:
        names: Sequence[str] = FEATURES
        parts = pool.features * learned
    else:
        names = paper.TERMS
        parts = pool.paper_terms * (paper.FIXED_WEIGHTS | {"model4": model4, "none": (0, 0, 0)})[reranker]
    scores = parts.sum(axis=1).round(9)
    order = np.argsort(-scores, kind="stable").tolist()  # ties go to the recognizer's order
    lead = parts[order[0]] - parts[order[:2][-1] if order[0] == 0 else 0]
    reasons = {
        names[at]: round(float(lead[at]), 3) for at in np.argsort(-lead, kind="stable") if abs(lead[at]) >= 0.0005
    }
    signs = confidence.signs(pool, pool.features @ learned, order[0])
    return Choice(
        pool,
        order,
        scores,
        confidence.chance(weights.form_chance, signs),
        confidence.chance(weights.text_chance, signs),
        reasons,
    )
