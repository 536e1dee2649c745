"""The figures as tables of plain text cells, for the terminal and the report."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from damhwa.asr.registry import WHISPER
from damhwa.recipes.evaluation.comparison import Metrics
from damhwa.recipes.evaluation.contest import ANSWER, FIRST, NEW, REPEAT, STOCK
from damhwa.recipes.evaluation.errors import ERROR_RATES
from damhwa.recipes.evaluation.metrics import ALL, CLEAN, PAPER
from damhwa.recipes.evaluation.paper_conditions import GIVEN, ORACLE
from damhwa.rerank.ranker import ABLATIONS
from damhwa.rerank.registry import CONTEXT_FREE, DISCOURSE, PAPER_MODELS

LABELS = {STOCK: "stock Vosk", FIRST: "first choice", ORACLE: "n-best oracle"} | {
    name: f"Model {number}" for number, name in enumerate(PAPER_MODELS, 1)
}
RECOGNIZERS = {STOCK: "stock Vosk", WHISPER: "Whisper with no prompt", GIVEN: "the given lists"}
KIND_LABELS = {ALL: "all", ANSWER: "answers", REPEAT: "repeats", NEW: "new requests"}
_PRINTED = ("wer", "ser")


@dataclass(frozen=True)
class Table:
    title: str
    header: list[str]
    rows: list[list[str]]


def label(system: str) -> str:
    return LABELS.get(system, system)


def percent(share: float | None, digits: int = 1) -> str:
    return "" if share is None else f"{100 * share:.{digits}f}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def sample_size(figures: Metrics) -> str:
    return f"{counted(figures['turns'], 'turn')} in {counted(figures['dialogues'], 'dialogue')}"


def _with_interval(estimate: Mapping[str, Any]) -> str:
    if estimate["value"] is None or estimate["low"] is None:
        return percent(estimate["value"])
    return f"{percent(estimate['value'])} ({percent(estimate['low'])} to {percent(estimate['high'])})"


def _cells(estimates: Metrics, kinds: Sequence[str]) -> list[str]:
    return [_with_interval(estimates[kind]) for kind in kinds]


def _as_printed(figures: Metrics) -> list[str]:
    return [percent(figures.get(kind), 2) for kind in _PRINTED]


def _rates(figures: Metrics, setting: str) -> Table:
    rows = [
        [
            label(name),
            _with_interval(own["wer"]),
            *(percent(own[kind]["value"]) for kind in ("morpheme_wer", "written_cer")),
            *_cells(own, ("cer", "ser")),
            *_as_printed(PAPER.get(name, {})),
        ]
        for name, own in figures["systems"].items()
        if name not in ABLATIONS
    ]
    return Table(
        f"Table II. Error rates (%), {setting}: {sample_size(figures)}",
        ["system", "WER", "morpheme WER", "written CER", "CER", "SER", "paper WER", "paper SER"],
        rows,
    )


def _reductions(figures: Metrics, setting: str) -> Table:
    rows = [
        [label(name), *_cells(own["err"], ERROR_RATES), *_as_printed(PAPER.get(name, {}).get("err", {}))]
        for name, own in figures["systems"].items()
        if name not in (STOCK, FIRST, *ABLATIONS)
    ]
    return Table(
        f"Table III. Error reduction (ERR, %) against the first choice, {setting}: {sample_size(figures)}",
        ["system", "WER", "morpheme WER", "CER", "SER", "paper WER", "paper SER"],
        rows,
    )


def paper_tables(metrics: Metrics) -> Iterator[Table]:
    for engine, figures in metrics["paper_conditions"].items():
        setting = f"in the paper's conditions, with {RECOGNIZERS[engine]}"
        yield from (_rates(figures, setting), _reductions(figures, setting))


def _share_row(level: str, kind: str, figures: Metrics) -> list[str]:
    without, within = figures["systems"][CONTEXT_FREE], figures["systems"][DISCOURSE]
    cells = [KIND_LABELS[kind], level if level == CLEAN else f"{level} dB"]
    cells += [str(figures["turns"]), str(figures["dialogues"])]
    for rate in ("cer", "ser"):
        before, after = percent(without[rate]["value"]), percent(within[rate]["value"])
        cells += [before and f"{before} → {after}", _with_interval(within["err"][rate])]
    return cells


def context_table(metrics: Metrics) -> Table:
    return Table(
        "Context's own share (%): context-free → discourse",
        ["kind of turn", "noise", "turns", "dialogues", "CER", "cut in CER", "SER", "cut in SER"],
        [
            _share_row(level, kind, figures)
            for level, kinds in metrics["context_share"].items()
            for kind, figures in kinds.items()
        ],
    )


def _changes(metrics: Metrics) -> Table:
    return Table(
        f"Semantic forms fixed and broken, and the ranker without each group of features: {sample_size(metrics)}",
        ["system", "CER", "SER", "fixed", "broken"],
        [
            [label(name), *_cells(own, ("cer", "ser")), str(own["fixed"]), str(own["broken"])]
            for name, own in metrics["systems"].items()
            if name not in (STOCK, FIRST, ORACLE)
        ],
    )


def _understanding(metrics: Metrics) -> Table:
    shares = _cells(metrics["systems"][DISCOURSE], ("act", "concept", "entity_f1"))
    return Table(
        f"Understanding and confidence with the discourse ranker (%): {sample_size(metrics)}",
        ["speech act", "concept", "entity F1", "ok", "wrong among ok", "calibration error"],
        [[*shares, *map(percent, metrics["calibration"].values())]],
    )


def own_tables(metrics: Metrics) -> Iterator[Table]:
    setting = f"Damhwa with engine {metrics['engine']}"
    yield from (_rates(metrics, setting), _reductions(metrics, setting))
    if metrics["calibration"]:
        yield from (_changes(metrics), _understanding(metrics))


def tables(metrics: Metrics) -> list[Table]:
    return [*paper_tables(metrics), *own_tables(metrics), context_table(metrics)]
