"""The figures as tables of plain text cells, for the terminal and the report."""

from dataclasses import dataclass
from typing import Any

from damhwa.recipes.evaluation.metrics import Metrics
from damhwa.recipes.evaluation.trials import FIRST, ORACLE, STOCK
from damhwa.rerank.ranker import ABLATIONS
from damhwa.rerank.registry import DISCOURSE, PAPER_MODELS

LABELS = {STOCK: "stock Vosk", FIRST: "first choice", ORACLE: "n-best oracle"} | {
    name: f"Model {number}" for number, name in enumerate(PAPER_MODELS, 1)
}


@dataclass(frozen=True)
class Table:
    title: str
    header: list[str]
    rows: list[list[str]]


def percent(share: float | None, digits: int = 1) -> str:
    return "" if share is None else f"{100 * share:.{digits}f}"


def _with_interval(estimate: dict[str, Any]) -> str:
    if estimate["value"] is None or estimate["low"] is None:
        return percent(estimate["value"])
    return f"{percent(estimate['value'])} ({percent(estimate['low'])} to {percent(estimate['high'])})"


def tables(metrics: Metrics) -> list[Table]:
    systems, paper = metrics["systems"], metrics["paper"]
    main = [name for name in systems if name not in ABLATIONS]
    rates = Table(
        f"Table II. Error rates (%) on {metrics['turns']} turns, engine {metrics['engine']}",
        ["system", "WER", "morpheme WER", "written CER", "CER", "SER", "paper WER", "paper SER"],
        [
            [
                LABELS.get(name, name),
                *(percent(systems[name][kind]["value"]) for kind in ("wer", "morpheme_wer", "written_cer")),
                *(_with_interval(systems[name][kind]) for kind in ("cer", "ser")),
                *(percent(paper.get(name, {}).get(kind), 2) for kind in ("wer", "ser")),
            ]
            for name in main
        ],
    )
    cuts = {
        LABELS.get(name, name): (systems[name]["err"], paper.get(name, {}).get("err", {}))
        for name in main
        if name not in (STOCK, FIRST)
    }
    cuts["discourse against context-free"] = metrics["discourse_against_context_free"], {}
    reductions = Table(
        "Table III. Error reduction (ERR, %) against the first choice, with 95% intervals",
        ["system", "WER", "morpheme WER", "CER", "SER", "paper WER", "paper SER"],
        [
            [label, *map(_with_interval, ours.values()), *(percent(printed.get(kind), 2) for kind in ("wer", "ser"))]
            for label, (ours, printed) in cuts.items()
        ],
    )
    changes = Table(
        "Semantic forms fixed and broken, and the ranker without each group of features",
        ["system", "CER", "SER", "fixed", "broken"],
        [
            [
                LABELS.get(name, name),
                *(percent(own[kind]["value"]) for kind in ("cer", "ser")),
                str(own["fixed"]),
                str(own["broken"]),
            ]
            for name, own in systems.items()
            if name not in (STOCK, FIRST, ORACLE)
        ],
    )
    if not (calibration := metrics["calibration"]):
        return [rates, reductions]
    understanding = Table(
        "Understanding and confidence with the discourse ranker (%)",
        ["speech act", "concept", "entity F1", "ok", "wrong among ok", "calibration error"],
        [
            [
                *(percent(systems[DISCOURSE][kind]["value"]) for kind in ("act", "concept", "entity_f1")),
                *map(percent, calibration.values()),
            ]
        ],
    )
    return [rates, reductions, changes, understanding]
