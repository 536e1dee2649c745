"""Several systems on the same turns, with paired bootstrap intervals."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np

from damhwa.recipes.evaluation.errors import ERROR_RATES, RATES, Attempt, as_table, rate

Metrics = dict[str, Any]

_RESAMPLES = 2000


def rounded(value: Any) -> float | None:
    return round(float(value), 4) if np.isfinite(value) else None


def _estimate(values: np.ndarray) -> dict[str, float | None]:
    """The first value is from the data itself, and the rest from its resamples."""
    resampled = values[1:][np.isfinite(values[1:])]
    low, high = np.quantile(resampled, [0.025, 0.975]) if len(resampled) > 1 else (np.nan, np.nan)
    return {"value": rounded(values[0]), "low": rounded(low), "high": rounded(high)}


def _reductions(totals: np.ndarray, baseline: np.ndarray) -> Metrics:
    """Equation 7."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return {name: _estimate(1 - rate(name, totals) / rate(name, baseline)) for name in ERROR_RATES}


def _resampled(by_dialogue: np.ndarray) -> np.ndarray:
    """The totals over all dialogues, and then over each resample of them."""
    count, random = len(by_dialogue), np.random.default_rng(0)
    resamples = _RESAMPLES if count > 1 else 0
    draws = (np.bincount(random.integers(count, size=count), minlength=count) for _ in range(resamples))
    return np.array([np.tensordot(draw, by_dialogue, 1) for draw in chain([np.ones(count)], draws)])


class Comparison:
    """Whole dialogues are resampled, as their turns share a speaker and a history. All systems get the same draws."""

    def __init__(self, names: Sequence[str], baseline: str) -> None:
        self.turns = 0
        self._names, self._baseline = names, baseline
        self._by_dialogue: dict[int, Any] = defaultdict(int)
        self._changes = Counter[tuple[str, int]]()

    def add(self, dialogue: int, attempts: Mapping[str, Attempt]) -> None:
        self.turns += 1
        self._by_dialogue[dialogue] += as_table([attempts[name].errors for name in self._names])
        was_wrong = attempts[self._baseline].errors.wrong_forms
        self._changes.update((name, was_wrong - attempts[name].errors.wrong_forms) for name in self._names)

    def figures(self) -> Metrics:
        """Each system's rates, and against the baseline its reductions and the forms that it fixed and broke."""
        resampled = _resampled(np.array(list(self._by_dialogue.values())))
        totals = dict(zip(self._names, resampled.swapaxes(0, 1), strict=True))
        systems = {
            name: {
                **{kind: _estimate(rate(kind, own)) for kind in RATES},
                "err": _reductions(own, totals[self._baseline]),
                "fixed": self._changes[name, 1],
                "broken": self._changes[name, -1],
            }
            for name, own in totals.items()
        }
        return {"dialogues": len(self._by_dialogue), "turns": self.turns, "systems": systems}
