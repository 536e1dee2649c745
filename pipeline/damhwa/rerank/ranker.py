"""A linear ranker, learned from whole lists."""

from collections.abc import Collection, Sequence

import numpy as np

from damhwa.rerank.features import AGAINST, DISCOURSE_GROUPS, EITHER_WAY, FEATURES, GROUPS
from damhwa.rerank.registry import CONTEXT_FREE, DISCOURSE

ABLATIONS = {f"without-{group}": (group,) for group in GROUPS}
LEFT_OUT: dict[str, tuple[str, ...]] = {DISCOURSE: (), CONTEXT_FREE: DISCOURSE_GROUPS, **ABLATIONS}
"""The feature groups that each variant does without."""

_PENALTY = 2.0
_TARGET_SHARPNESS = 1.5


def _bounds(feature: str) -> tuple[float | None, float | None]:
    if feature in EITHER_WAY:
        return None, None
    return (None, 0) if feature in AGAINST else (0, None)


def fit_weights(lists: Sequence[tuple[np.ndarray, np.ndarray]], left_out: Collection[str]) -> dict[str, float]:
    """Each list is its candidates' features and costs. A softmax over the scores is pulled toward the cheapest."""
    from scipy.optimize import minimize

    names = [name for group, members in GROUPS.items() if group not in left_out for name in members]
    columns = [FEATURES.index(name) for name in names]
    rows = np.vstack([features - features.mean(axis=0) for features, _ in lists])[:, columns]
    spread = rows.std(axis=0).clip(min=0.3)
    rows /= spread
    owner = np.repeat(np.arange(len(lists)), [len(costs) for _, costs in lists])
    starts = np.flatnonzero(np.diff(owner, prepend=-1))

    def log_shares(scores: np.ndarray) -> np.ndarray:
        shifted = scores - np.maximum.reduceat(scores, starts)[owner]
        return np.asarray(shifted - np.log(np.bincount(owner, np.exp(shifted)))[owner])

    target = np.exp(log_shares(-_TARGET_SHARPNESS * np.concatenate([costs for _, costs in lists])))

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        shares = log_shares(rows @ weights)
        cross_entropy, gradient = -target @ shares, (np.exp(shares) - target) @ rows
        return cross_entropy + _PENALTY * weights @ weights, gradient + 2 * _PENALTY * weights

    bounds = list(map(_bounds, names))
    weights = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B", bounds=bounds).x / spread
    return dict(zip(names, weights.round(4).tolist(), strict=True))


def as_vector(weights: dict[str, float]) -> np.ndarray:
    return np.array([weights.get(name, 0.0) for name in FEATURES])
