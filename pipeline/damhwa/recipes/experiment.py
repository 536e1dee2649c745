"""The paper's whole loop in one folder, which can be stopped and started again at any point."""

import json
import logging
import platform
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from damhwa.asr.registry import STOCK_VOSK, VOSK
from damhwa.asr.whisper.folder import whisper_name
from damhwa.audio.degrade import VARIED, Acoustics
from damhwa.core.turns import Turn
from damhwa.corpus.domain import Domain
from damhwa.corpus.generation import TEST_PAIRS, TRAIN_PAIRS, generate
from damhwa.corpus.speaking import RATES, speak
from damhwa.formats.turn_files import write_turns
from damhwa.inference.config import PipelineConfig
from damhwa.inference.model import FORMAT as MODEL_FORMAT
from damhwa.inference.model import model_digest, read_settings
from damhwa.recipes.evaluation.comparison import Metrics
from damhwa.recipes.evaluation.metrics import measure
from damhwa.recipes.evaluation.report import write_report
from damhwa.recipes.evaluation.trials import Trials
from damhwa.recipes.training.decoding import WHISPER_TURNS, Decoding
from damhwa.recipes.training.encoding import EncoderPlan
from damhwa.recipes.training.fitting import Training
from damhwa.recipes.training.material import TEXT_PAIRS
from damhwa.runtime.downloads import vosk_folder
from damhwa.runtime.errors import UsageError
from damhwa.runtime.journal import Journal
from damhwa.runtime.packed import Packed
from damhwa.runtime.storage import digest, file_digest, write_json
from damhwa.runtime.workers import Workers
from damhwa.slu.understanding import FROZEN
from damhwa.tts.choice import NO_VOICE, VoiceChoice

log = logging.getLogger(__name__)

FORMAT = 1
_SETTINGS_FILE, _LOCK_FILE = "run.json", ".lock"
_VARIED = Acoustics(VARIED)
_LIBRARIES = ("damhwa", "vosk", "kiwipiepy", "scikit-learn", "python-crfsuite", "onnxruntime", "numpy")


@dataclass(frozen=True)
class Plan:
    voices: tuple[VoiceChoice, ...]
    train: int = TRAIN_PAIRS
    test: int = TEST_PAIRS
    text: int = TEXT_PAIRS
    whisper_turns: int = WHISPER_TURNS
    rates: tuple[float, ...] = RATES
    acoustics: Acoustics = _VARIED
    engine: str = VOSK
    seed: int = 0
    whisper: str | None = None
    paper: bool | None = None
    """Unset rather than false, as in the runs from before there was a choice."""


QUICK: dict[str, Any] = {"train": 120, "test": 40, "text": 12_000, "whisper_turns": 0}


def evaluate(
    turns: Sequence[Turn], trials: Trials, folder: Path, workers: Workers, corpus: Metrics | None = None
) -> Metrics:
    """Write metrics.json and report.html in `folder`."""
    results = trials.run(turns, workers, folder / "work" / "trials.jsonl")
    metrics = measure(results, trials.config.engine) | ({"corpus": corpus} if corpus else {})
    write_json(folder / "metrics.json", metrics)
    write_report(
        folder / "report.html",
        metrics,
        Packed(trial for own in results for trial in own),
        read_settings(trials.config.model),
    )
    return metrics


def _changed_settings(record: Path, settings: dict[str, object]) -> list[str]:
    try:
        earlier = json.loads(record.read_bytes())
        names = settings | earlier["settings"]
    except (ValueError, KeyError, TypeError):
        raise UsageError(f"{record} is not a Damhwa run's; name a new or empty folder") from None
    if (found := earlier.get("format")) != FORMAT:
        raise UsageError(f"{record.parent} has run format {found}; this release reads format {FORMAT}")
    return sorted(name for name in names if earlier["settings"].get(name) != settings.get(name))


@contextmanager
def claimed(folder: Path, settings: dict[str, object], *, redo: bool) -> Iterator[None]:
    """Hold the folder for one run: never beside another, over other files, or silently with other settings."""
    record, settings = folder / _SETTINGS_FILE, json.loads(json.dumps(settings, default=str))
    if folder.is_file() or (not record.exists() and any(not path.name.startswith(".") for path in folder.glob("*"))):
        raise UsageError(f"{folder} holds other files than a run's; name a new or empty folder")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / _LOCK_FILE).acquire(timeout=0)
    except Timeout:
        raise UsageError(f"another run is working in {folder}") from None
    with lock:
        if record.exists() and (changed := _changed_settings(record, settings)) and not redo:
            raise UsageError(
                f"{folder} was run with other settings ({', '.join(changed)}); "
                "name a new folder, or add --redo to replace its results"
            )
        # Results never outlive what they were made from.
        for name in ("metrics.json", "report.html"):
            (folder / name).unlink(missing_ok=True)
        versions = {"python": platform.python_version()} | {name: version(name) for name in _LIBRARIES}
        write_json(record, {"format": FORMAT, "settings": settings, "versions": versions})
        yield


def _corpus_figures(turns: Sequence[Turn]) -> Metrics:
    """Counts of user turns by split and voice."""
    figures: dict[str, Counter[str]] = {}
    for turn in turns:
        if turn.speaker == "user":
            voice = turn.voice or "text only"
            counts = figures.setdefault(f"{turn.split} {voice}", Counter())
            counts.update(
                turns=1, unintelligible=int(turn.is_marked("unintelligible")), failed=int(turn.status == "error")
            )
    return {name: dict(counts) for name, counts in sorted(figures.items())}


def run_experiment(domain: Domain, plan: Plan, folder: Path, workers: Workers, *, redo: bool = False) -> Metrics:
    """Each step is cached by its inputs: after a change to the domain, only what it touches is done again."""
    if not plan.test or plan.voices[0].name == NO_VOICE:
        raise UsageError("an experiment needs test turns, and a first voice that speaks them")
    vosk_folder()  # before hours of speaking, not after
    with claimed(folder, {"domain": domain.tags.name} | asdict(plan), redo=redo):
        log.info("Generating %d training and %d test pairs", plan.train, plan.test)
        turns: Sequence[Turn] = Packed(generate(domain, plan.train, plan.test, plan.seed))
        turns = Packed(speak(turns, plan.voices, folder / "audio", workers, plan.rates, plan.seed))
        decoding = Decoding(
            domain,
            folder / "work",
            plan.acoustics,
            plan.text,
            plan.whisper_turns,
            plan.seed,
            plan.whisper,
            bool(plan.paper),
        )
        turns = Packed(decoding.run(turns, workers))
        write_turns(folder / "corpus.jsonl", turns)

        encoder = EncoderPlan("none" if plan.engine in (VOSK, STOCK_VOSK) else FROZEN)  # those never ask it
        model, trained = folder / "model", Journal(folder / "work" / "models.jsonl")
        key = digest(
            version("damhwa"),
            MODEL_FORMAT,
            domain.digest,
            domain.tags.whisper_prompt,
            plan.text,
            plan.seed,
            encoder,
            whisper_name(plan.whisper),
            file_digest(folder / "corpus.jsonl"),
        )
        if key not in trained or not (model / "model.json").exists() or trained[key] != model_digest(model):
            log.info("Training")
            Training(domain, turns, plan.text, plan.seed, whisper=plan.whisper, encoder=encoder).run(model, workers)
            trained[key] = model_digest(model)
        config = PipelineConfig(model.absolute(), plan.engine, whisper=plan.whisper)
        trials = Trials(config, with_noise=True, with_paper=bool(plan.paper))
        return evaluate(turns, trials, folder, workers, _corpus_figures(turns))
