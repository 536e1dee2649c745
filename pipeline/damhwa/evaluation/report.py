"""The evaluation as one HTML file that needs nothing beside it."""

import base64
import io
import logging
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from importlib.resources import files
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from damhwa.audio import RATE
from damhwa.audio.reading import read
from damhwa.audio.speech import WHOLE_SECONDS
from damhwa.dialogue import Entity, Turn
from damhwa.errors import InputError
from damhwa.evaluation import charts
from damhwa.evaluation.charts import Chart, line_chart
from damhwa.evaluation.metrics import Metrics
from damhwa.evaluation.tables import LABELS, Table, percent, tables
from damhwa.evaluation.trials import FIRST, ORACLE, STOCK, Attempt, Trial
from damhwa.korean.text import compose, letters, spoken
from damhwa.model import Settings
from damhwa.rerank.candidates import BOTH, OTHER, VOSK, WHISPER, lists_by_family
from damhwa.rerank.features import DISCOURSE_GROUPS, GROUPS
from damhwa.rerank.paper import TERMS
from damhwa.rerank.ranker import DISCOURSE
from damhwa.storage import replacing

log = logging.getLogger(__name__)

_MOST_EXAMPLES, _MOST_CONFUSIONS = 20, 10
_COMPARED = (FIRST, DISCOURSE)
_RATE_NAMES = {"ser": "semantic error rate", "cer": "character error rate"}
_BREAKDOWNS = {"by_voice": "voice", "by_act": "speech act", "by_entity_type": "entity type"}
_NOTHING = "∅"
_FOLDERS = re.compile(r"(?<![^:\s])(?:[A-Za-z]:|~)?[/\\](?:.*[/\\])?")


class Piece(NamedTuple):
    """A part of a text or of a form. An empty, wrong one stands where letters were left out."""

    text: str
    is_wrong: bool


@dataclass(frozen=True)
class Version:
    """One system's text and form for a turn."""

    system: str
    text: list[Piece]
    form: list[Piece]


@dataclass(frozen=True)
class Example:
    reference: Turn
    prompt: str
    audio: str | None
    """A data URL."""
    versions: list[Version]


@dataclass(frozen=True)
class Changes:
    verb: str
    count: int
    examples: list[Example]


def _said(reference: Turn) -> str:
    return reference.spoken or reference.text or ""


def _without_folders(name: str) -> str:
    """Reports get passed on, and a row's id or a command voice's speaker may be a file's whole path."""
    return _FOLDERS.sub("", name)


def _verdict(metrics: Metrics, kind: str) -> str:
    """What the discourse ranker did to one error rate, and whether the interval bears that out."""
    systems, name = metrics["systems"], _RATE_NAMES[kind]
    before, after = (systems[system][kind]["value"] for system in _COMPARED)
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
        for system in (STOCK, "model4", "context-free")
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
            for system in _COMPARED
        }
        drawn.append(line_chart(name, "signal-to-noise ratio", labels, series))
    return [chart for chart in drawn if chart]


def _misheard_words(said: str, heard: str) -> Iterator[tuple[str, str]]:
    """Each run of wrong words with the words that were said. Spacing alone is no confusion."""
    right, written = spoken(said).split(), spoken(heard).split()
    for _, start, end, own_start, own_end in SequenceMatcher(None, right, written, autojunk=False).get_opcodes():
        wanted, got = " ".join(right[start:end]), " ".join(written[own_start:own_end])
        if letters(wanted) != letters(got):
            yield wanted, got


def _commonest(title: str, pairs: Iterable[tuple[str | None, str | None]]) -> Table:
    counts = Counter((wanted or _NOTHING, got or _NOTHING) for wanted, got in pairs if wanted != got)
    ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0]))[:_MOST_CONFUSIONS]
    return Table(title, ["reference", "result", "times"], [[*pair, str(count)] for pair, count in ranked])


def confusions(trials: Sequence[Trial]) -> list[Table]:
    """The discourse ranker's commonest mistakes, of each kind that it made."""
    pairs = [(trial.reference, trial.systems[DISCOURSE]) for trial in trials]
    tagged = [(reference, result) for reference, result in pairs if reference.form]
    misheard = (words for reference, result in pairs for words in _misheard_words(_said(reference), result.text))
    found = [
        _commonest("Speech acts", ((reference.speech_act, result.speech_act) for reference, result in tagged)),
        _commonest("Concepts", ((reference.concept, result.concept) for reference, result in tagged)),
        _commonest("Words", misheard),
    ]
    return [table for table in found if table.rows]


def _pool_kind(trial: Trial) -> str | None:
    """Which weights ranked this turn; none did if nothing was heard."""
    if not (result := trial.systems[DISCOURSE]).text:
        return None
    if not trial.reference.audio and trial.reference.hypotheses:
        lists = lists_by_family(trial.reference.hypotheses)
        return BOTH if len(lists) == 2 else next(iter(lists))
    return result.engine if result.engine in (VOSK, WHISPER, BOTH) else OTHER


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


