"""The chance that a chosen candidate is right, by logistic regression on held-out phrasings."""

import math
from collections.abc import Sequence

import numpy as np

from damhwa.core.turns import NO_CONCEPT
from damhwa.rerank.features import Pool
from damhwa.runtime.numerics import log_softmax

_INTERCEPT = "intercept"


def _logit(probability: float) -> float:
    return math.log((probability + 0.01) / (1.01 - probability))


def signs(pool: Pool, scores: np.ndarray, chosen: int) -> dict[str, float]:
    """What bears on whether the candidate is right. `scores` are a learned ranker's, whoever chose."""
    shares, parse = np.exp(log_softmax(scores)), pool.parses[chosen]
    key, size = parse.form.key, pool.column("length")[chosen] + 1
    own = {
        name: pool.column(name)[chosen]
        for name in ("in both", "unknown names", "invalid values", "known names", "valid values")
    }
    nearness = {
        name: pool.column(name)[chosen] / size for name in ("near vosk", "near whisper", "near given", "korean wording")
    }
    return {
        **pool.evidence,
        **own,
        **nearness,
        "share of the form": _logit(
            sum(share for share, other in zip(shares, pool.parses, strict=True) if other.form.key == key)
        ),
        "share of the text": _logit(shares[chosen]),
        "slu in context": _logit(parse.confidence),
        "slu alone": parse.text_score,
        "own wording": pool.column("domain wording")[chosen] / size,
        "length": math.log(size),
        "other subject": parse.form.concept == NO_CONCEPT,
    }


def fit_chance(examples: Sequence[dict[str, float]], is_right: Sequence[bool]) -> dict[str, float]:
    from sklearn.linear_model import LogisticRegression

    if all(is_right) or not any(is_right):
        return {_INTERCEPT: _logit(float(np.mean(is_right)))}
    names = list(examples[0])
    rows = np.array([[example[name] for name in names] for example in examples], float)
    centre, spread = rows.mean(axis=0), rows.std(axis=0).clip(min=0.05)
    fitted = LogisticRegression(C=0.2, max_iter=500).fit((rows - centre) / spread, is_right)
    weights = fitted.coef_[0] / spread
    intercept = round(float(fitted.intercept_[0] - weights @ centre), 4)
    return dict(zip(names, weights.round(4).tolist(), strict=True)) | {_INTERCEPT: intercept}


def chance(weights: dict[str, float], example: dict[str, float]) -> float:
    total = weights[_INTERCEPT] + sum(weights.get(name, 0) * value for name, value in example.items())
    return 1 / (1 + math.exp(min(50, -total)))
