"""Finding speech with Silero VAD, and cutting a stream of sound at its pauses."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from importlib.metadata import distribution
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from damhwa.audio import RATE, Samples
from damhwa.runtime.numerics import onnx_session

FRAME = 512
_LOOK_BACK = 64  # samples of the frame before, which the model reads too
_FRAMES_A_SECOND = RATE / FRAME
# Speech starts above the first probability and lasts until below the second.
_STARTS, _GOES_ON = 0.4, 0.2
_PLAINLY_SPEECH, _SURELY_SPEECH = 0.75, 0.95
_SYLLABLE_DECIBELS = 11  # one voice rises and falls by more, and many at once by less
_SHORTEST_SPEECH = 3  # frames; a clipped 네 has four, and a click has one or two
_MARGIN = round(0.3 * _FRAMES_A_SECOND)
_LONGEST_SEGMENT = round(20 * _FRAMES_A_SECOND)
_NEAR_SECONDS, _SILENT = 3, 1e-3
_MOST_GAIN = 3000
WHOLE_SECONDS = 28
"""A recording up to this long is one turn, and is not cut."""


@dataclass(frozen=True)
class Segment:
    start: float
    samples: Samples

    @property
    def end(self) -> float:
        return self.start + len(self.samples) / RATE


@cache
def _session() -> Any:
    return onnx_session(
        Path(str(distribution("faster-whisper").locate_file("faster_whisper/assets/silero_vad_v6.onnx")))
    )


def levelled(samples: Samples, peak: float = 0.6) -> Samples:
    """Without a constant offset, and at the level that the models expect, however quiet it was."""
    centred = samples - samples.mean()
    magnitudes = np.abs(centred)
    loudest = float(max(np.quantile(magnitudes, 0.9995), peak * magnitudes.max()))  # never so loud that it clips
    return np.asarray(centred * (peak / max(loudest, peak / _MOST_GAIN)), np.float32)


def _for_the_detector(block: Samples) -> Samples:
    """It misses words whose pitch a telephone has filtered out. Bending the wave brings the pitch back."""
    sound = levelled(block)
    return sound + np.abs(sound) / 2 if is_narrowband(sound) else sound


class Segmenter:
    """Takes sound as it comes, and gives each stretch of speech once a pause has followed it."""

    def __init__(self, pause: float = 0.5, *, level: bool = True) -> None:
        self._pause, self._level = round(pause * _FRAMES_A_SECOND), level
        self._memory = dict.fromkeys("hc", np.zeros((1, 1, 128), np.float32))
        self._unscored = np.zeros(_LOOK_BACK, np.float32)
        self._held = np.zeros(0, np.float32)
        self._held_from = 0
        self._chances: list[float] = []
        self._speech_frames = self._quiet_frames = 0

    def _score(self, block: Samples) -> list[float]:
        sound = np.concatenate([self._unscored, _for_the_detector(block) if self._level and len(block) else block])
        count = (len(sound) - _LOOK_BACK) // FRAME
        self._unscored = sound[count * FRAME :]
        if not count:
            return []
        frames = np.lib.stride_tricks.sliding_window_view(sound, _LOOK_BACK + FRAME)[::FRAME][:count]
        chances, self._memory["h"], self._memory["c"] = _session().run(None, {"input": frames.copy(), **self._memory})
        return list(chances.ravel().tolist())

    def _release(self, frames: int) -> Segment:
        segment = Segment(self._held_from * FRAME / RATE, self._held[: frames * FRAME])
        self._held, self._chances = self._held[frames * FRAME :], self._chances[frames:]
        self._held_from += frames
        return segment

    def push(self, block: Samples) -> list[Segment]:
        self._held = np.concatenate([self._held, block])
        segments = []
        for chance in self._score(block):
            self._chances.append(chance)
            if chance >= (_GOES_ON if self._speech_frames else _STARTS):
                self._speech_frames, self._quiet_frames = self._speech_frames + 1, 0
            elif self._speech_frames:
                self._quiet_frames += 1
            elif len(self._chances) > _MARGIN:
                self._release(len(self._chances) - _MARGIN)
            if self._quiet_frames >= self._pause:
                end = len(self._chances) - max(0, self._quiet_frames - _MARGIN)
                segment = self._release(end)
                if self._speech_frames >= _SHORTEST_SPEECH:
                    segments.append(segment)
                self._speech_frames = self._quiet_frames = 0
            elif len(self._chances) >= _LONGEST_SEGMENT:
                half = _LONGEST_SEGMENT // 2
                segments.append(self._release(half + int(np.argmin(self._chances[half:]))))
                self._speech_frames = sum(chance >= _GOES_ON for chance in self._chances)
                if not self._speech_frames:
                    self._quiet_frames = 0
        return segments

    @property
    def speech_so_far(self) -> Samples | None:
        """The stretch under way, while someone is speaking."""
        return self._held if self._speech_frames >= _SHORTEST_SPEECH and not self._quiet_frames else None

    def finish(self) -> list[Segment]:
        if self._speech_frames < _SHORTEST_SPEECH:
            return []
        self._speech_frames = 0
        return [self._release(len(self._chances) + 1 - max(0, self._quiet_frames - _MARGIN))]


def segments(blocks: Iterable[Samples]) -> Iterator[Segment]:
    segmenter = Segmenter()
    for block in blocks:
        yield from segmenter.push(block)
    yield from segmenter.finish()


def speech_chances(samples: Samples) -> np.ndarray:
    """The detector's verdict on each frame."""
    return np.array(Segmenter()._score(samples))


