"""The steps of a corpus run, one at a time."""

import logging
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option, Typer

from damhwa.cli import options

if TYPE_CHECKING:
    from damhwa.core.turns import Turn

log = logging.getLogger(__name__)

corpus_app = Typer(help="Generate, speak, decode, import and export corpora.", no_args_is_help=True)
CorpusFile = Annotated[Path, Argument(help="A turn file.")]


def check_corpus_output(output: Path, *inputs: Path) -> None:
    from damhwa.formats.turn_files import check_output

    check_output(output, inputs, options.CORPUS_FORMATS)


def write_corpus(output: Path, turns: Iterable["Turn"]) -> None:
    from damhwa.formats.turn_files import write_turns

    counts = Counter[str]()

    def counted(turn: "Turn") -> "Turn":
        if turn.speaker == "user":
            counts["user turns"] += 1
            counts.update(unintelligible=turn.is_marked("unintelligible"), failed=turn.status == "error")
        return turn

    write_turns(output, map(counted, turns))
    log.info(
        "Wrote %s: %s",
        output,
        ", ".join(f"{count:d} {what}" for what, count in counts.items() if count) or "no user turns",
    )
    raise Exit(1 if counts["failed"] else 0)


@corpus_app.command()
def generate(
    output: options.CorpusOutput,
    domain: options.DomainFolder = None,
    train: options.TrainPairs = None,
    test: options.TestPairs = None,
    seed: options.Seed = 0,
) -> None:
    """Write tagged dialogues from a domain."""
    from damhwa.corpus import generation
    from damhwa.corpus.domain import load_domain

    check_corpus_output(output)
    write_corpus(output, generation.generate(load_domain(domain), seed=seed, **options.given(train=train, test=test)))


@corpus_app.command()
def speak(
    file: CorpusFile,
    output: options.CorpusOutput,
    voice: options.Voices = None,
    voice_command: options.VoiceCommand = None,
    speaker: options.Speakers = None,
    rate: options.Rates = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
) -> None:
    """Speak the user turns. The clips go in a folder named audio, beside the output."""
    from damhwa.corpus import speaking
    from damhwa.formats.turn_files import read_corpora
    from damhwa.runtime.workers import Workers

    check_corpus_output(output, file)
    turns, voices = read_corpora(file), options.read_voices(voice, voice_command, speaker)
    write_corpus(
        output,
        speaking.speak(
            turns, voices, output.parent / "audio", Workers(jobs, scheduler), seed=seed, **options.given(rates=rate)
        ),
    )


@corpus_app.command()
def decode(
    file: CorpusFile,
    output: options.CorpusOutput,
    domain: options.DomainFolder = None,
    text: options.TextPairs = None,
    whisper: options.WhisperName = None,
    whisper_turns: options.WhisperTurns = None,
    condition: options.Conditions = None,
    noise: options.NoiseFolder = None,
    rooms: options.RoomFolder = None,
    paper: Annotated[bool, Option("--paper", help="Add stock Vosk's lists, to train the paper's models on.")] = False,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
) -> None:
    """Add n-best lists to the spoken turns, from graphs that have not seen their sentences."""
    from damhwa.corpus.domain import load_domain
    from damhwa.formats.turn_files import read_corpora
    from damhwa.recipes.training.decoding import Decoding
    from damhwa.runtime.workers import Workers

    check_corpus_output(output, file)
    sizes = options.given(text_pairs=text, whisper_turns=whisper_turns, whisper=whisper, with_stock=paper)
    work = output.with_name(output.name + ".work")
    decoding = Decoding(load_domain(domain), work, options.read_acoustics(condition, noise, rooms), seed=seed, **sizes)
    write_corpus(output, decoding.run(read_corpora(file), Workers(jobs, scheduler)))
