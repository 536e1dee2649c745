"""Checked clips, cached by all that decides their sound."""

import io
from pathlib import Path

import numpy as np
import soundfile

from damhwa.audio import RATE, Samples
from damhwa.audio.reading import read
from damhwa.korean.text import letters
from damhwa.runtime.errors import InputError, VoiceError
from damhwa.runtime.storage import cache_folder, digest, replacing
from damhwa.tts import Voice

_QUIETEST_PEAK = 0.005
_SECONDS_A_SYLLABLE = (0.04, 1.0)  # outside these, the voice skipped the text or ran away


def read_clip(path: Path) -> Samples:
    try:
        return read(path)
    except InputError as error:
        raise VoiceError(f"the voice's output {error}") from error


def check(samples: Samples, text: str) -> None:
    """Voices fail without saying so: with empty files, silence, or a part of the text."""
    if not len(samples) or not np.isfinite(samples).all() or np.abs(samples).max() < _QUIETEST_PEAK:
        raise VoiceError(f"the voice made only silence for {text!r}")
    seconds, syllables = len(samples) / RATE, len(letters(text))
    if not _SECONDS_A_SYLLABLE[0] * syllables <= seconds <= _SECONDS_A_SYLLABLE[1] * syllables + 3:
        raise VoiceError(f"the voice made {seconds:.1f} s of sound for the {syllables} syllables of {text!r}")


def encode_clip(samples: Samples, file_format: str) -> bytes:
    encoded = io.BytesIO()
    soundfile.write(
        encoded, samples / max(1, np.abs(samples).max(initial=0) / 0.98), RATE, "PCM_16", format=file_format
    )
    return encoded.getvalue()


def write_clip(path: Path, samples: Samples) -> None:
    with replacing(path) as draft:
        draft.write_bytes(encode_clip(samples, path.suffix[1:]))


def clip_name(voice: Voice, text: str, speaker: str, rate: float) -> str:
    return f"{digest(voice.name, voice.recipe(text, speaker, rate))}.flac"


def _is_whole(path: Path) -> bool:
    try:
        with soundfile.SoundFile(path) as sound:
            return bool(0 < len(sound.read(dtype="int16")) == sound.frames)
    except soundfile.LibsndfileError:
        return False


def cached_clip(voice: Voice, text: str, speaker: str, rate: float = 1.0) -> Path:
    """The clip's file in the cache, spoken now if it is missing or damaged."""
    name = clip_name(voice, text, speaker, rate)
    path = cache_folder("clips") / name[:2] / name
    if not _is_whole(path):
        samples = voice.speak(text, speaker, rate)
        check(samples, text)
        write_clip(path, samples)
    return path