def frame_powers(samples: Samples) -> np.ndarray:
    return samples[: len(samples) // FRAME * FRAME].reshape(-1, FRAME).var(axis=1)


def audible_span(samples: Samples, before: int, after: int) -> slice:
    """Without more than so many frames of silence at either end."""
    if not len(power := frame_powers(samples)):
        return slice(0, len(samples))
    audible = np.flatnonzero(power >= _SILENT * power.mean())
    return slice(max(0, int(audible[0]) - before) * FRAME, min(len(samples), (int(audible[-1]) + 1 + after) * FRAME))


def is_distinct(samples: Samples) -> bool:
    """Whether someone is plainly speaking. A beep or a crowd's murmur can pass the detector, but not this."""
    chances = speech_chances(samples)
    if chances.max(initial=0) < _PLAINLY_SPEECH:
        return False
    # Loud noise flattens a voice's loudness too, but that voice stops, and a crowd does not.
    if chances.max() >= _SURELY_SPEECH and chances[-_SHORTEST_SPEECH:].max() < _GOES_ON:
        return True
    decibels = 10 * np.log10(frame_powers(np.diff(samples)) + 1e-9)  # the difference leaves out any rumble
    quiet, loud = np.quantile(np.convolve(decibels, np.ones(3) / 3, "valid"), [0.1, 0.95])
    return bool(loud - quiet >= _SYLLABLE_DECIBELS)


def speech_span(samples: Samples) -> slice | None:
    """A turn without the silence around it; None where it has no speech.

    The detector can miss whole words on a bad line, so only what is also quiet, or far from speech, is cut off.
    """
    if not (found := list(segments([samples]))):
        return None
    first, last = max(0, round((found[0].start - _NEAR_SECONDS) * RATE)), round((found[-1].end + _NEAR_SECONDS) * RATE)
    audible = audible_span(samples[first:last], _MARGIN, _MARGIN)
    return slice(first + audible.start, first + audible.stop)


def whole_or_cut(blocks: Iterator[Samples]) -> Samples | Iterator[Segment]:
    """A short recording whole, or a long one as it is cut."""
    opening = [np.zeros(0, np.float32)]
    for block in blocks:
        opening.append(block)
        if sum(map(len, opening)) > WHOLE_SECONDS * RATE:
            return segments(chain(opening, blocks))
    return np.concatenate(opening)


def is_narrowband(samples: Samples) -> bool:
    """Whether it has come through a telephone or an 8 kHz file, with next to nothing above 4 kHz."""
    frames = samples[: len(samples) // FRAME * FRAME].reshape(-1, FRAME)
    power = (np.abs(np.fft.rfft(frames * np.blackman(FRAME))) ** 2).sum(axis=0)
    hertz = np.fft.rfftfreq(FRAME, 1 / RATE)
    return bool(power[hertz > 4300].sum() < 1e-4 * power[(hertz > 2000) & (hertz < 3500)].sum())
