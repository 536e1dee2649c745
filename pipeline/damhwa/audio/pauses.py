"""Where sound starts and stops within speech, finer than the voice detector can tell."""

import numpy as np

from damhwa.audio import RATE, Samples

FRAMES_A_SECOND = 50
_FRAME = RATE // FRAMES_A_SECOND
# In decibels: a frame is audible within the first of the loudest, and above a noise floor by the second.
_RANGE, _ABOVE_NOISE, _LEAST_RANGE = 32, 6, 12
_SHORTEST_PAUSE = 5  # frames; a stop consonant's closure is shorter


def is_audible(samples: Samples) -> np.ndarray:
    """By frame. At least one is."""
    frames = np.pad(samples, (0, _FRAME - len(samples) % _FRAME)).reshape(-1, _FRAME)
    decibels = 10 * np.log10(frames.var(axis=1) + 1e-10)
    noise, loud = np.quantile(decibels, [0.05, 0.95])
    return np.asarray(decibels > max(loud - _RANGE, min(noise + _ABOVE_NOISE, loud - _LEAST_RANGE)))


def runs_of_sound(samples: Samples) -> tuple[np.ndarray, np.ndarray]:
    """The starts and the ends of the stretches between pauses, in seconds."""
    audible = np.flatnonzero(is_audible(samples))
    is_before_pause = np.diff(audible) >= _SHORTEST_PAUSE
    starts, ends = audible[np.r_[True, is_before_pause]], audible[np.r_[is_before_pause, True]] + 1
    return starts / FRAMES_A_SECOND, np.minimum(ends / FRAMES_A_SECOND, len(samples) / RATE)
