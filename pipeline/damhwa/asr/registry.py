"""Every recognizer that `--engine` can name. A new one needs its own module, and an entry in ENGINES."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from damhwa.asr import Biasing, Recognizer

AUTO, VOSK, STOCK_VOSK, WHISPER = "auto", "vosk", "vosk-stock", "whisper"
CASCADE = (VOSK, WHISPER)
"""What `auto` runs: a fast engine, and then a careful one where that may be wrong."""
GENERAL_ENGINES = (STOCK_VOSK, WHISPER)
"""Those whose own texts owe nothing to the domain."""


@dataclass(frozen=True)
class Setup:
    """What a recognizer may be built from."""

    language_file: Path
    states: Sequence[str]
    names: Mapping[str, Sequence[str]]
    domain_prompt: str
    is_own_subject: Callable[[str], bool]
    whisper: str
    threads: int


@dataclass(frozen=True)
class ScoreScale:
    """How to read an engine's log scores. Its hypotheses must also carry a `mean_score`."""

    sharpness: float
    """How much of a difference counts, when a list's scores are read as probabilities."""
    unlisted_gap: float
    sureness: Callable[[float], float]
    """From the best hypothesis's mean score to between 0 and 1."""


@dataclass(frozen=True)
class Engine:
    loader: str
    """`module:function`, from a Setup to a Recognizer. It is imported when it is first needed."""
    takes: tuple[str, ...] = ()
    """The fields of Biasing that it reads."""
    scale: ScoreScale | None = None
    """Without one, its lists are ranked like those that a user brings."""
    fetcher: str | None = None
    """`module:function`, from the Whisper's name to nothing: has its files at hand, before workers need them."""

    def load(self, setup: Setup) -> Recognizer:
        return _function(self.loader)(setup)

    def fetch(self, whisper: str) -> None:
        if self.fetcher:
            _function(self.fetcher)(whisper)

    def own_part(self, biasing: Biasing) -> Biasing:
        return Biasing(**{name: getattr(biasing, name) for name in self.takes})


def _function(name: str) -> Callable:
    module, _, function = name.partition(":")
    return getattr(import_module(module), function)


def _vosk_sureness(score_a_second: float) -> float:
    return (1 + math.tanh((score_a_second - 70) / 10)) / 2


ENGINES = {
    VOSK: Engine(
        "damhwa.asr.vosk.engine:tuned",
        takes=("state", "word_times"),
        scale=ScoreScale(0.5, 10.0, _vosk_sureness),
        fetcher="damhwa.asr.vosk.engine:fetch",
    ),
    STOCK_VOSK: Engine("damhwa.asr.vosk.engine:stock", fetcher="damhwa.asr.vosk.engine:fetch"),
    WHISPER: Engine(
        "damhwa.asr.whisper.engine:load",
        takes=("prompt", "words", "rivals"),
        scale=ScoreScale(1.0, 8.0, lambda score_a_token: math.exp(4 * min(0, score_a_token))),
        fetcher="damhwa.asr.whisper.folder:whisper_folder",
    ),
}
