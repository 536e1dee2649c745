"""Trials as the figures of metrics.json."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import reduce
from operator import and_
from typing import Any

import numpy as np

from damhwa.asr import N_BEST
from damhwa.core.turns import Turn
from damhwa.recipes.evaluation.comparison import Comparison, Metrics, rounded
from damhwa.recipes.evaluation.contest import FIRST, IN_NOISE, KINDS, STOCK, Trial
from damhwa.recipes.evaluation.errors import Attempt, as_table, rate
from damhwa.recipes.evaluation.paper_conditions import ORACLE
from damhwa.rerank.ranker import ABLATIONS
from damhwa.rerank.registry import CONTEXT_FREE, DISCOURSE, MODEL1, MODEL2, MODEL3, MODEL4, PAPER_MODELS, RERANKERS

COMPARED = (FIRST, DISCOURSE)
CLEAN, ALL = "clean", "all"
FORMAT = 1
# Table II's headings are swapped in print; Table III's reductions are as printed.
PAPER: dict[str, Metrics] = {
    FIRST: {"wer": 0.1683, "ser": 0.3483},
    MODEL1: {"wer": 0.1712, "ser": 0.3400, "err": {"wer": -0.0172, "ser": 0.0238}},
    MODEL2: {"wer": 0.1624, "ser": 0.3433, "err": {"wer": 0.0084, "ser": 0.0144}},
    MODEL3: {"wer": 0.1588, "ser": 0.3233, "err": {"wer": 0.0309, "ser": 0.0718}},
    MODEL4: {"wer": 0.1578, "ser": 0.3183, "err": {"wer": 0.0365, "ser": 0.0861}},
}
_CALIBRATION_BINS = 10
_BREAKDOWNS: dict[str, Callable[[Turn], Iterable[str | None]]] = {
    "by_voice": lambda turn: [turn.voice],
    "by_act": lambda turn: [turn.speech_act],
    "by_entity_type": lambda turn: {entity.type for entity in turn.entities or ()},
}


def _rates(totals: np.ndarray) -> dict[str, float | None]:
    return {name: rounded(rate(name, totals)) for name in ("cer", "ser")}


def _calibration(results: Sequence[tuple[float, bool, bool]]) -> Metrics | None:
    """From each tagged turn's confidence, whether it was right, and whether it was `ok`."""
    if not results:
        return None
    confidence, is_right, is_ok = map(np.array, zip(*results, strict=True))
    bins = (confidence * _CALIBRATION_BINS).astype(int).clip(max=_CALIBRATION_BINS - 1)
    return {
        "ok": rounded(is_ok.mean()),
        "wrong_among_ok": rounded(1 - is_right[is_ok].mean()) if is_ok.any() else None,
        "expected_calibration_error": rounded(np.abs(np.bincount(bins, confidence - is_right)).sum() / len(results)),
    }


class _Sums:
    """Some systems' errors, by some grouping of the turns."""

    def __init__(self, names: Sequence[str]) -> None:
        self.turns, self._names = Counter[str](), names
        self._totals: dict[str, Any] = defaultdict(int)

    def add(self, group: str, attempts: Mapping[str, Attempt]) -> None:
        self.turns[group] += 1
        self._totals[group] += as_table([attempts[name].errors for name in self._names])

    def rates(self, group: str) -> Metrics:
        return dict(zip(self._names, map(_rates, self._totals[group]), strict=True))


def _context_share(dialogues: Sequence[Sequence[Trial]]) -> Metrics:
    """`discourse` against `context-free`, by noise level and kind of turn."""
    levels: dict[str, dict[str, Comparison]] = defaultdict(
        lambda: {kind: Comparison((CONTEXT_FREE, DISCOURSE), CONTEXT_FREE) for kind in (ALL, *KINDS)}
    )
    for number, dialogue in enumerate(dialogues):
        for trial in dialogue:
            for level, attempts in ({CLEAN: trial.systems} | trial.noisy).items():
                levels[level][ALL].add(number, attempts)
                levels[level][trial.kind].add(number, attempts)
    return {level: {kind: own.figures() for kind, own in kinds.items() if own.turns} for level, kinds in levels.items()}


def _paper_conditions(dialogues: Sequence[Sequence[Trial]]) -> Metrics:
    engines: dict[str, Comparison] = defaultdict(lambda: Comparison((FIRST, *PAPER_MODELS, ORACLE), FIRST))
    for number, dialogue in enumerate(dialogues):
        for trial in dialogue:
            for engine, attempts in trial.paper.items():
                engines[engine].add(number, attempts)
    return {engine: own.figures() for engine, own in engines.items()}


def measure(dialogues: Sequence[Sequence[Trial]], engine: str) -> Metrics:
    shared = reduce(and_, (trial.systems.keys() for dialogue in dialogues for trial in dialogue))
    systems = Comparison([name for name in (STOCK, *RERANKERS, *ABLATIONS, ORACLE) if name in shared], FIRST)
    results, depths, engines = [], np.zeros(()), Counter[str]()
    noise, breakdowns = _Sums(IN_NOISE), {name: _Sums(COMPARED) for name in _BREAKDOWNS}
    for number, dialogue in enumerate(dialogues):
        for trial in dialogue:
            systems.add(number, trial.systems)
            result = trial.systems[DISCOURSE]
            engines[result.engine or "none"] += 1
            depths = depths + as_table([trial.depths[min(depth, len(trial.depths) - 1)] for depth in range(N_BEST)])
            if result.errors.tagged:
                results.append((result.confidence or 0, not result.errors.wrong_forms, result.status == "ok"))
            for level, attempts in trial.noisy.items():
                noise.add(level, attempts)
            for name, groups in _BREAKDOWNS.items():
                for group in filter(None, groups(trial.reference)):
                    breakdowns[name].add(group, trial.systems)

    context_share = _context_share(dialogues)
    return {
        "format": FORMAT,
        "engine": engine,
        **systems.figures(),
        "paper": PAPER,
        "paper_conditions": _paper_conditions(dialogues),
        "discourse_against_context_free": context_share[CLEAN][ALL]["systems"][DISCOURSE]["err"],
        "context_share": context_share,
        "calibration": _calibration(results),
        "engines_used": dict(sorted(engines.items())),
        "oracle_by_depth": list(map(_rates, depths)),
        "by_noise": {level: noise.rates(level) for level, turns in noise.turns.items() if turns == systems.turns},
    } | {
        name: {group: {"turns": turns} | sums.rates(group) for group, turns in sorted(sums.turns.items())}
        for name, sums in breakdowns.items()
    }
