"""The evaluation as one HTML file that needs nothing beside it."""

import re
from collections.abc import Sequence
from pathlib import Path

from damhwa.inference.model import Settings
from damhwa.recipes.evaluation import charts
from damhwa.recipes.evaluation.charts import Chart, line_chart
from damhwa.recipes.evaluation.comparison import Metrics
from damhwa.recipes.evaluation.contest import FIRST, IN_NOISE, STOCK, Trial
from damhwa.recipes.evaluation.metrics import ALL, CLEAN, COMPARED
from damhwa.recipes.evaluation.mistakes import changes, confusions
from damhwa.recipes.evaluation.paper_conditions import ORACLE
from damhwa.recipes.evaluation.tables import (
    LABELS,
    RECOGNIZERS,
    Table,
    context_table,
    counted,
    label,
    own_tables,
    paper_tables,
    percent,
)
from damhwa.rerank.candidates import OTHER, POOL_KINDS, kind_of, lists_by_family
from damhwa.rerank.features import DISCOURSE_GROUPS, GROUPS
from damhwa.rerank.paper import TERMS, Window
from damhwa.rerank.registry import CONTEXT_FREE, DISCOURSE, MODEL4
from damhwa.runtime.storage import replacing

_RATE_NAMES = {"ser": "semantic error rate", "cer": "character error rate"}
_BREAKDOWNS = {"by_voice": "voice", "by_act": "speech act", "by_entity_type": "entity type"}
_FOLDERS = re.compile(r"(?<![^:\s])(?:[A-Za-z]:|~)?[/\\](?:.*[/\\])?")


def _without_folders(name: str) -> str:
    """Reports get passed on, and a row's id or a command voice's speaker may be a file's whole path."""
    return _FOLDERS.sub("", name)


def _interval(cut: Metrics, sign: int, dialogues: int) -> str:
    sample = counted(dialogues, "dialogue")
    if cut["low"] is None:
        return f" ({sample}; too few {'dialogues' if dialogues == 1 else 'errors'} for an interval)."
    low, high = sorted(sign * cut[end] or 0 for end in ("low", "high"))  # never -0.0
    doubt = " The interval includes zero, so this may be chance." if cut["value"] and low <= 0 <= high else ""
    return f" (95% interval {percent(low)} to {percent(high)}, over {sample}).{doubt}"


def _verdict(subject: str, figures: Metrics, compared: Sequence[str], kind: str) -> str:
    """What the second system did to one of the first's error rates, and whether the interval bears that out."""
    systems, name = figures["systems"], _RATE_NAMES[kind]
    before, after = (systems[system][kind]["value"] for system in compared)
    if before is None or after is None:
        return f"There is nothing to measure the {name} on."
    verb, noun, sign = ("lowers", "reduction", 1) if after <= before else ("raises", "rise", -1)
    change = f"{verb} the {name} from {percent(before)}% to {percent(after)}%"
    if before == after:
        change = f"leaves the {name} at {percent(before)}%"
    cut = systems[compared[1]]["err"][kind]
    if cut["value"] is not None:
        change += f", a relative {noun} of {percent(abs(cut['value']))}%"
    return f"{subject} {change}{_interval(cut, sign, figures['dialogues'])}"


def _paper_verdicts(metrics: Metrics, kind: str) -> list[str]:
    return [
        _verdict(f"With {RECOGNIZERS[engine]}, Model 4", figures, (FIRST, MODEL4), kind)
        for engine, figures in metrics["paper_conditions"].items()
    ]


def _summary(metrics: Metrics, kind: str) -> list[str]:
    sentences, name = [_verdict("The discourse ranker", metrics, COMPARED, kind)], _RATE_NAMES[kind]
    others = [
        f"{percent(share)}% for {LABELS.get(system, f'the {system} ranker')}"
        for system in (STOCK, MODEL4, CONTEXT_FREE)
        if system in metrics["systems"] and (share := metrics["systems"][system][kind]["value"]) is not None
    ]
    if others:
        sentences.append(f"On the same turns, the {name} is {', '.join(others)}.")
    if metrics["systems"][DISCOURSE][kind]["value"] is not None:
        share = metrics["context_share"][CLEAN][ALL]
        sentences.append(_verdict("Against the context-free ranker, discourse", share, (CONTEXT_FREE, DISCOURSE), kind))
    return sentences


