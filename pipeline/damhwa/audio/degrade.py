"""Seeded noise, rooms and telephone band."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
import soxr
from scipy.signal import butter, fftconvolve, sosfilt

from damhwa.audio import RATE, Samples
from damhwa.audio.reading import read
from damhwa.runtime.errors import InputError, UsageError

CONDITIONS = ("clean", "noise", "loud-noise", "room", "telephone")
VARIED = ("clean",) * 13 + ("noise",) * 3 + ("room",) * 3 + ("telephone",)
_DECIBELS = {"noise": (10, 30), "loud-noise": (0, 10)}
_MOST_BACKGROUND_SECONDS = 120


def add_noise(speech: Samples, noise: Samples, snr: float, random: np.random.Generator) -> Samples:
    """Mix in a stretch of `noise`, `snr` decibels below the speech."""
    stretch = np.resize(np.roll(noise, -int(random.integers(len(noise)))), len(speech))
    gain = np.sqrt(np.mean(speech**2) / (np.mean(stretch**2) + 1e-12)) * 10 ** (-snr / 20)
    return (speech + gain * stretch).astype(np.float32)


def coloured_noise(seconds: float, random: np.random.Generator) -> Samples:
    """Something between hiss and rumble, swelling and fading as real backgrounds do."""
    count = int(seconds * RATE)
    spectrum = np.fft.rfft(random.standard_normal(count))
    spectrum /= np.maximum(np.fft.rfftfreq(count, 1 / RATE), 60) ** random.uniform(0.2, 1.0)
    swell = np.interp(np.arange(count), np.linspace(0, count, 12), random.uniform(0.5, 1, 12))
    noise = np.fft.irfft(spectrum, count) * swell
    return (0.1 * noise / noise.std()).astype(np.float32)


def room_response(reverberation: float, random: np.random.Generator) -> Samples:
    """A direct sound, and a tail that falls by 60 dB in `reverberation` seconds."""
    times = np.arange(int(reverberation * RATE)) / RATE
    tail = random.standard_normal(len(times)) * 10 ** (-3 * times / reverberation) * (times > 0.004)
    tail *= random.uniform(0.3, 0.9) / np.linalg.norm(tail)
    tail[0] = 1
    return tail.astype(np.float32)


def reverberate(speech: Samples, response: Samples) -> Samples:
    wet = fftconvolve(speech, response)[: len(speech)]
    return (wet * speech.std() / (wet.std() + 1e-12)).astype(np.float32)


def telephone(speech: Samples) -> Samples:
    """As it comes back from a G.711 line: 300 to 3,400 Hz, at 8 kHz in 8-bit mu-law."""
    narrow = sosfilt(butter(4, [300, 3400], "bandpass", fs=8000, output="sos"), soxr.resample(speech, RATE, 8000))
    coded = np.round(127 * np.sign(narrow) * np.log1p(255 * np.abs(narrow).clip(max=1)) / np.log(256)) / 127
    return soxr.resample(np.sign(coded) * (256 ** np.abs(coded) - 1) / 255, 8000, RATE).astype(np.float32)


@lru_cache(maxsize=32)
def _recording(path: Path) -> Samples:
    try:
        samples = read(path, 0, _MOST_BACKGROUND_SECONDS)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    if not samples.any():
        raise InputError(f"{path}: is silent")
    return samples


@dataclass(frozen=True)
class Acoustics:
    """The conditions that a corpus is heard in. Noise and rooms are simulated unless recordings of them are given."""

    conditions: tuple[str, ...] = ("clean",)
    """Each clip gets one of these; one that is named twice is twice as common."""
    noises: tuple[Path, ...] = ()
    rooms: tuple[Path, ...] = ()

    def __post_init__(self) -> None:
        if unknown := set(self.conditions) - set(CONDITIONS):
            raise UsageError(f"there is no condition {min(unknown)!r}; choose from {', '.join(CONDITIONS)}")

    def condition(self, seed: int) -> str:
        return self.conditions[seed // 7 % len(self.conditions)]

    def noise(self, random: np.random.Generator) -> Samples:
        return _recording(self.noises[random.integers(len(self.noises))]) if self.noises else coloured_noise(8, random)

    def apply(self, speech: Samples, seed: int) -> Samples:
        """The same for the same seed."""
        random, condition = np.random.default_rng(seed), self.condition(seed)
        if condition == "clean" or not len(speech):
            return speech
        if condition in _DECIBELS:
            return add_noise(speech, self.noise(random), random.uniform(*_DECIBELS[condition]), random)
        if condition == "room":
            recorded = _recording(self.rooms[random.integers(len(self.rooms))]) if self.rooms else None
            response = (
                room_response(random.uniform(0.15, 0.5), random)
                if recorded is None
                else recorded[np.abs(recorded).argmax() :]
            )
            return reverberate(speech, response)
        return telephone(speech)
