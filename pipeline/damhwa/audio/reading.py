"""Any audio or video file as a stream of mono blocks at 16 kHz."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import soxr

from damhwa.audio import RATE, Samples
from damhwa.errors import InputError

MAX_SECONDS = 12 * 3600
MAX_BYTES = 16 * 2**30
_BLOCK_SECONDS = 8
_BAD_PACKETS = 20  # and one in a hundred; more would leave holes in the transcript
_TOO_LONG = f"longer than the limit of {MAX_SECONDS // 3600} hours; split it first"
# Playlists and the like name other files and addresses. With no protocol allowed, FFmpeg opens none of them.
_CLOSED = {"protocol_whitelist": "none"}

Source = str | Path | BinaryIO
Audio = Source | np.ndarray
_Block = tuple[float, int, Samples]
"""Where it starts in seconds, its rate, and its samples as channels by time."""


def _big_endian_wav(file: BinaryIO) -> Iterator[_Block]:
    import soundfile

    try:
        with soundfile.SoundFile(file) as sound:
            if sound.frames > MAX_SECONDS * sound.samplerate:
                raise InputError(_TOO_LONG)
            for index, block in enumerate(
                sound.blocks(_BLOCK_SECONDS * sound.samplerate, dtype="float32", always_2d=True)
            ):
                yield index * _BLOCK_SECONDS, sound.samplerate, block.T
    except soundfile.LibsndfileError as error:
        raise InputError(f"not readable as audio ({error.error_string})") from error


def _frames(packets: Iterable[Any]) -> Iterator[Any]:
    """Players pass over a few bad packets, such as the tag between two joined MP3s."""
    import av

    bad = good = 0
    for packet in packets:
        try:
            frames = packet.decode()
        except av.InvalidDataError:
            if (bad := bad + 1) > _BAD_PACKETS + good // 100:
                raise
        else:
            good += len(frames)
            yield from frames
    if bad > good:
        raise InputError("not readable as audio (its data is damaged)")


def _through_ffmpeg(file: BinaryIO, start: float) -> Iterator[_Block]:
    import av

    try:
        with av.open(file, "r", container_options=_CLOSED, metadata_errors="ignore") as container:
            if not container.streams.audio:
                raise InputError("has no audio track")
            if (container.duration or 0) > MAX_SECONDS * av.time_base:
                raise InputError(_TOO_LONG)
            track = container.streams.audio[0]
            if track.codec_context is None:
                raise InputError("has audio in an unknown encoding")
            at, origin = 0.0, (container.start_time or 0) / av.time_base
            if seeking := start > _BLOCK_SECONDS:
                container.seek(int((origin + start - 1) * av.time_base))
            for frame in _frames(container.demux(track)):
                if seeking:
                    at, seeking = (frame.time or 0.0) - origin, False
                yield at, frame.rate, _as_floats(frame.to_ndarray(), frame.layout.nb_channels, frame.format.is_planar)
                at += frame.samples / frame.rate
    except (av.FFmpegError, EOFError) as error:
        raise InputError(f"not readable as audio ({getattr(error, 'strerror', error)})") from error


def _as_floats(samples: np.ndarray, channels: int, planar: bool) -> Samples:
    samples = samples if planar else samples.reshape(-1, channels).T
    if samples.dtype.kind == "f":
        return samples.astype(np.float32, copy=False)
    half = 2 ** (8 * samples.itemsize - 1)
    return (samples.astype(np.float32) - (half if samples.dtype.kind == "u" else 0)) / np.float32(half)


def _gather(frames: Iterator[_Block]) -> Iterator[_Block]:
    """Join frames into blocks of some seconds. A stream may change its rate or channels on the way."""
    held: list[_Block] = []
    for frame in frames:
        if held and (
            frame[0] - held[0][0] >= _BLOCK_SECONDS or (frame[1], len(frame[2])) != (held[0][1], len(held[0][2]))
        ):
            yield held[0][0], held[0][1], np.hstack([samples for *_, samples in held])
            held = []
        held.append(frame)
    if held:
        yield held[0][0], held[0][1], np.hstack([samples for *_, samples in held])


def to_mono(channels: Samples) -> Samples:
    """The mix; or the loudest channel, where the others are near silent or cancel it."""
    if len(channels) == 1:
        return channels[0]
    mix, powers = channels.mean(axis=0), channels.var(axis=1)
    return channels[powers.argmax()] if mix.var() < 0.3 * powers.max() else mix


def _resampled(blocks: Iterator[_Block], start: float, end: float | None) -> Iterator[Samples]:
    resampler, current_rate, heard = None, 0, False
    for at, rate, channels in blocks:
        if end is not None and at >= end:
            break
        if at > MAX_SECONDS:
            raise InputError(_TOO_LONG)
        channels = channels[:, max(0, round((start - at) * rate)) : None if end is None else round((end - at) * rate)]
        if channels.size:
            if resampler is None or rate != current_rate:
                resampler, current_rate = soxr.ResampleStream(rate, RATE, 1), rate
            heard = True
            yield resampler.resample_chunk(np.ascontiguousarray(to_mono(np.nan_to_num(channels, posinf=0, neginf=0))))
    if resampler is not None:
        yield resampler.resample_chunk(np.zeros(0, np.float32), last=True)
    if start and not heard:
        raise InputError(f"ends before the start time of {start:g} s")


def stream(source: Source, start: float = 0, end: float | None = None) -> Iterator[Samples]:
    """Blocks of the recording, or of a part of it in seconds. The content decides the format, not the name."""
    with ExitStack() as stack:
        try:
            file = stack.enter_context(open(source, "rb")) if isinstance(source, str | Path) else source
            size = file.seek(0, 2)
            if not size:
                raise InputError("is an empty file")
            if size > MAX_BYTES:
                raise InputError(f"larger than the limit of {MAX_BYTES // 2**30} GiB; split it first")
            file.seek(0)
            is_big_endian = file.read(4) == b"RIFX"  # the one kind of WAV that FFmpeg does not read
            file.seek(0)
            frames = _big_endian_wav(file) if is_big_endian else _through_ffmpeg(file, start)
            yield from _resampled(_gather(frames), start, end)
        except OSError as error:
            raise InputError(f"cannot be opened ({error.strerror})") from error


def read(source: Source, start: float = 0, end: float | None = None) -> Samples:
    return np.concatenate([np.zeros(0, np.float32), *stream(source, start, end)])


def _array_blocks(samples: np.ndarray, rate: int) -> Iterator[_Block]:
    if samples.ndim not in (1, 2) or samples.dtype.kind not in "fiu" or rate <= 0:
        raise InputError("samples should be a one- or two-dimensional array of numbers, at a positive rate")
    channels, size = np.atleast_2d(samples), _BLOCK_SECONDS * rate
    if len(channels) > channels.shape[1] > 0:
        channels = channels.T
    for at in range(0, channels.shape[1], size):
        yield at / rate, rate, _as_floats(channels[:, at : at + size], len(channels), planar=True)


def blocks(audio: Audio, rate: int = RATE, start: float = 0, end: float | None = None) -> Iterator[Samples]:
    """Like `stream`, for samples at `rate` too: integers or floats, with any channels along the shorter axis."""
    return (
        _resampled(_array_blocks(audio, rate), start, end)
        if isinstance(audio, np.ndarray)
        else stream(audio, start, end)
    )
