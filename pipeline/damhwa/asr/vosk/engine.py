"""The two Vosk recognizers."""

import json
import logging
import re
import tempfile
import threading
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from damhwa.asr import GENERAL, N_BEST, Biasing, distinct
from damhwa.asr.registry import STOCK_VOSK, VOSK, Setup
from damhwa.asr.vosk.class_lm import ClassLM
from damhwa.asr.vosk.folder import build_folder, copy_stock
from damhwa.asr.vosk.tokens import to_text
from damhwa.audio import RATE, Samples
from damhwa.audio.speech import audible_part
from damhwa.core.turns import Hypothesis
from damhwa.korean.digits import write_digits
from damhwa.korean.morphemes import kiwi
from damhwa.runtime.downloads import vosk_folder
from damhwa.runtime.errors import ModelError
from damhwa.runtime.storage import ascii_path, built_once, cache_folder, digest, file_digest

log = logging.getLogger(__name__)

_GRAPH_LAYOUT = 3
"""Raised whenever the same language model would compile or decode differently."""
_ALTERNATIVES = 2 * N_BEST  # many differ only in their spacing
_LEVEL = 0.5
_DITHER = np.random.default_rng(0).standard_normal(RATE, np.float32)  # digital silence has no logarithm
_SILENT_FRAMES = 6, 3  # before and after the speech; more only costs time
_SILENCE_SCORE = 120  # for each second, so that a mean score is the same whether or not there was silence to cut


def _load(folder: Path) -> Any:
    import vosk

    vosk.SetLogLevel(-2)
    try:
        with ascii_path(folder) as name:
            return vosk.Model(name)
    except Exception as error:  # Vosk raises a bare Exception
        raise ModelError(f"Vosk cannot load the model in {folder}") from error


def _recognizer(model: Any) -> Any:
    import vosk

    recognizer = vosk.KaldiRecognizer(model, RATE)
    recognizer.SetMaxAlternatives(_ALTERNATIVES)
    return recognizer


def _decode(recognizer: Any, samples: Samples) -> list[tuple[str, float]]:
    sound = samples * (_LEVEL * 32767) + np.resize(_DITHER, len(samples))
    recognizer.AcceptWaveform(sound.astype("<i2").tobytes())
    alternatives = json.loads(recognizer.FinalResult()).get("alternatives", [])
    return [(alternative["text"], round(alternative["confidence"], 3)) for alternative in alternatives]


class TunedVosk:
    """Vosk with graphs compiled from a model's language file, each when it is first needed."""

    def __init__(
        self,
        language_file: Path,
        states: Sequence[str],
        names: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        self._stock, self._language_file, self._states, self._names = vosk_folder(), language_file, states, names
        self._loading = threading.Lock()
        self._models: dict[str, Any] = {}

    def _build(self, state: str, folder: Path) -> None:
        log.info("Compiling Vosk's %s graph%s", state, " with your names" if self._names else "; this happens once")
        with np.load(self._language_file) as arrays:
            build_folder(self._stock, ClassLM.from_arrays(arrays), state, self._names or {}, folder)

    def _compiled(self, state: str) -> Any:
        if self._names:
            # Personal words stay out of the cache.
            with tempfile.TemporaryDirectory() as scratch:
                self._build(state, Path(scratch))
                return _load(Path(scratch))
        name = digest(file_digest(self._language_file), state, _GRAPH_LAYOUT)
        return _load(built_once(cache_folder("graphs") / name, partial(self._build, state)))

    def _model(self, state: str) -> Any:
        state = state if state in self._states else GENERAL
        with self._loading:
            if state not in self._models:
                self._models[state] = self._compiled(state)
            return self._models[state]

    def recognize(self, samples: Samples, biasing: Biasing) -> list[Hypothesis]:
        audible = audible_part(samples, *_SILENT_FRAMES)
        # A new recognizer knows nothing of earlier clips, and with a static graph it costs next to nothing.
        found = _decode(_recognizer(self._model(biasing.state)), audible)
        seconds, unheard = len(samples) / RATE, _SILENCE_SCORE * (len(samples) - len(audible)) / RATE
        return distinct(
            Hypothesis(to_text(tokens), score, VOSK, {"mean_score": round((score + unheard) / seconds, 3)})
            for tokens, score in found
        )


class StockVosk:
    """The baseline: the publisher's graph and beams, with one recognizer reused as its documentation advises."""

    def __init__(self) -> None:
        copy = built_once(cache_folder("graphs") / f"stock-{_GRAPH_LAYOUT}", partial(copy_stock, vosk_folder()))
        self._recognizer, self._decoding = _recognizer(_load(copy)), threading.Lock()

    def recognize(self, samples: Samples, biasing: Biasing) -> list[Hypothesis]:
        with self._decoding:
            found = _decode(self._recognizer, samples)
        return distinct(Hypothesis(_written(tokens), score, STOCK_VOSK) for tokens, score in found)


def _written(tokens: str) -> str:
    """The stock graph gives loose morphemes, and numbers such as [3] and (백)."""
    return write_digits(kiwi().space(re.sub(r"<\w+>|[\[\]()]", "", tokens).strip(), reset_whitespace=True))


def tuned(setup: Setup) -> TunedVosk:
    return TunedVosk(setup.language_file, setup.states, setup.names)


def stock(_: Setup) -> StockVosk:
    return StockVosk()


def fetch(_: str) -> None:
    vosk_folder()
