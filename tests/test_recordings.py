"""Recordings as they come: channels, tracks, headers, damage and clocks."""

import io
from fractions import Fraction

import av
import numpy as np
import pytest
import soundfile

from damhwa.audio import RATE
from damhwa.audio.reading import Recording, read


def tone(hertz=440, seconds=1.0):
    return (0.5 * np.sin(2 * np.pi * hertz * np.arange(int(RATE * seconds)) / RATE)).astype(np.float32)


def pitch(samples):
    return np.abs(np.fft.rfft(samples[:RATE], RATE)).argmax()


def packets(track, samples, start=0):
    for at in range(0, len(samples), 1024):
        frame = av.AudioFrame.from_ndarray(samples[None, at : at + 1024], "flt", "mono")
        frame.rate, frame.pts, frame.time_base = RATE, int(start * RATE) + at, Fraction(1, RATE)
        yield from track.encode(frame)


def write(path, codec, parts, picture_seconds=0, **options):
    """`parts` are samples by their start in seconds."""
    with av.open(str(path), "w", container_options=options) as container:
        track = container.add_stream(codec, RATE, layout="mono")
        if picture_seconds:
            pictures = container.add_stream("mpeg4", 5, width=32, height=32)
            for number in range(5 * picture_seconds):
                frame = av.VideoFrame(32, 32, "yuv420p")
                frame.pts = number
                container.mux(pictures.encode(frame))
            container.mux(pictures.encode())
        for start, samples in parts.items():
            container.mux(list(packets(track, samples, start)))
        container.mux(track.encode())
    return path


def shortfall(path, **part):
    list(recording := Recording(path, **part))
    return recording.shortfall


@pytest.mark.parametrize("decibels", [6, 12, 24])
def test_a_quieter_speaker_on_the_other_channel_is_kept(tmp_path, decibels):
    gain, silence = 10 ** (-decibels / 20), np.zeros(RATE)
    soundfile.write(
        path := tmp_path / "call.wav", np.c_[np.r_[tone(), silence], np.r_[silence, gain * tone(700)]], RATE
    )
    assert read(path) == pytest.approx(np.r_[tone(), gain * tone(700)], abs=1e-3)


@pytest.mark.parametrize("suffix", [".mkv", ".mp4"])
@pytest.mark.parametrize("default", [0, 1])
def test_the_default_track_is_heard(tmp_path, suffix, default):
    with av.open(str(path := tmp_path / f"a{suffix}"), "w") as container:
        tracks = [container.add_stream("aac", RATE, layout="mono") for _ in range(2)]
        tracks[default].disposition = av.stream.Disposition.default.value
        for track, hertz in zip(tracks, (440, 700), strict=True):
            container.mux([*packets(track, tone(hertz)), *track.encode()])
    assert pitch(read(path)) == (440, 700)[default]


# FFmpeg would take sound that starts with these bytes for MP3 or AAC. KsponSpeech has files with an odd last byte.
@pytest.mark.parametrize(("opening", "ending"), [(b"", b""), (b"\xff\xfb\x90\x00", b""), (b"\xff\xf1", b"\x00")])
def test_headerless_pcm(tmp_path, opening, ending):
    (path := tmp_path / "a.PCM").write_bytes(opening + (tone(seconds=12) * 2**15).astype("<i2").tobytes() + ending)
    assert read(path)[len(opening) // 2 :] == pytest.approx(tone(seconds=12), abs=1e-4)
    assert len(read(path, 10, 11)) == RATE


def test_a_wav_named_pcm_is_read_by_its_header(tmp_path):
    soundfile.write(path := tmp_path / "a.pcm", tone(), 8000, format="WAV")
    assert pitch(read(path)) == 220


@pytest.mark.parametrize("seed", range(12))
def test_a_damaged_aac_frame_loses_only_itself(tmp_path, seed):
    path = write(tmp_path / "a.m4a", "aac", {0: np.r_[tone(seconds=2), np.zeros(RATE, np.float32), tone(700)]})
    with av.open(str(path)) as container:
        at, size = [(packet.pos, packet.size) for packet in container.demux()][10]
    content = bytearray(path.read_bytes())
    content[at : at + size] = np.random.default_rng(seed).bytes(size)
    samples = read(io.BytesIO(content))
    assert len(samples) == pytest.approx(4 * RATE, abs=0.11 * RATE)
    assert pitch(samples[3 * RATE :]) == 700


@pytest.mark.parametrize(("name", "codec"), [("a.mkv", "flac"), ("a.mp4", "aac"), ("a.ts", "aac")])
def test_sound_that_starts_late_keeps_the_video_s_clock(tmp_path, name, codec):
    path = write(tmp_path / name, codec, {11: tone()}, picture_seconds=14)
    assert np.flatnonzero(np.abs(read(path)) > 0.2)[0] / RATE == pytest.approx(11, abs=0.1)
    assert np.flatnonzero(np.abs(read(path, 10)) > 0.2)[0] / RATE == pytest.approx(1, abs=0.1)
    assert shortfall(path) is None


def test_a_gap_keeps_its_length(tmp_path):
    samples = read(write(tmp_path / "a.mkv", "pcm_s16le", {0: tone(), 20: tone(700)}))
    assert len(samples) == pytest.approx(21 * RATE, abs=100)
    assert pitch(samples[20 * RATE :]) == 700


@pytest.mark.parametrize(
    ("name", "codec", "options"),
    [
        ("a.wav", "pcm_s16le", {}),
        ("a.wav", "pcm_s16le", {"rf64": "always"}),
        ("a.aiff", "pcm_s16be", {}),
        ("a.flac", "flac", {}),
        ("a.mp3", "libmp3lame", {}),
        ("a.m4a", "aac", {"movflags": "faststart"}),
        ("a.mkv", "aac", {}),
    ],
)
def test_a_file_cut_short_gives_what_it_has_and_says_so(tmp_path, name, codec, options):
    path = write(tmp_path / name, codec, {0: tone(seconds=20)}, **options)
    assert shortfall(path) is None
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert "cut short" in shortfall(path)
    assert shortfall(path, end=2) is None
    assert 4 * RATE < len(read(path)) < 12 * RATE


def test_a_wav_that_was_written_to_a_pipe_is_not_cut_short(tmp_path):
    content = bytearray(write(tmp_path / "a.wav", "pcm_s16le", {0: tone()}).read_bytes())
    content[4:8] = b"\xff" * 4
    assert shortfall(io.BytesIO(content)) is None
