"""The recognizers behind `--engine`, each loaded when it is first needed."""

import logging
import threading
from dataclasses import dataclass, field
from functools import cached_property

from damhwa.asr import Recognizer, Steering
from damhwa.asr.whisper.convert import whisper_folder
from damhwa.audio import RATE, Samples
from damhwa.audio.speech import is_narrowband, levelled, speech_in
from damhwa.dialogue import Hypothesis
from damhwa.downloads import vosk_folder
from damhwa.errors import ModelError
from damhwa.model import LANGUAGE_FILE, Model
from damhwa.names import Names

log = logging.getLogger(__name__)

ENGINES = ("auto", "vosk", "vosk-stock", "whisper")
QUICK_VOSK = "vosk-quick"
"""What `--engine vosk` runs: it is chosen for speed, where `auto` wants deep lists to pool with Whisper's."""


@dataclass
class Clip:
    """One turn's sound. It remembers its lists, so that several rerankers cost one decoding."""

    samples: Samples
    is_trimmed: bool = False
    lists: dict[tuple[str, Steering], list[Hypothesis]] = field(default_factory=dict)

    @cached_property
    def speech(self) -> Samples | None:
        found = self.samples if self.is_trimmed else speech_in(self.samples)
        return None if found is None else levelled(found)

    @property
    def seconds(self) -> float:
        return len(self.samples) / RATE

    @cached_property
    def is_narrowband(self) -> bool:
        return self.speech is not None and is_narrowband(self.speech)


def _do_without(name: str, error: ModelError, missing: dict[str, str]) -> None:
    if name not in missing:
        missing[name] = str(error)
        log.warning("Going on without %s: %s", name.capitalize(), error)
    if {"vosk", "whisper"} <= missing.keys():
        raise ModelError("neither Vosk nor Whisper can be loaded; run `damhwa doctor`")


def fetch_models(engine: str) -> dict[str, str]:
    """Have the engine's models at hand. Returns why `auto` must do without one, if it must."""
    missing: dict[str, str] = {}
    for name, fetch in (("vosk", vosk_folder), ("whisper", whisper_folder)):
        try:
            if engine == "auto" or engine.startswith(name):
                fetch()
        except ModelError as error:
            if engine != "auto":
                raise
            _do_without(name, error, missing)
    return missing


class Engines:
    def __init__(self, model: Model, names: Names, threads: int) -> None:
        self._model, self._names, self.threads = model, names, threads
        self._loading = threading.Lock()
        self._loaded: dict[str, Recognizer] = {}
        self.missing: dict[str, str] = {}
        """Why each engine that could not be loaded could not."""

    def _load(self, name: str) -> Recognizer:
        if name == "whisper":
            from damhwa.asr.whisper.engine import Whisper

            return Whisper(self._model.settings.whisper_prompt, self.threads)
        from damhwa.asr.vosk.engine import StockVosk, TunedVosk
        from damhwa.asr.vosk.folder import QUICK, THOROUGH

        if name == "vosk-stock":
            return StockVosk()
        search = QUICK if name == QUICK_VOSK else THOROUGH
        return TunedVosk(self._model.folder / LANGUAGE_FILE, self._model.settings.states, self._names.words, search)

    def get(self, name: str) -> Recognizer:
        if name in self.missing:
            raise ModelError(self.missing[name])
        with self._loading:
            if name not in self._loaded:
                self._loaded[name] = self._load(name)
            return self._loaded[name]

    def has(self, name: str) -> bool:
        """For `auto`: an engine that cannot be had is reported once, and the other does its work."""
        try:
            self.get(name)
        except ModelError as error:
            _do_without(name, error, self.missing)
        return name not in self.missing

    def unload(self, name: str) -> None:
        self._loaded.pop(name, None)

    def recognize(self, name: str, clip: Clip, steering: Steering) -> list[Hypothesis]:
        # Each engine takes only its own part of the steering.
        key = (
            name,
            Steering(prompt=steering.prompt, words=steering.words) if name == "whisper" else Steering(steering.state),
        )
        if key not in clip.lists:
            clip.lists[key] = [] if clip.speech is None else self.get(name).recognize(clip.speech, steering)
        return clip.lists[key]
