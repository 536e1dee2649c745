"""Options that several commands share."""

import json
import re
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import BadParameter, Option

from damhwa.asr.registry import AUTO, ENGINES
from damhwa.rerank.registry import RERANKERS
from damhwa.runtime.errors import UsageError

if TYPE_CHECKING:
    from damhwa.audio.degrade import Acoustics
    from damhwa.tts.choice import VoiceChoice


def _one_of(names: tuple[str, ...], meaning: str) -> Any:
    def checked(name: str) -> str:
        if name not in names:
            raise BadParameter(f"{name!r} is not one of {', '.join(names)}")
        return name

    return Option(metavar=f"[{'|'.join(names)}]", callback=checked, help=meaning)


EngineName = Annotated[str, _one_of((AUTO, *ENGINES), "The recognizer; auto asks Whisper when Vosk may be wrong.")]
WhisperName = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="turbo, small, a Hugging Face name or a folder; by default the one that trained the model, or turbo.",
    ),
]
RerankerName = Annotated[str, _one_of(RERANKERS, "How the hypothesis is chosen.")]
EncoderName = Annotated[
    str, _one_of(("frozen", "tuned", "none"), "The pretrained encoder: as it is, fine-tuned with PyTorch, or left out.")
]
Paper = Annotated[
    bool, Option("--paper", help="Begin with the paper's own conditions: general recognizers and its plain SLU.")
]
Prompt = Annotated[str | None, Option(help="The system's words just before.")]
Now = Annotated[str | None, Option(metavar="ISO", help="When it was said; by default, now.")]
NamesFile = Annotated[
    Path | None,
    Option("--names", exists=True, dir_okay=False, help="Your people, places and events: text, CSV or vCard."),
]
ModelFolder = Annotated[
    Path | None,
    Option("--model", exists=True, file_okay=False, help="A trained model or a run; by default the built-in one."),
]
Output = Annotated[
    Path | None, Option("--output", "-o", help="Write results to a .jsonl, .csv, .txt, .srt or .vtt file.")
]
CorpusOutput = Annotated[Path, Option("--output", "--out", "-o", help="The turn file to write: .jsonl or .csv.")]
Json = Annotated[bool, Option("--json", help="Write only JSON to standard output.")]
Jobs = Annotated[int | None, Option(min=1, help="Worker processes; by default as many as cores and memory allow.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Run the tasks on this Dask scheduler.")]
DomainFolder = Annotated[
    Path | None, Option("--domain", help="A domain folder, or a built-in domain's name; by default schedule.")
]
Seed = Annotated[int, Option(min=0, help="The same seed gives the same corpus.")]
TrainPairs = Annotated[int | None, Option("--train", min=0, help="User turns to train on.  [default: 6353]")]
TestPairs = Annotated[int | None, Option("--test", min=0, help="User turns to test on.  [default: 600]")]
TextPairs = Annotated[int | None, Option("--text", min=0, help="More user turns, as text only.  [default: 60000]")]
WhisperTurns = Annotated[int | None, Option(min=0, help="Training turns for Whisper to decode too.  [default: 1200]")]
Voices = Annotated[
    list[str] | None,
    Option(
        "--voice",
        metavar="NAME[:SHARE]",
        help="kokoro, pyttsx3 or command; by default the clearest here. Repeat it to mix; none is silent.",
    ),
]
VoiceCommand = Annotated[
    str | None, Option(metavar="JSON", help='The command voice: ["tts", "--text", "{text}", "--out", "{output}"].')
]
Speakers = Annotated[
    list[str] | None, Option("--speaker", help="A value for the command's {speaker}; the last speaks the test split.")
]
Rates = Annotated[
    list[float] | None,
    Option("--rate", min=0.5, max=2, help="A speaking rate; repeat it to mix.  [default: 0.9 to 1.1]"),
]
Conditions = Annotated[
    list[str] | None,
    Option("--condition", help="clean, noise, loud-noise, room or telephone; repeat it to mix.  [default: a mix]"),
]
NoiseFolder = Annotated[
    Path | None,
    Option("--noise", exists=True, file_okay=False, help="Recorded noises to use instead of simulated ones."),
]
RoomFolder = Annotated[
    Path | None,
    Option("--rooms", exists=True, file_okay=False, help="Room responses to use instead of simulated ones."),
]

CORPUS_FORMATS = (".jsonl", ".csv")


def printable(text: str) -> str:
    """Users' text, with nothing in it that a terminal would act on."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text)


def given(**values: object) -> dict[str, Any]:
    """The options that were set, so that the library's defaults hold for the rest."""
    return {
        name: tuple(value) if isinstance(value, list) else value for name, value in values.items() if value is not None
    }


def read_now(text: str | None) -> datetime | None:
    from damhwa.formats.moments import moment

    try:
        return None if text is None else moment(text)
    except ValueError as error:
        raise UsageError(f"--now {error}") from None


def read_voices(names: list[str] | None, command: str | None, speakers: list[str] | None) -> tuple["VoiceChoice", ...]:
    from damhwa.tts.choice import VoiceChoice, default_voice

    try:
        arguments = json.loads(command or "[]")
    except ValueError:
        arguments = None
    if not isinstance(arguments, list) or not all(isinstance(argument, str) for argument in arguments):
        raise UsageError("""--voice-command should be a JSON list, such as '["say", "-o", "{output}"]'""")
    choices = []
    for name in names or (["command"] if arguments else []):
        if not (match := re.fullmatch(r"(kokoro|pyttsx3|command|none)(?::([1-9]\d*))?", name)):
            raise UsageError(
                f"there is no voice {name!r}; choose kokoro, pyttsx3, command or none, with an optional :SHARE"
            )
        choices.append(VoiceChoice(match[1], tuple(arguments), tuple(speakers or ()), int(match[2] or 1)))
    return tuple(choices) or (default_voice(),)


def read_acoustics(conditions: list[str] | None, noise: Path | None, rooms: Path | None) -> "Acoustics":
    from damhwa.audio.degrade import VARIED, Acoustics
    from damhwa.formats.inputs import audio_files

    recordings = [tuple(audio_files(folder.absolute())) if folder else () for folder in (noise, rooms)]
    for folder, files in zip((noise, rooms), recordings, strict=True):
        if folder and not files:
            raise UsageError(f"{folder} holds no recordings")
    return Acoustics(tuple(conditions or VARIED), *recordings)
