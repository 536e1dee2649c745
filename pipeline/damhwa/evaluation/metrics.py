"""Trials as the figures of metrics.json, with paired bootstrap intervals."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from damhwa.asr import N_BEST
from damhwa.dialogue import Turn
from damhwa.evaluation.errors import ERROR_RATES, RATES, Errors, as_table, rate
from damhwa.evaluation.trials import FIRST, ORACLE, STOCK, Trial
from damhwa.rerank.choice import RERANKERS
from damhwa.rerank.ranker import ABLATIONS, CONTEXT_FREE, DISCOURSE

Metrics = dict[str, Any]

FORMAT = 1
# Table II's headings are swapped in print; Table III's reductions are as printed.
PAPER = {
    FIRST: {"wer": 0.1683, "ser": 0.3483},
    "model1": {"wer": 0.1712, "ser": 0.3400, "err": {"wer": -0.0172, "ser": 0.0238}},
    "model2": {"wer": 0.1624, "ser": 0.3433, "err": {"wer": 0.0084, "ser": 0.0144}},
    "model3": {"wer": 0.1588, "ser": 0.3233, "err": {"wer": 0.0309, "ser": 0.0718}},
    "model4": {"wer": 0.1578, "ser": 0.3183, "err": {"wer": 0.0365, "ser": 0.0861}},
}
_RESAMPLES, _CALIBRATION_BINS = 2000, 10


def _number(value: Any) -> float | None:
    return round(float(value), 4) if np.isfinite(value) else None


def _estimate(values: np.ndarray) -> dict[str, float | None]:
    """The first value is from the data itself, and the rest from its resamples."""
    resampled = values[1:][np.isfinite(values[1:])]
    low, high = np.quantile(resampled, [0.025, 0.975]) if len(resampled) > 1 else (np.nan, np.nan)
    return {"value": _number(values[0]), "low": _number(low), "high": _number(high)}


def _rates(errors: Iterable[Errors]) -> dict[str, float | None]:
    totals = as_table(list(errors)).sum(axis=0)
    return {name: _number(rate(name, totals)) for name in ("cer", "ser")}


def _reductions(totals: np.ndarray, baseline: np.ndarray) -> Metrics:
    """Equation 7."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return {name: _estimate(1 - rate(name, totals) / rate(name, baseline)) for name in ERROR_RATES}


def _calibration(trials: Sequence[Trial]) -> Metrics | None:
    attempts = [trial.systems[DISCOURSE] for trial in trials if trial.systems[DISCOURSE].errors.tagged]
    if not attempts:
        return None
    confidence = np.array([attempt.confidence or 0 for attempt in attempts])
    is_right, is_ok = np.array([(not a.errors.wrong_forms, a.status == "ok") for a in attempts]).T
    bins = (confidence * _CALIBRATION_BINS).astype(int).clip(max=_CALIBRATION_BINS - 1)
    return {
        "ok": _number(is_ok.mean()),
        "wrong_among_ok": _number(1 - is_right[is_ok].mean()) if is_ok.any() else None,
        "expected_calibration_error": _number(np.abs(np.bincount(bins, confidence - is_right)).sum() / len(attempts)),
    }


def _by(trials: Sequence[Trial], groups: Callable[[Turn], Iterable[str | None]]) -> Metrics:
    members = defaultdict(list)
    for trial in trials:
        for group in groups(trial.reference):
            if group:
                members[group].append(trial)
    return {
        group: {"turns": len(own)}
        | {name: _rates(trial.systems[name].errors for trial in own) for name in (FIRST, DISCOURSE)}
        for group, own in sorted(members.items())
    }


def measure(dialogues: Sequence[Sequence[Trial]], engine: str) -> Metrics:
    """Whole dialogues are resampled, as their turns share a speaker and a history. All systems get the same draws."""
    trials = [trial for dialogue in dialogues for trial in dialogue]
    count, random = len(dialogues), np.random.default_rng(0)
    names = [name for name in (STOCK, *RERANKERS, *ABLATIONS, ORACLE) if all(name in trial.systems for trial in trials)]
    tables = np.array(
        [[as_table([trial.systems[name].errors for trial in own]).sum(axis=0) for own in dialogues] for name in names]
    )
    draws = [
        np.ones(count),
        *(np.bincount(random.integers(count, size=count), minlength=count) for _ in range(_RESAMPLES * (count > 1))),
    ]
    totals = dict(zip(names, np.array(draws) @ tables, strict=True))

    systems = {}
    for name in names:
        changes = Counter(
            trial.systems[FIRST].errors.wrong_forms - trial.systems[name].errors.wrong_forms for trial in trials
        )
        rates = {kind: _estimate(rate(kind, totals[name])) for kind in RATES}
        systems[name] = rates | {
            "err": _reductions(totals[name], totals[FIRST]),
            "fixed": changes[1],
            "broken": changes[-1],
        }
    levels = [level for level in trials[0].noisy if all(level in trial.noisy for trial in trials)]
    return {
        "format": FORMAT,
        "engine": engine,
        "dialogues": count,
        "turns": len(trials),
        "systems": systems,
        "paper": PAPER,
        "discourse_against_context_free": _reductions(totals[DISCOURSE], totals[CONTEXT_FREE]),
        "calibration": _calibration(trials),
        "engines_used": dict(sorted(Counter(trial.systems[DISCOURSE].engine or "none" for trial in trials).items())),
        "oracle_by_depth": [_rates(trial.depths[:depth][-1] for trial in trials) for depth in range(1, N_BEST + 1)],
        "by_noise": {
            level: {name: _rates(trial.noisy[level][name].errors for trial in trials) for name in (FIRST, DISCOURSE)}
            for level in levels
        },
        "by_voice": _by(trials, lambda turn: [turn.voice]),
        "by_act": _by(trials, lambda turn: [turn.speech_act]),
        "by_entity_type": _by(trials, lambda turn: {entity.type for entity in turn.entities or ()}),
    }
