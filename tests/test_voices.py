import sys

import numpy as np
import pytest

from damhwa import Turn
from damhwa.audio import RATE
from damhwa.corpus.speaking import speak
from damhwa.runtime.errors import VoiceError
from damhwa.runtime.workers import Workers
from damhwa.tts.choice import VoiceChoice
from damhwa.tts.clips import cached_clip, check
from damhwa.tts.command import CommandVoice
from damhwa.tts.system import SystemVoice

ESPEAK = ("espeak-ng", "-v", "ko", "-w", "{output}", "{text}")


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("DAMHWA_CACHE", str(tmp_path / "cache"))


def test_the_system_voice_speaks_the_same_each_time_and_prints_nothing(capfd):
    voice = SystemVoice()
    first, second = (voice.speak("6월 3일에 같이 먹자", voice.speakers(held_out=False)[0], 1) for _ in range(2))
    check(first, "6월 3일에 같이 먹자")
    assert np.array_equal(first, second)
    assert voice.recipe("6월에 같이", "ko", 1)["text"] == "유워레가치"
    assert capfd.readouterr().out == ""


@pytest.mark.parametrize("arguments", [ESPEAK, ("espeak-ng", "-v", "ko", "--stdout")])
def test_a_command_gets_text_as_text(tmp_path, monkeypatch, arguments):
    monkeypatch.chdir(tmp_path)
    assert len(CommandVoice(arguments).speak("--안녕; > 파일 $(하나) {output}", "default", 1)) > RATE
    assert not (tmp_path / "파일").exists()


@pytest.mark.parametrize(
    ("program", "cause"),
    [
        ("import time; time.sleep(60)", "no answer"),
        ("raise SystemExit('broken')", "status 1: broken"),
        ("pass", "empty file"),
    ],
)
def test_a_failing_command_leaves_no_clip(tmp_path, program, cause):
    with pytest.raises(VoiceError, match=cause):
        cached_clip(
            CommandVoice([sys.executable, "-c", program], timeout=1.5 if "sleep" in program else 60), "안녕", "default"
        )
    assert not list(tmp_path.rglob("*.flac"))


@pytest.mark.parametrize(
    ("samples", "cause"), [(np.zeros(RATE), "silence"), (np.ones(800), "syllables"), (np.ones(60 * RATE), "syllables")]
)
def test_bad_clips_are_refused(samples, cause):
    with pytest.raises(VoiceError, match=cause):
        check(samples, "내일 회의 잡아 줘")


def test_only_missing_clips_are_spoken(tmp_path):
    voices, turns = (
        [VoiceChoice("command", ESPEAK, ("a", "b"))],
        [Turn("1", text="내일"), Turn("2", text="모레", split="test")],
    )
    first = list(speak(turns, voices, tmp_path / "audio", Workers(1)))
    made = first[0].audio.stat().st_mtime_ns
    second = list(speak([turns[0], Turn("2", text="글피")], voices, tmp_path / "audio", Workers(1)))
    assert [turn.voice for turn in first] == ["command:a", "command:b"]
    assert second[0].audio.stat().st_mtime_ns == made
    assert len(list((tmp_path / "cache").rglob("*.flac"))) == 3
