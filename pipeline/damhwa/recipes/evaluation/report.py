"""The evaluation as one HTML file that needs nothing beside it."""

import re
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

from damhwa.inference.model import Settings
from damhwa.recipes.evaluation import charts
from damhwa.recipes.evaluation.charts import Chart, line_chart
from damhwa.recipes.evaluation.metrics import Metrics
from damhwa.recipes.evaluation.mistakes import changes, confusions
from damhwa.recipes.evaluation.tables import LABELS, Table, percent, tables
from damhwa.recipes.evaluation.trials import COMPARED, ORACLE, STOCK, Trial
from damhwa.rerank.candidates import OTHER, POOL_KINDS, kind_of, lists_by_family
from damhwa.rerank.features import DISCOURSE_GROUPS, GROUPS
from damhwa.rerank.paper import TERMS
from damhwa.rerank.registry import CONTEXT_FREE, DISCOURSE, MODEL4
from damhwa.runtime.storage import replacing

_RATE_NAMES = {"ser": "semantic error rate", "cer": "character error rate"}
_BREAKDOWNS = {"by_voice": "voice", "by_act": "speech act", "by_entity_type": "entity type"}
_FOLDERS = re.compile(r"(?<![^:\s])(?:[A-Za-z]:|~)?[/\\](?:.*[/\\])?")


def _without_folders(name: str) -> str:
    """Reports get passed on, and a row's id or a command voice's speaker may be a file's whole path."""
    return _FOLDERS.sub("", name)


def _verdict(metrics: Metrics, kind: str) -> str:
    """What the discourse ranker did to one error rate, and whether the interval bears that out."""
    systems, name = metrics["systems"], _RATE_NAMES[kind]
    before, after = (systems[system][kind]["value"] for system in COMPARED)
    if before is None or after is None:
        return f"There is nothing to measure the {name} on."
    if before == after:
        return f"The discourse ranker leaves the {name} at {percent(before)}%."
    verb, noun, sign = ("lowers", "reduction", 1) if after < before else ("raises", "rise", -1)
    change = f"The discourse ranker {verb} the {name} from {percent(before)}% to {percent(after)}%"
    cut = systems[DISCOURSE]["err"][kind]
    if cut["value"] is None:
        return f"{change}."
    change += f", a relative {noun} of {percent(abs(cut['value']))}%"
    if metrics["dialogues"] == 1 or cut["low"] is None:
        return f"{change}."
    low, high = sorted(sign * cut[end] or 0 for end in ("low", "high"))  # never -0.0
    doubt = " The interval includes zero, so this may be chance." if low <= 0 <= high else ""
    return f"{change} (95% interval {percent(low)} to {percent(high)}).{doubt}"


def _summary(metrics: Metrics, kind: str) -> list[str]:
    sentences, name = [_verdict(metrics, kind)], _RATE_NAMES[kind]
    others = [
        f"{percent(share)}% for {LABELS.get(system, f'the {system} ranker')}"
        for system in (STOCK, MODEL4, CONTEXT_FREE)
        if system in metrics["systems"] and (share := metrics["systems"][system][kind]["value"]) is not None
    ]
    if others:
        sentences.append(f"On the same turns, the {name} is {', '.join(others)}.")
    if metrics["dialogues"] == 1:
        sentences.append("One dialogue is too few for intervals: those in the tables show no real spread.")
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
            for system in COMPARED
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
    model4 = [[term, f"{weight:+.3f}"] for term, weight in zip(TERMS, settings.model4, strict=True)]
    return [table for table in found if table.rows] + [Table("Model 4", ["log term", "weight"], model4)]


def _corpus_table(corpus: Metrics) -> Table:
    columns = ("turns", "unintelligible", "failed")
    rows = [
        [_without_folders(name), *(str(counts.get(column, 0)) for column in columns)] for name, counts in corpus.items()
    ]
    return Table("User turns of the corpus", ["split and voice", *columns], rows)


def write_report(path: Path, metrics: Metrics, trials: Sequence[Trial], settings: Settings) -> None:
    import jinja2

    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {
        "percent": percent,
        "label": lambda system: LABELS.get(system, system),
        "without_folders": _without_folders,
    }
    template = environment.from_string(files("damhwa.recipes.evaluation").joinpath("report.html").read_text("utf-8"))
    kind = "cer" if metrics["systems"][DISCOURSE]["ser"]["value"] is None else "ser"
    page = template.render(
        metrics=metrics,
        domain=settings.domain,
        kind=kind,
        rate_names=_RATE_NAMES,
        compared=COMPARED,
        frame=charts,
        summary=_summary(metrics, kind),
        tables=tables(metrics),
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
