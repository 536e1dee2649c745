"""The recognizers behind `--engine`, and the encoder, each loaded when it is first needed."""

import logging
import threading

from damhwa.asr import Biasing, Recognizer
from damhwa.asr.registry import AUTO, CASCADE, ENGINES, Setup
from damhwa.core.turns import Hypothesis
from damhwa.inference.clips import Clip
from damhwa.inference.model import LANGUAGE_FILE, Model
from damhwa.runtime.errors import ModelError
from damhwa.slu.encoder.running import TextEncoder
from damhwa.slu.names import Names

log = logging.getLogger(__name__)

ENCODER = "the encoder"


def _do_without(name: str, error: ModelError, missing: dict[str, str]) -> None:
    if name not in missing:
        missing[name] = str(error)
        log.warning("Going on without %s: %s", name if name == ENCODER else name.capitalize(), error)
    if set(CASCADE) <= missing.keys():
        raise ModelError(f"neither {' nor '.join(map(str.capitalize, CASCADE))} can be loaded; run `damhwa doctor`")


def fetch_models(engine: str, whisper: str) -> dict[str, str]:
    """Have the engine's models at hand. Returns why `auto` must do without one, if it must."""
    missing: dict[str, str] = {}
    for name in CASCADE if engine == AUTO else [engine]:
        try:
            ENGINES[name].fetch(whisper)
        except ModelError as error:
            if engine != AUTO:
                raise
            _do_without(name, error, missing)
    return missing


class Engines:
    def __init__(self, model: Model, names: Names, threads: int, whisper: str) -> None:
        self.threads, self._model = threads, model
        self._encoder: TextEncoder | None = None
        self._setup = Setup(
            language_file=model.folder / LANGUAGE_FILE,
            states=model.settings.states,
            names=names.words,
            domain_prompt=model.settings.whisper_prompt,
            is_own_subject=model.is_own_subject,
            whisper=whisper,
            threads=threads,
        )
        self._loading = threading.Lock()
        self._loaded: dict[str, Recognizer] = {}
        self.missing: dict[str, str] = {}
        """Why each engine that could not be loaded could not."""

    def get(self, name: str) -> Recognizer:
        if name in self.missing:
            raise ModelError(self.missing[name])
        with self._loading:
            if name not in self._loaded:
                self._loaded[name] = ENGINES[name].load(self._setup)
            return self._loaded[name]

    def has(self, name: str) -> bool:
        """For `auto`: an engine that cannot be had is reported once, and the other does its work."""
        try:
            self.get(name)
        except ModelError as error:
            _do_without(name, error, self.missing)
        return name not in self.missing

    def encoder(self) -> TextEncoder | None:
        """If it cannot be had, that is reported once, and the SVMs do its work."""
        with self._loading:
            if self._encoder is None and self._model.has_encoder and ENCODER not in self.missing:
                try:
                    self._encoder = TextEncoder(self._model.heads())
                except ModelError as error:
                    _do_without(ENCODER, error, self.missing)
            return self._encoder

    def is_loaded(self, name: str) -> bool:
        return name in self._loaded

    def unload(self, name: str) -> None:
        self._loaded.pop(name, None)

    def recognize(self, name: str, clip: Clip, biasing: Biasing) -> list[Hypothesis]:
        if clip.speech is None:
            return []
        biasing = ENGINES[name].own_part(biasing)
        if (key := (name, biasing)) not in clip.lists:
            clip.lists[key] = self.get(name).recognize(clip.speech, biasing)
        return clip.lists[key]
