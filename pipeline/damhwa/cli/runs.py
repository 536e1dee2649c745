"""experiment, train and evaluate."""

import json
import logging
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from damhwa.asr.registry import AUTO, VOSK
from damhwa.cli import options
from damhwa.runtime.errors import UsageError

if TYPE_CHECKING:
    from damhwa.recipes.evaluation.comparison import Metrics

log = logging.getLogger(__name__)


def _print_metrics(metrics: "Metrics", as_json: bool) -> None:
    from damhwa.cli.display import print_table
    from damhwa.recipes.evaluation.tables import tables

    if as_json:
        print(json.dumps(metrics, ensure_ascii=False))
        return
    for table in tables(metrics):
        print_table(table.title, table.header, table.rows)


def experiment(
    out: Annotated[
        Path, Option("--out", "--output", "-o", help="The run's folder. The same command goes on after a stop.")
    ],
    domain: options.DomainFolder = None,
    voice: options.Voices = None,
    quick: Annotated[bool, Option("--quick", help="A small run, in a few minutes.")] = False,
    paper: options.Paper = False,
    engine: options.EngineName = VOSK,
    whisper: options.WhisperName = None,
    train: options.TrainPairs = None,
    test: options.TestPairs = None,
    text: options.TextPairs = None,
    whisper_turns: options.WhisperTurns = None,
    voice_command: options.VoiceCommand = None,
    speaker: options.Speakers = None,
    rate: options.Rates = None,
    condition: options.Conditions = None,
    noise: options.NoiseFolder = None,
    rooms: options.RoomFolder = None,
    seed: options.Seed = 0,
    redo: Annotated[bool, Option("--redo", help="Replace the results of a run that had other settings.")] = False,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """Generate, speak, decode, train and evaluate: the paper's whole loop."""
    from damhwa.corpus.domain import load_domain
    from damhwa.recipes.experiment import QUICK, Plan, run_experiment
    from damhwa.runtime.workers import Workers

    sizes = (QUICK if quick else {}) | options.given(
        train=train, test=test, text=text, whisper_turns=whisper_turns, rates=rate
    )
    loaded, acoustics = load_domain(domain), options.read_acoustics(condition, noise, rooms)
    plan = Plan(
        options.read_voices(voice, voice_command, speaker),
        acoustics=acoustics,
        engine=engine,
        seed=seed,
        whisper=whisper,
        paper=paper or None,
        **sizes,
    )
    _print_metrics(run_experiment(loaded, plan, out, Workers(jobs, scheduler), redo=redo), as_json)
    log.info("The model, corpus, metrics.json and report.html are in %s", out)


def train(
    out: Annotated[Path, Option("--out", "--output", "-o", help="The model folder to write.")],
    corpora: Annotated[
        list[Path] | None, Argument(metavar="[CORPUS]...", help="Turn files: generated, imported or recorded.")
    ] = None,
    domain: options.DomainFolder = None,
    text: options.TextPairs = None,
    whisper: options.WhisperName = None,
    whisper_turns: options.WhisperTurns = None,
    everything: Annotated[
        bool, Option("--everything", help="Learn the test split's text too: for a model to use, not to measure.")
    ] = False,
    encoder: options.EncoderName = "frozen",
    epochs: Annotated[int | None, Option(min=1, help="For --encoder tuned.  [default: 10]")] = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
) -> None:
    """Train a model from a domain and any corpora. Recordings without hypotheses are decoded first."""
    from damhwa.corpus.domain import load_domain
    from damhwa.formats.turn_files import read_corpora
    from damhwa.recipes.training.encoding import EncoderPlan
    from damhwa.recipes.training.fitting import Training
    from damhwa.runtime.workers import Workers

    training = Training(
        load_domain(domain),
        read_corpora(*corpora or ()),
        seed=seed,
        everything=everything,
        whisper=whisper,
        encoder=EncoderPlan(encoder, **options.given(epochs=epochs)),
        **options.given(text_pairs=text),
    )
    training.run(out, Workers(jobs), **options.given(whisper_turns=whisper_turns))
    log.info("Wrote the model to %s; use it with --model", out)


def evaluate(
    file: Annotated[Path, Argument(help="A tagged turn file with audio or hypotheses; its test split, if it has one.")],
    out: Annotated[
        Path | None, Option("--out", "--output", "-o", help="A folder for metrics.json and report.html.")
    ] = None,
    engine: options.EngineName = AUTO,
    whisper: options.WhisperName = None,
    model: options.ModelFolder = None,
    names: options.NamesFile = None,
    stock: Annotated[bool, Option(help="Add stock Vosk, the slow baseline.")] = True,
    noise: Annotated[bool, Option(help="Hear each turn again at four levels of noise.")] = False,
    paper: options.Paper = False,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """Compare the rerankers on tagged turns, beside the paper's figures."""
    from damhwa.formats.turn_files import read_corpora
    from damhwa.inference.config import PipelineConfig
    from damhwa.recipes import experiment as run
    from damhwa.recipes.evaluation.trials import Trials
    from damhwa.runtime.workers import Workers

    if out and (out / "run.json").exists():
        raise UsageError(f"{out} holds an experiment's results; name another folder")
    trials = Trials(
        PipelineConfig(model and model.absolute(), engine, names=names and names.absolute(), whisper=whisper),
        stock,
        noise,
        paper,
    )
    with tempfile.TemporaryDirectory() as scratch:
        _print_metrics(
            run.evaluate(read_corpora(file), trials, out or Path(scratch), Workers(jobs, scheduler)), as_json
        )
    if out:
        log.info("Wrote metrics.json and report.html in %s", out)
