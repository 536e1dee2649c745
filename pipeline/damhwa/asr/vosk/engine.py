"""The two Vosk recognizers."""

import json
import logging
import re
import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from damhwa.asr import GENERAL, N_BEST, Biasing, distinct
from damhwa.asr.registry import STOCK_VOSK, VOSK, Setup
from damhwa.asr.vosk.class_lm import ClassLM
from damhwa.asr.vosk.folder import add_word_boundaries, build_folder, copy_stock
from damhwa.asr.vosk.tokens import to_text, whole_words
from damhwa.audio import RATE, Samples
from damhwa.audio.speech import audible_span
from damhwa.core.turns import Hypothesis, Word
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
    recognizer.SetWords(True)
    return recognizer


def _decode(recognizer: Any, samples: Samples) -> Iterator[Hypothesis]:
    """Texts in the graph's own tokens."""
    sound = samples * (_LEVEL * 32767) + np.resize(_DITHER, len(samples))
    recognizer.AcceptWaveform(sound.astype("<i2").tobytes())
    for rank, found in enumerate(json.loads(recognizer.FinalResult()).get("alternatives", [])):
        tokens = found.get("result", []) if rank == 0 else []
        pieces = tuple(Word(token["word"], token["start"], token["end"]) for token in tokens)
        yield Hypothesis(found["text"], round(found["confidence"], 3), pieces=pieces)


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
        self._models: dict[tuple[str, bool], Any] = {}

    def _build(self, state: str, folder: Path) -> None:
        log.info("Compiling Vosk's %s graph%s", state, " with your names" if self._names else "; this happens once")
        with np.load(self._language_file) as arrays:
            build_folder(self._stock, ClassLM.from_arrays(arrays), state, self._names or {}, folder)

    def _compiled(self, state: str, *, is_timed: bool) -> Any:
        with tempfile.TemporaryDirectory() as scratch:
            if self._names:  # personal words stay out of the cache
                (folder := Path(scratch, "built")).mkdir()
                self._build(state, folder)
            else:
                name = digest(file_digest(self._language_file), state, _GRAPH_LAYOUT)
                folder = built_once(cache_folder("graphs") / name, partial(self._build, state))
            if is_timed:
                add_word_boundaries(self._stock, folder, Path(scratch, "timed"))
            return _load(Path(scratch, "timed") if is_timed else folder)

    def _heard(self, samples: Samples, state: str, *, is_timed: bool = False) -> Iterator[Hypothesis]:
        key = state if state in self._states else GENERAL, is_timed
        with self._loading:
            if key not in self._models:
                self._models[key] = self._compiled(key[0], is_timed=is_timed)
        # A new recognizer knows nothing of earlier clips, and with a static graph it costs next to nothing.
        return _decode(_recognizer(self._models[key]), samples)

    def _timed(self, best: Hypothesis, samples: Samples, state: str, start: float) -> Hypothesis:
        """The same search again, in which the first tokens have the times of whole words."""
        times = next(self._heard(samples, state, is_timed=True), best).pieces
        words = zip(whole_words(best.text), times, strict=False)
        return replace(best, pieces=tuple(replace(timed, text=text).later_by(start) for text, timed in words))

    def recognize(self, samples: Samples, biasing: Biasing) -> list[Hypothesis]:
        span = audible_span(samples, *_SILENT_FRAMES)
        audible = samples[span]
        found = [replace(heard, pieces=()) for heard in self._heard(audible, biasing.state)]
        if biasing.word_times and found:
            found[0] = self._timed(found[0], audible, biasing.state, span.start / RATE)
        seconds, unheard = len(samples) / RATE, _SILENCE_SCORE * (len(samples) - len(audible)) / RATE

        def as_text(heard: Hypothesis) -> Hypothesis:
            mean_score = round(((heard.score or 0) + unheard) / seconds, 3)
            return replace(heard, text=to_text(heard.text), engine=VOSK, extra={"mean_score": mean_score})

        return distinct(map(as_text, found))


class StockVosk:
    """The baseline: the publisher's graph and beams, with one recognizer reused as its documentation advises."""

    def __init__(self) -> None:
        copy = built_once(cache_folder("graphs") / f"stock-{_GRAPH_LAYOUT}", partial(copy_stock, vosk_folder()))
        self._model, self._decoding = _load(copy), threading.Lock()
        self.start_afresh()

    def start_afresh(self) -> None:
        """A reused recognizer's lists depend a little on what it heard before."""
        self._recognizer = _recognizer(self._model)

    def recognize(self, samples: Samples, biasing: Biasing) -> list[Hypothesis]:
        with self._decoding:
            found = list(_decode(self._recognizer, samples))
        return distinct(replace(heard, text=_written(heard.text), engine=STOCK_VOSK) for heard in found)


def _written(tokens: str) -> str:
    """The stock graph gives loose morphemes, and numbers such as [3] and (백)."""
    return write_digits(kiwi().space(re.sub(r"<\w+>|[\[\]()]", "", tokens).strip(), reset_whitespace=True))


def tuned(setup: Setup) -> TunedVosk:
    return TunedVosk(setup.language_file, setup.states, setup.names)


def stock(_: Setup) -> StockVosk:
    return StockVosk()


def fetch(_: str) -> None:
    vosk_folder()
