"""Any recording as a stream of mono blocks at 16 kHz."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import numpy as np
import soxr

from damhwa.audio import RATE, Samples
from damhwa.audio.containers import BLOCK_SECONDS, MAX_SECONDS, TOO_LONG, Block, CutShortError, as_floats, frames
from damhwa.runtime.errors import InputError

MAX_BYTES = 16 * 2**30
_INVERTED = -0.5  # a channel that correlates with the loudest below this would cancel it

Source = str | Path | BinaryIO
Audio = Source | np.ndarray


def _file_frames(source: Source, start: float) -> Iterator[Block]:
    with ExitStack() as stack:
        try:
            file = stack.enter_context(open(source, "rb")) if isinstance(source, str | Path) else source
            size = file.seek(0, 2)
            if not size:
                raise InputError("is an empty file")
            if size > MAX_BYTES:
                raise InputError(f"larger than the limit of {MAX_BYTES // 2**30} GiB; split it first")
            file.seek(0)
            yield from frames(file, size, start)
        except OSError as error:
            raise InputError(f"cannot be opened ({error.strerror})") from error


def _array_blocks(samples: np.ndarray, rate: int) -> Iterator[Block]:
    if samples.ndim not in (1, 2) or samples.dtype.kind not in "fiu" or rate <= 0:
        raise InputError("samples should be a one- or two-dimensional array of numbers, at a positive rate")
    channels, size = np.atleast_2d(samples), BLOCK_SECONDS * rate
    if len(channels) > channels.shape[1] > 0:
        channels = channels.T
    for at in range(0, channels.shape[1], size):
        yield Block(at / rate, rate, as_floats(channels[:, at : at + size]))


def _joined(blocks: list[Block]) -> Block:
    return blocks[0]._replace(channels=np.hstack([block.channels for block in blocks]))


def _gather(small: Iterator[Block]) -> Iterator[Block]:
    """Join frames into blocks of some seconds. A stream may change its rate or channels on the way."""
    held: list[Block] = []
    for frame in small:
        if held:
            has_changed = (frame.rate, len(frame.channels)) != (held[0].rate, len(held[0].channels))
            if has_changed or frame.start - held[0].start >= BLOCK_SECONDS:
                yield _joined(held)
                held = []
        held.append(frame)
    if held:
        yield _joined(held)


def to_mono(channels: Samples) -> Samples:
    """All the channels together, as each may hold a speaker of its own. The loudest keeps its level."""
    if len(channels) == 1:
        return channels[0]
    centred = channels - channels.mean(axis=1, keepdims=True)
    powers = np.square(centred).sum(axis=1) + 1e-12
    shared = centred @ centred[powers.argmax()]
    signs = np.where(shared < _INVERTED * np.sqrt(powers * powers.max()), -1, 1).astype(np.float32)
    copies_of_loudest = max(1, signs @ shared / powers.max())
    return np.asarray(signs @ channels / copies_of_loudest, np.float32)


def _resampled(blocks: Iterator[Block], start: float, end: float | None) -> Iterator[Samples]:
    resampler, current_rate, heard = None, 0, False
    for at, rate, channels in blocks:
        if end is not None and at >= end:
            break
        if at > MAX_SECONDS:
            raise InputError(TOO_LONG)
        first = max(0, round((start - at) * rate))
        last = None if end is None else round((end - at) * rate)
        channels = channels[:, first:last]
        if channels.size:
            if resampler is None or rate != current_rate:
                resampler, current_rate = soxr.ResampleStream(rate, RATE, 1), rate
            heard = True
            mono = to_mono(np.nan_to_num(channels, posinf=0, neginf=0))
            yield resampler.resample_chunk(np.ascontiguousarray(mono))
    if resampler is not None:
        yield resampler.resample_chunk(np.zeros(0, np.float32), last=True)
    if start and not heard:
        raise InputError(f"ends before the start time of {start:g} s")


@dataclass
class Recording:
    """Iterates over blocks of a file, or of samples at `rate` with any channels along their shorter axis."""

    audio: Audio
    start: float = 0
    end: float | None = None
    rate: int = RATE
    shortfall: str | None = None
    """Once it has been read: what is missing from the part that was asked for, if the file was cut short."""
    seconds: float = 0
    """How much of it has been read."""

    def _frames(self, source: Source) -> Iterator[Block]:
        reached = 0.0
        try:
            for frame in _file_frames(source, self.start):
                reached = frame.end
                yield frame
        except CutShortError as error:
            if self.end is None or reached < self.end:
                self.shortfall = str(error)

    def __iter__(self) -> Iterator[Samples]:
        audio = self.audio
        blocks = _array_blocks(audio, self.rate) if isinstance(audio, np.ndarray) else _gather(self._frames(audio))
        for block in _resampled(blocks, self.start, self.end):
            self.seconds += len(block) / RATE
            yield block


def read(source: Source, start: float = 0, end: float | None = None) -> Samples:
    return np.concatenate([np.zeros(0, np.float32), *Recording(source, start, end)])