def _depth_charts(metrics: Metrics) -> list[Chart]:
    depths, drawn = metrics["oracle_by_depth"], []
    labels = [str(depth) for depth in range(1, len(depths) + 1)]
    for kind, name in _RATE_NAMES.items():
        series = {
            ORACLE: [rates[kind] for rates in depths],
            DISCOURSE: [metrics["systems"][DISCOURSE][kind]["value"]] * len(depths),
        }
        drawn.append(line_chart(name, "hypotheses kept", labels, series))
    return [chart for chart in drawn if chart]


def _noise_charts(metrics: Metrics) -> list[Chart]:
    if not (noisy := metrics["by_noise"]):
        return []
    levels, drawn = sorted(noisy, key=float, reverse=True), []
    labels = ["clean", *(f"{level} dB" for level in levels)]
    for kind, name in _RATE_NAMES.items():
        series = {
            system: [metrics["systems"][system][kind]["value"], *(noisy[level][system][kind] for level in levels)]
            for system in IN_NOISE
        }
        drawn.append(line_chart(name, "signal-to-noise ratio", labels, series))
    return [chart for chart in drawn if chart]


def _pool_kind(trial: Trial) -> str | None:
    """Which weights ranked this turn; none did if nothing was heard."""
    if not (result := trial.systems[DISCOURSE]).text:
        return None
    if not trial.reference.audio and trial.reference.hypotheses:
        return kind_of(lists_by_family(trial.reference.hypotheses))
    return result.engine if result.engine in POOL_KINDS else OTHER


def _window(window: Window) -> str:
    return f"{window.depth} within {window.margin:g}"


def _model4_table(settings: Settings) -> Table:
    rankers = settings.paper.values()
    rows = [[term, *(f"{ranker.weights[at]:+.3f}" for ranker in rankers)] for at, term in enumerate(TERMS)]
    rows.append(["after a question", *(_window(ranker.after_a_question) for ranker in rankers)])
    rows.append(["otherwise", *(_window(ranker.otherwise) for ranker in rankers)])
    return Table("Model 4", ["log term", *settings.paper], rows)


def weight_tables(trials: Sequence[Trial], settings: Settings) -> list[Table]:
    """A table for each feature group, with a column for each kind of pool that the trials met."""
    used = set(map(_pool_kind, trials))
    pools = {kind: pool.rankers[DISCOURSE] for kind, pool in sorted(settings.pools.items()) if kind in used}
    found = []
    for group, features in GROUPS.items():
        weights = {feature: [own.get(feature, 0) for own in pools.values()] for feature in features}
        rows = [[feature, *(f"{weight:+.3f}" for weight in own)] for feature, own in weights.items() if any(own)]
        title = f"{group.capitalize()}{' (discourse)' if group in DISCOURSE_GROUPS else ''}"
        found.append(Table(title, ["feature", *pools], rows))
    return [table for table in found if table.rows] + [_model4_table(settings)]


def _corpus_table(corpus: Metrics) -> Table:
    columns = ("turns", "unintelligible", "failed")
    rows = [
        [_without_folders(name), *(str(counts.get(column, 0)) for column in columns)] for name, counts in corpus.items()
    ]
    return Table("User turns of the corpus", ["split and voice", *columns], rows)


def write_report(path: Path, metrics: Metrics, trials: Sequence[Trial], settings: Settings) -> None:
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("damhwa.recipes.evaluation", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "percent": percent,
        "label": label,
        "counted": counted,
        "without_folders": _without_folders,
    }
    template = environment.get_template("report.html")
    kind = "cer" if metrics["systems"][DISCOURSE]["ser"]["value"] is None else "ser"
    page = template.render(
        metrics=metrics,
        domain=settings.domain,
        kind=kind,
        rate_names=_RATE_NAMES,
        compared=COMPARED,
        frame=charts,
        summary=_summary(metrics, kind),
        paper_verdicts=_paper_verdicts(metrics, kind),
        paper_tables=list(paper_tables(metrics)),
        tables=list(own_tables(metrics)),
        context_table=context_table(metrics),
        depth_charts=_depth_charts(metrics),
        noise_charts=_noise_charts(metrics),
        breakdowns={title: metrics[key] for key, title in _BREAKDOWNS.items() if metrics[key]},
        corpus=_corpus_table(metrics["corpus"]) if metrics.get("corpus") else None,
        confusions=confusions(trials),
        weights=weight_tables(trials, settings),
        changes=list(changes(trials, kind)),
    )
    with replacing(path) as draft:
        # JSON can hold half a surrogate pair, which UTF-8 cannot.
        draft.write_text(page, "utf-8", errors="replace", newline="\n")
