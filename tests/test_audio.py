import io
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import av
import numpy as np
import pytest
import soundfile

from damhwa.audio import RATE, containers
from damhwa.audio.degrade import Acoustics, add_noise, coloured_noise, telephone
from damhwa.audio.reading import Recording, read
from damhwa.audio.speech import is_narrowband, segments, speech_span
from damhwa.runtime.errors import InputError


def tone(rate, seconds=1.0):
    return (0.5 * np.sin(2 * np.pi * 440 * np.arange(int(rate * seconds)) / rate)).astype(np.float32)


def assert_is_the_tone(samples):
    assert len(samples) == pytest.approx(RATE, rel=0.12)
    assert np.abs(np.fft.rfft(samples, RATE)).argmax() == 440
    assert samples[4000:12000].std() == pytest.approx(0.354, abs=0.03)


@pytest.mark.parametrize(
    ("kind", "subtype", "endian", "rate"),
    [
        *(("WAV", subtype, "FILE", 8000) for subtype in ("PCM_U8", "PCM_24", "DOUBLE", "ULAW", "MS_ADPCM")),
        ("WAV", "FLOAT", "BIG", 44100),
        ("WAV", "PCM_24", "BIG", 44100),
        ("RF64", "PCM_32", "FILE", 192000),
        ("AIFF", "PCM_16", "FILE", 22050),
        ("FLAC", "PCM_24", "FILE", 48000),
        ("OGG", "VORBIS", "FILE", 44100),
        ("OGG", "OPUS", "FILE", 48000),
        ("MP3", "MPEG_LAYER_III", "FILE", 44100),
    ],
)
def test_formats_under_a_wrong_name(tmp_path, kind, subtype, endian, rate):
    soundfile.write(path := tmp_path / "녹음 1.m4a", tone(rate), rate, subtype, endian, kind)
    assert_is_the_tone(read(path))


@pytest.mark.parametrize(("container", "picture", "codec"), [("mp4", "mpeg4", "aac"), ("webm", "libvpx", "libopus")])
def test_the_sound_of_a_video(container, picture, codec):
    with av.open(file := io.BytesIO(), "w", container) as video:
        pictures, sound = (
            video.add_stream(picture, 5, width=32, height=32),
            video.add_stream(codec, 48000, layout="mono"),
        )
        frame = av.AudioFrame.from_ndarray(tone(48000)[None], "flt", "mono")
        frame.rate = 48000
        video.mux(
            [
                *pictures.encode(av.VideoFrame(32, 32, "yuv420p")),
                *pictures.encode(),
                *sound.encode(frame),
                *sound.encode(),
            ]
        )
    assert_is_the_tone(read(file))


@pytest.mark.parametrize("gains", [(1, -1), (0, 0, 0, 1, 0, 0), (1, 1)])
def test_channels_never_cancel_or_drown_the_sound(tmp_path, gains):
    soundfile.write(path := tmp_path / "a.wav", np.outer(tone(RATE), gains), RATE)
    assert_is_the_tone(read(path))


@pytest.mark.parametrize("name", ["a.wav", "a.flac"])
def test_a_part_is_exact(tmp_path, name):
    whole = np.random.default_rng(0).uniform(-0.5, 0.5, 30 * RATE)
    soundfile.write(tmp_path / name, whole, RATE)
    assert read(tmp_path / name, 20.5, 21.5) == pytest.approx(whole[328000:344000], abs=1e-4)
    with pytest.raises(InputError, match="ends before"):
        read(tmp_path / name, 31)


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "empty file"), (b"just words " * 50, "not readable as audio"), (None, "cannot be opened")],
)
def test_bad_files_name_the_cause(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "a.wav").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read(tmp_path / "a.wav")


def test_a_recording_past_the_limit_is_refused_before_any_block(tmp_path, monkeypatch):
    monkeypatch.setattr(containers, "MAX_SECONDS", 10)
    soundfile.write(tmp_path / "a.wav", tone(RATE, 20), RATE)
    with pytest.raises(InputError, match="longer than the limit"):
        next(iter(Recording(tmp_path / "a.wav")))


def test_a_playlist_fetches_nothing(tmp_path):
    asked = []
    handler = type(
        "Handler", (BaseHTTPRequestHandler,), {"do_GET": lambda self: asked.append(self.path) or self.send_error(404)}
    )
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        playlist = f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nhttp://127.0.0.1:{server.server_port}/a.ts\n#EXT-X-ENDLIST\n"
        (tmp_path / "a.m3u8").write_text(playlist)
        with pytest.raises(InputError):
            read(tmp_path / "a.m3u8")
        server.shutdown()
    assert asked == []


@pytest.mark.parametrize("block", [1000, 8 * RATE])
def test_a_stream_is_cut_at_its_pauses(say, block):
    sound = say("내일 일정 알려 줘.")
    speech = sound[speech_span(sound)]
    sound = np.concatenate([np.zeros(2 * RATE, np.float32), speech] * 3)
    found = list(segments(np.split(sound, range(block, len(sound), block))))
    assert [segment.start for segment in found] == pytest.approx(
        [2 + n * (2 + len(speech) / RATE) for n in range(3)], abs=0.35
    )


def test_telephone_band_is_noticed(say):
    speech = say("내일 일정 알려 줘.")
    assert is_narrowband(telephone(speech))
    assert not is_narrowband(speech)


def test_noise_has_its_level_and_its_seed():
    random = np.random.default_rng(1)
    noisy = add_noise(tone(RATE), coloured_noise(2, random), 10, random)
    assert 20 * np.log10(tone(RATE).std() / (noisy - tone(RATE)).std()) == pytest.approx(10, abs=0.3)
    room = Acoustics(("room",))
    assert np.array_equal(room.apply(noisy, 3), room.apply(noisy, 3))
    assert not np.array_equal(room.apply(noisy, 3), room.apply(noisy, 4))


def test_joined_mp3s_are_read_whole(tmp_path):
    with av.open(file := io.BytesIO(), "w", "mp3") as container:
        container.metadata["title"] = "tone"
        sound = container.add_stream("libmp3lame", RATE, layout="mono")
        frame = av.AudioFrame.from_ndarray(tone(RATE)[None], "flt", "mono")
        frame.rate = RATE
        container.mux([*sound.encode(frame), *sound.encode()])
    assert len(read(io.BytesIO(file.getvalue() * 2 + bytes(600)))) == pytest.approx(2 * RATE, rel=0.15)


@pytest.mark.parametrize("frames", range(605, 630, 3))
def test_speech_that_stops_near_the_longest_cut_gives_no_empty_segment(monkeypatch, frames):
    chances = [0.9] * frames + [0.0] * 60 + [0.9] * 30 + [0.0] * 30
    monkeypatch.setattr("damhwa.audio.speech.Segmenter._score", lambda *_: chances)
    found = list(segments([np.zeros(512 * len(chances), np.float32)]))
    assert all(len(segment.samples) for segment in found)
    assert found[-1].start == pytest.approx((frames + 60) * 0.032 - 0.3, abs=0.05)