def _spellings(text: str) -> Iterator[tuple[str, range]]:
    """Each part of a written text with its place in `letters(text)`: 15 has two letters there, a space none."""
    for change, start, end, first, last in SequenceMatcher(None, text, letters(text), autojunk=False).get_opcodes():
        if change == "equal":
            yield from ((character, range(at, at + 1)) for at, character in enumerate(text[start:end], first))
        else:
            for part in re.findall(r"\w+|\W+", text[start:end]):
                yield part, range(first, last) if part[0].isalnum() else range(0)


def marked(text: str, said: str) -> list[Piece]:
    """`text` as written, with the letters marked that the error rate counts: 3시 for 세 시 is right."""
    edits = Levenshtein.editops(letters(text), letters(said))
    wrong = {edit.src_pos for edit in edits if edit.tag != "insert"}
    gaps = {edit.src_pos for edit in edits if edit.tag == "insert"}
    pieces = []
    for part, places in _spellings(compose(text)):
        if places and places.start in gaps:
            pieces.append(Piece("", True))
        pieces.append(Piece(part, bool(wrong.intersection(places) or gaps.intersection(places[1:]))))
    if len(letters(text)) in gaps:
        pieces.append(Piece("", True))
    runs = groupby(pieces, key=lambda piece: piece.is_wrong)
    return [Piece("".join(piece.text for piece in run), is_wrong) for is_wrong, run in runs]


def _form(result: Attempt, reference: Turn) -> list[Piece]:
    entities, wanted = [Entity(kind, text) for kind, text in result.entities], reference.form
    tags = ((result.speech_act, reference.speech_act), (result.concept, reference.concept))
    pieces = [Piece(tag, bool(wanted and tag != right)) for tag, right in tags if tag]
    pieces += [Piece(f"{e.type}: {e.text}", bool(wanted and e.key not in wanted.key[2])) for e in entities]
    types = {entity.type for entity in entities}
    return pieces + [Piece(f"no {kind}", True) for kind in sorted(wanted.entity_types - types if wanted else ())]


def _audio_url(turn: Turn) -> str | None:
    """MP3, since every browser plays it, and Ogg's random stream number would change the file at each run."""
    import soundfile

    if not turn.audio:
        return None
    start, encoded = turn.start or 0, io.BytesIO()
    try:
        samples = read(turn.audio, start, min(turn.end or math.inf, start + WHOLE_SECONDS))
    except InputError as error:
        log.warning("The report goes without the audio of row %s: %s", turn.id, error)
        return None
    if not len(samples):
        return None
    # A system's own libsndfile may be built without MP3.
    encoding, media_type = ("MP3", "mpeg") if "MP3" in soundfile.available_formats() else ("FLAC", "flac")
    soundfile.write(encoded, samples.clip(-1, 1), RATE, format=encoding)
    return f"data:audio/{media_type};base64,{base64.b64encode(encoded.getvalue()).decode()}"


def _example(trial: Trial) -> Example:
    reference = trial.reference
    versions = [
        Version(system, marked(trial.systems[system].text, _said(reference)), _form(trial.systems[system], reference))
        for system in _COMPARED
    ]
    return Example(reference, trial.prompt, _audio_url(reference), versions)


def _changes(trials: Sequence[Trial], kind: str) -> Iterator[Changes]:
    """The turns whose form, or without tags whose text, became right or stopped being right."""

    def is_right(result: Attempt) -> bool:
        return not (result.errors.wrong_forms if kind == "ser" else result.errors.letter_errors)

    for verb, better, worse in (("fixed", DISCOURSE, FIRST), ("broke", FIRST, DISCOURSE)):
        own = [trial for trial in trials if is_right(trial.systems[better]) and not is_right(trial.systems[worse])]
        # Evenly spread, so that the examples are not all from the first dialogues and voices.
        shown = min(len(own), _MOST_EXAMPLES)
        yield Changes(verb, len(own), [_example(own[at * len(own) // shown]) for at in range(shown)])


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
    template = environment.from_string(files("damhwa.evaluation").joinpath("report.html").read_text("utf-8"))
    kind = "cer" if metrics["systems"][DISCOURSE]["ser"]["value"] is None else "ser"
    page = template.render(
        metrics=metrics,
        domain=settings.domain,
        kind=kind,
        rate_names=_RATE_NAMES,
        compared=_COMPARED,
        frame=charts,
        summary=_summary(metrics, kind),
        tables=tables(metrics),
        depth_charts=_depth_charts(metrics),
        noise_charts=_noise_charts(metrics),
        breakdowns={title: metrics[key] for key, title in _BREAKDOWNS.items() if metrics[key]},
        corpus=_corpus_table(metrics["corpus"]) if metrics.get("corpus") else None,
        confusions=confusions(trials),
        weights=weight_tables(trials, settings),
        changes=list(_changes(trials, kind)),
    )
    with replacing(path) as draft:
        # JSON can hold half a surrogate pair, which UTF-8 cannot.
        draft.write_text(page, "utf-8", errors="replace", newline="\n")
