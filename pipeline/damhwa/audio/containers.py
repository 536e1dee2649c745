"""The sound in an audio or video file, frame by frame, on the file's own clock."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import PurePath
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from damhwa.audio import RATE, Samples
from damhwa.runtime.errors import InputError

MAX_SECONDS = 12 * 3600
TOO_LONG = f"longer than the limit of {MAX_SECONDS // 3600} hours; split it first"
BLOCK_SECONDS = 8
_BAD_PACKETS = 20  # and one in a hundred; more would leave holes in the transcript
_JITTER = 0.1  # seconds; a smaller step in the time stamps is no gap
_SLACK = 0.3  # seconds by which a whole file's header and its packets may disagree
_UNKNOWN_SIZE = 0x7F00_0000  # a program that writes to a pipe claims about 2 or 4 GiB
_HEADER_BYTES = 128
# Playlists and the like name other files and addresses. With no protocol allowed, FFmpeg opens none of them.
_CLOSED = {"protocol_whitelist": "none"}
_HEADERLESS = {"sample_rate": str(RATE), "ch_layout": "mono"}
_SIGNATURES = (b"RIFF", b"RIFX", b"RF64", b"FORM", b"fLaC", b"OggS", b"ID3", b"caff", b"#!AMR", b"\x1aE\xdf\xa3")
_STATE_THEIR_LENGTH = {"flac", "mov", "matroska"}  # for most others, FFmpeg guesses it from the bit rate


class Block(NamedTuple):
    start: float
    rate: int
    channels: Samples
    """Channels by time."""

    @property
    def end(self) -> float:
        return self.start + self.channels.shape[1] / self.rate


class CutShortError(InputError):
    """Raised after the last frame of a file that should have had more."""


def as_floats(samples: np.ndarray) -> Samples:
    if samples.dtype.kind == "f":
        return samples.astype(np.float32, copy=False)
    half = 2 ** (8 * samples.itemsize - 1)
    return (samples.astype(np.float32) - (half if samples.dtype.kind == "u" else 0)) / np.float32(half)


def _channels(frame: Any) -> Samples:
    samples = frame.to_ndarray()
    return as_floats(samples if frame.format.is_planar else samples.reshape(-1, frame.layout.nb_channels).T)


def _big_endian_wav(file: BinaryIO) -> Iterator[Block]:
    import soundfile

    try:
        with soundfile.SoundFile(file) as sound:
            if sound.frames > MAX_SECONDS * sound.samplerate:
                raise InputError(TOO_LONG)
            parts = sound.blocks(BLOCK_SECONDS * sound.samplerate, dtype="float32", always_2d=True)
            for index, part in enumerate(parts):
                yield Block(index * BLOCK_SECONDS, sound.samplerate, part.T)
    except soundfile.LibsndfileError as error:
        raise InputError(f"not readable as audio ({error.error_string})") from error


def _default_track(container: Any) -> Any:
    import av

    if not (tracks := container.streams.audio):
        raise InputError("has no audio track")
    track = next((each for each in tracks if each.disposition & av.stream.Disposition.default), tracks[0])
    if track.codec_context is None:
        raise InputError("has audio in an unknown encoding")
    return track


def _states_its_length(container: Any, track: Any) -> bool:
    name = container.format.name.partition(",")[0]
    has_frame_count = name == "mp3" and bool(track.start_time)  # the tag that gives it also gives the encoder's delay
    return name in _STATE_THEIR_LENGTH or has_frame_count


def _packets(container: Any, track: Any) -> Iterator[Any]:
    """The track's packets. The others count toward the file's length, as a video may outlast its sound."""
    import av

    reached = 0.0
    for packet in container.demux():
        if packet.pts is not None:
            reached = max(reached, float((packet.pts + (packet.duration or 0)) * packet.time_base))
        if packet.stream.index == track.index:
            yield packet
    stated = (container.duration or 0) / av.time_base
    if _states_its_length(container, track) and reached < stated - _SLACK:
        raise CutShortError(f"the file is cut short: it ends at {reached:.1f} s, and its header gives {stated:.1f} s")


def _decoded(packets: Iterable[Any]) -> Iterator[Any]:
    """Players pass over a few bad packets, such as a damaged frame or the tag between two joined MP3s."""
    import av

    bad = good = 0
    for packet in packets:
        try:
            frames = packet.decode()
        except av.FFmpegError:
            if (bad := bad + 1) > _BAD_PACKETS + good // 100:
                raise
        else:
            good += len(frames)
            yield from frames
    if bad > good:
        raise InputError("not readable as audio (its data is damaged)")


def _on_the_clock(frames: Iterable[Any], origin: float, length: float, at: float) -> Iterator[Block]:
    """Each frame at its time stamp, with silence where the sound starts late or has a gap."""
    for frame in frames:
        stamp = at if frame.time is None else frame.time - origin
        if stamp < at - _JITTER:  # joined files each start their clock again
            origin -= at - stamp
        is_after_gap = at + _JITTER < stamp <= length
        while is_after_gap and (missing := round(min(stamp - at, BLOCK_SECONDS) * frame.rate)) > 0:
            yield (silence := Block(at, frame.rate, np.zeros((frame.layout.nb_channels, missing), np.float32)))
            at = silence.end
        yield (block := Block(at, frame.rate, _channels(frame)))
        at = block.end


def _through_ffmpeg(file: BinaryIO, start: float, *, is_headerless: bool) -> Iterator[Block]:
    import av

    kind, options = ("s16le", _CLOSED | _HEADERLESS) if is_headerless else (None, _CLOSED)
    try:
        with av.open(file, "r", kind, container_options=options, metadata_errors="ignore") as container:
            track = _default_track(container)
            if (length := (container.duration or 0) / av.time_base) > MAX_SECONDS:
                raise InputError(TOO_LONG)
            origin = (container.start_time or 0) / av.time_base
            if seeks := start > BLOCK_SECONDS:
                container.seek(int((origin + start - 1) * av.time_base))
            frames = _decoded(_packets(container, track))
            if (first := next(frames, None)) is not None:
                at = min(start, (first.time or 0.0) - origin) if seeks else 0.0
                yield from _on_the_clock(chain([first], frames), origin, length or MAX_SECONDS, at)
    except (av.FFmpegError, EOFError) as error:
        raise InputError(f"not readable as audio ({getattr(error, 'strerror', error)})") from error


def _stated_size(head: bytes) -> int:
    """The bytes that a WAV or AIFF header promises, which FFmpeg silently corrects; 0 for other files."""
    if head.startswith(b"RF64"):
        return 8 + int.from_bytes(head[20:28], "little")
    if not head.startswith((b"RIFF", b"RIFX", b"FORM")):
        return 0
    size = int.from_bytes(head[4:8], "little" if head.startswith(b"RIFF") else "big")
    return 8 + size if size < _UNKNOWN_SIZE else 0


def frames(file: BinaryIO, size: int, start: float = 0) -> Iterator[Block]:
    """From `start` seconds or a little before. The content decides the format; only headerless sound needs its name."""
    head = file.read(28)
    file.seek(0)
    if head.startswith(b"RIFX"):  # the one kind of WAV that FFmpeg does not read
        yield from _big_endian_wav(file)
    else:
        has_header = head.startswith(_SIGNATURES) or head[4:8] == b"ftyp"
        suffix = PurePath(str(getattr(file, "name", ""))).suffix.lower()
        yield from _through_ffmpeg(file, start, is_headerless=suffix == ".pcm" and not has_header)
    # Careless writers count the header twice.
    if size + _HEADER_BYTES < (stated := _stated_size(head)):
        raise CutShortError(f"the file is cut short: it has {size:,} of the {stated:,} bytes that its header gives")
