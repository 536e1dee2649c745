import json
import os
import signal
import subprocess
import tempfile
import threading
import time
from pathlib import Path

import pytest

from conftest import DAMHWA, damhwa, json_rows, wait_for
from damhwa import read_turns


@pytest.fixture
def sound_system():
    """A PulseAudio of our own, whose microphone hears whatever its speaker plays."""
    with tempfile.TemporaryDirectory() as home:  # short, as a socket's path must be
        socket = Path(home, "socket")
        Path(home, ".asoundrc").write_text("pcm.!default { type pulse }\nctl.!default { type pulse }\n")
        environment = os.environ | {"HOME": home, "XDG_RUNTIME_DIR": home, "PULSE_SERVER": f"unix:{socket}"}
        modules = [f"--load=module-native-protocol-unix socket={socket} auth-anonymous=1", "--load=module-null-sink"]
        with subprocess.Popen(
            ["pulseaudio", "-n", "--exit-idle-time=-1", *modules], env=environment, stderr=subprocess.DEVNULL
        ) as server:
            wait_for(lambda: subprocess.run(["pactl", "info"], env=environment, capture_output=True).returncode == 0)
            yield environment | {"HF_HOME": os.environ.get("HF_HOME", str(Path.home() / ".cache" / "huggingface"))}
            server.terminate()


def test_a_conversation_through_a_virtual_microphone(sound_system, clip, tmp_path):
    call = [
        *DAMHWA,
        "listen",
        "--json",
        "--voice",
        "kokoro",
        "--calendar",
        tmp_path / "c.ics",
        "--save",
        tmp_path / "saved",
    ]
    sounds, pipe = [clip("내일 동창회 일정 추가해 줘."), clip("내일 일정 알려 줄래?")], subprocess.PIPE
    with subprocess.Popen(call, env=sound_system, stdin=pipe, stdout=pipe, stderr=pipe, text=True) as process:

        def exchange():
            return [json.loads(process.stdout.readline())["text"] for _ in range(2)]

        def play(sound):
            subprocess.run(["paplay", "--latency-msec=50", sound], env=sound_system, check=True)

        watchdog = threading.Timer(150, process.kill)
        watchdog.start()
        try:
            assert any("Listening" in line for line in process.stderr)
            play(sounds[0])
            assert exchange()[1] == "몇 시로 잡을까요?"
            print("오후 3시", file=process.stdin, flush=True)
            assert exchange() == ["오후 3시", "내일 오후 3시부터 4시까지 동창회를 등록했어요."]
            # Its reply comes back through the microphone. Had it listened, the next turn would be its own words.
            streams = ["pactl", "list", "short", "sink-inputs"]
            wait_for(lambda: subprocess.check_output(streams, env=sound_system))
            wait_for(lambda: not subprocess.check_output(streams, env=sound_system))
            time.sleep(2)
            play(sounds[1])
            assert exchange()[1] == "내일 오후 3시 동창회가 있어요."
        finally:
            process.send_signal(signal.SIGINT)
            process.wait()
            watchdog.cancel()
    saved = read_turns(tmp_path / "saved" / "turns.jsonl")
    assert [(turn.speaker, bool(turn.audio)) for turn in saved[::2]] == [
        ("user", True),
        ("user", False),
        ("user", True),
    ]
    figures = json.loads(damhwa("evaluate", tmp_path / "saved" / "turns.jsonl", "--no-stock", "--json").stdout)
    assert (figures["turns"], figures["systems"]["discourse"]["ser"]["value"]) == (2, 0)


def test_typing_needs_no_sound_system_and_records_nothing(tmp_path):
    done = damhwa(
        "listen",
        "--typed",
        "--voice",
        "none",
        "--json",
        "--calendar",
        "c.ics",
        input="내일 아침 7시에 깨워 줘\n".encode(),
        cwd=tmp_path,
    )
    assert json_rows(done.stdout)[1]["text"] == "내일 오전 7시 알람을 맞췄어요."
    assert [path.name for path in tmp_path.glob("[!.]*")] == ["c.ics"]


def test_a_missing_microphone_or_portaudio_says_what_to_do(tmp_path):
    assert "--typed" in damhwa("listen", "--device", "no such thing", status=1).stderr
    (tmp_path / "sounddevice.py").write_text("raise OSError('PortAudio library not found')")
    assert "libportaudio2" in damhwa("listen", status=1, env=os.environ | {"PYTHONPATH": str(tmp_path)}).stderr
