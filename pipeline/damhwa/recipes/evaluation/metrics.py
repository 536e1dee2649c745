"""Trials as the figures of metrics.json, with paired bootstrap intervals."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import reduce
from itertools import chain
from operator import and_
from typing import Any

import numpy as np

from damhwa.asr import N_BEST
from damhwa.core.turns import Turn
from damhwa.recipes.evaluation.errors import ERROR_RATES, RATES, as_table, rate
from damhwa.recipes.evaluation.trials import COMPARED, FIRST, ORACLE, STOCK, Attempt, Trial
from damhwa.rerank.ranker import ABLATIONS
from damhwa.rerank.registry import CONTEXT_FREE, DISCOURSE, MODEL1, MODEL2, MODEL3, MODEL4, RERANKERS

Metrics = dict[str, Any]

FORMAT = 1
# Table II's headings are swapped in print; Table III's reductions are as printed.
PAPER = {
    FIRST: {"wer": 0.1683, "ser": 0.3483},
    MODEL1: {"wer": 0.1712, "ser": 0.3400, "err": {"wer": -0.0172, "ser": 0.0238}},
    MODEL2: {"wer": 0.1624, "ser": 0.3433, "err": {"wer": 0.0084, "ser": 0.0144}},
    MODEL3: {"wer": 0.1588, "ser": 0.3233, "err": {"wer": 0.0309, "ser": 0.0718}},
    MODEL4: {"wer": 0.1578, "ser": 0.3183, "err": {"wer": 0.0365, "ser": 0.0861}},
}
_RESAMPLES, _CALIBRATION_BINS = 2000, 10
_BREAKDOWNS: dict[str, Callable[[Turn], Iterable[str | None]]] = {
    "by_voice": lambda turn: [turn.voice],
    "by_act": lambda turn: [turn.speech_act],
    "by_entity_type": lambda turn: {entity.type for entity in turn.entities or ()},
}


def _number(value: Any) -> float | None:
    return round(float(value), 4) if np.isfinite(value) else None


def _estimate(values: np.ndarray) -> dict[str, float | None]:
    """The first value is from the data itself, and the rest from its resamples."""
    resampled = values[1:][np.isfinite(values[1:])]
    low, high = np.quantile(resampled, [0.025, 0.975]) if len(resampled) > 1 else (np.nan, np.nan)
    return {"value": _number(values[0]), "low": _number(low), "high": _number(high)}


def _rates(totals: np.ndarray) -> dict[str, float | None]:
    return {name: _number(rate(name, totals)) for name in ("cer", "ser")}


def _reductions(totals: np.ndarray, baseline: np.ndarray) -> Metrics:
    """Equation 7."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return {name: _estimate(1 - rate(name, totals) / rate(name, baseline)) for name in ERROR_RATES}


def _calibration(results: Sequence[tuple[float, bool, bool]]) -> Metrics | None:
    """From each tagged turn's confidence, whether it was right, and whether it was `ok`."""
    if not results:
        return None
    confidence, is_right, is_ok = map(np.array, zip(*results, strict=True))
    bins = (confidence * _CALIBRATION_BINS).astype(int).clip(max=_CALIBRATION_BINS - 1)
    return {
        "ok": _number(is_ok.mean()),
        "wrong_among_ok": _number(1 - is_right[is_ok].mean()) if is_ok.any() else None,
        "expected_calibration_error": _number(np.abs(np.bincount(bins, confidence - is_right)).sum() / len(results)),
    }


class _Sums:
    """The errors of the first choice and of the discourse ranker, by some grouping of the turns."""

    def __init__(self) -> None:
        self.turns = Counter[str]()
        self._totals: dict[str, Any] = defaultdict(int)

    def add(self, group: str, attempts: Mapping[str, Attempt]) -> None:
        self.turns[group] += 1
        self._totals[group] += as_table([attempts[name].errors for name in COMPARED])

    def rates(self, group: str) -> Metrics:
        return dict(zip(COMPARED, map(_rates, self._totals[group]), strict=True))


def _resampled(by_dialogue: np.ndarray) -> np.ndarray:
    """The totals over all dialogues, and then over each resample of them."""
    count, random = len(by_dialogue), np.random.default_rng(0)
    resamples = _RESAMPLES if count > 1 else 0
    draws = (np.bincount(random.integers(count, size=count), minlength=count) for _ in range(resamples))
    return np.array([np.tensordot(draw, by_dialogue, 1) for draw in chain([np.ones(count)], draws)])


def measure(dialogues: Sequence[Sequence[Trial]], engine: str) -> Metrics:
    """Whole dialogues are resampled, as their turns share a speaker and a history. All systems get the same draws."""
    shared = reduce(and_, (trial.systems.keys() for dialogue in dialogues for trial in dialogue))
    names = [name for name in (STOCK, *RERANKERS, *ABLATIONS, ORACLE) if name in shared]
    by_dialogue, results, depths = [], [], np.zeros(())
    changes, engines = Counter[tuple[str, int]](), Counter[str]()
    noise, breakdowns = _Sums(), {name: _Sums() for name in _BREAKDOWNS}
    for dialogue in dialogues:
        by_dialogue.append(sum(as_table([trial.systems[name].errors for name in names]) for trial in dialogue))
        for trial in dialogue:
            was_wrong, result = trial.systems[FIRST].errors.wrong_forms, trial.systems[DISCOURSE]
            changes.update((name, was_wrong - trial.systems[name].errors.wrong_forms) for name in names)
            engines[result.engine or "none"] += 1
            depths = depths + as_table([trial.depths[min(depth, len(trial.depths) - 1)] for depth in range(N_BEST)])
            if result.errors.tagged:
                results.append((result.confidence or 0, not result.errors.wrong_forms, result.status == "ok"))
            for level, attempts in trial.noisy.items():
                noise.add(level, attempts)
            for name, groups in _BREAKDOWNS.items():
                for group in filter(None, groups(trial.reference)):
                    breakdowns[name].add(group, trial.systems)

    totals = dict(zip(names, _resampled(np.array(by_dialogue)).swapaxes(0, 1), strict=True))
    systems = {
        name: {kind: _estimate(rate(kind, totals[name])) for kind in RATES}
        | {"err": _reductions(totals[name], totals[FIRST]), "fixed": changes[name, 1], "broken": changes[name, -1]}
        for name in names
    }
    return {
        "format": FORMAT,
        "engine": engine,
        "dialogues": len(dialogues),
        "turns": engines.total(),
        "systems": systems,
        "paper": PAPER,
        "discourse_against_context_free": _reductions(totals[DISCOURSE], totals[CONTEXT_FREE]),
        "calibration": _calibration(results),
        "engines_used": dict(sorted(engines.items())),
        "oracle_by_depth": list(map(_rates, depths)),
        "by_noise": {level: noise.rates(level) for level, turns in noise.turns.items() if turns == engines.total()},
    } | {
        name: {group: {"turns": turns} | sums.rates(group) for group, turns in sorted(sums.turns.items())}
        for name, sums in breakdowns.items()
    }
