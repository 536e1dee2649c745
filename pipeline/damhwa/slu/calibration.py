"""Chances from signs, by logistic regression on held-out phrasings."""

import math
from collections.abc import Sequence

import numpy as np

_INTERCEPT = "intercept"


def logit(probability: float) -> float:
    return math.log((probability + 0.01) / (1.01 - probability))


def fit_chance(examples: Sequence[dict[str, float]], is_right: Sequence[bool]) -> dict[str, float]:
    from sklearn.linear_model import LogisticRegression

    if all(is_right) or not any(is_right):
        return {_INTERCEPT: logit(float(np.mean(is_right)))}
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
