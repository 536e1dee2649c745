"""Kokoro, which has no Korean voice, reading Korean as IPA with an accent."""

import json
import os
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
import soxr

from damhwa.audio import RATE, Samples
from damhwa.korean.pronunciation import to_ipa
from damhwa.runtime.downloads import KOKORO, hub_file
from damhwa.runtime.errors import ModelError, VoiceError
from damhwa.runtime.numerics import onnx_session

_WEIGHTS = "onnx/model_quantized.onnx"
_RATE = 24_000
_MOST_SYMBOLS = 509
# The average of a Hindi and a Japanese style is far easier to understand than either.
_TRAINING = (
    "hf_alpha+jf_gongitsune",
    "hf_beta+jf_alpha",
    "hm_psi+jm_kumo",
    "hf_alpha+jf_tebukuro",
    "hm_omega+jf_alpha",
)
_HELD_OUT = ("hf_beta+jf_tebukuro", "hm_psi+jf_gongitsune")


@cache
def _style(name: str) -> np.ndarray:
    folder = os.environ.get("DAMHWA_KOKORO_STYLES")
    try:
        path = Path(folder).expanduser() / f"{name}.bin" if folder else hub_file(KOKORO, f"voices/{name}.bin")
        return np.fromfile(path, np.float32).reshape(-1, 256)
    except (ModelError, OSError, ValueError) as error:
        raise VoiceError(f"no Kokoro style {name}: {error}. DAMHWA_KOKORO_STYLES names a folder of styles") from error


def kokoro_at_hand() -> Path:
    """The weights' file, if Kokoro can speak without a download."""
    if os.environ.get("DAMHWA_KOKORO_STYLES"):
        _style("hf_alpha")
    else:
        hub_file(KOKORO, "voices/hf_alpha.bin", fetch=False)
    return hub_file(KOKORO, _WEIGHTS, fetch=False)


class KokoroVoice:
    name = "kokoro"

    def __init__(self, threads: int = 1) -> None:
        self._threads = threads
        _style("hf_alpha")  # fails now, and not at the first clip, if the styles cannot be had

    @cached_property
    def _symbols(self) -> dict[str, int]:
        return dict(json.loads(hub_file(KOKORO, "tokenizer.json").read_bytes())["model"]["vocab"])

    @cached_property
    def _session(self) -> Any:
        return onnx_session(hub_file(KOKORO, _WEIGHTS), self._threads)

    def speakers(self, held_out: bool) -> Sequence[str]:
        return _HELD_OUT if held_out else _TRAINING

    def recipe(self, text: str, speaker: str, rate: float) -> object:
        return _WEIGHTS, to_ipa(text), speaker, rate

    def speak(self, text: str, speaker: str, rate: float) -> Samples:
        ids = [self._symbols[symbol] for symbol in to_ipa(text) if symbol in self._symbols]
        if len(ids) > _MOST_SYMBOLS:
            raise VoiceError("too long for Kokoro, which reads about 150 syllables at a time")
        style = np.mean([_style(name)[len(ids)] for name in speaker.split("+")], axis=0)
        inputs = {"input_ids": np.array([[0, *ids, 0]]), "style": style[None], "speed": np.array([rate], np.float32)}
        return np.asarray(soxr.resample(self._session.run(None, inputs)[0][0], _RATE, RATE), np.float32)
