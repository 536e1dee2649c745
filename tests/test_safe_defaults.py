"""Nothing leaves the machine, nothing of the user's is lost, and a damaged cache mends itself."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from conftest import DAMHWA, damhwa, json_rows, write_rows
from damhwa import Pipeline
from damhwa.audio.reading import read
from damhwa.runtime.storage import ascii_path, built_once
from damhwa.tts.clips import cached_clip
from damhwa.tts.kokoro import KokoroVoice

TEXT = "경제 성장률이 예상보다 높게 나타났습니다."
LIBRARY = "import sys, damhwa; print(damhwa.Pipeline.load().transcribe(sys.argv[1]).text)"


@pytest.mark.parametrize("command", [[*DAMHWA, "transcribe"], [sys.executable, "-c", LIBRARY]], ids=["cli", "library"])
def test_a_run_opens_no_socket_and_stores_no_device_id(pipeline, clip, tmp_path, command):
    pipeline.transcribe(clip(TEXT))  # the models are downloaded by now
    (home := tmp_path / "home").mkdir()
    # ONNX Runtime also keeps quiet where it sees CI, which would prove nothing.
    environment = {name: value for name, value in os.environ.items() if name.startswith(("DAMHWA_", "PATH"))}
    traced = ["strace", "-f", "--seccomp-bpf", "-e", "trace=%network", "-o", tmp_path / "calls"]
    done = subprocess.run([*traced, *command, clip(TEXT)], env=environment | {"HOME": str(home)}, capture_output=True)
    assert "예상보다" in done.stdout.decode(), done.stderr
    calls = re.findall(
        r"^\d+ +(\w+)\((?:\d+, \{sa_family=)?(AF_INET6?)?", (tmp_path / "calls").read_text(), re.MULTILINE
    )
    # Vosk imports urllib3, which learns whether there is IPv6 by binding a socket to ::1 and closing it.
    assert calls in ([], [("socket", "AF_INET6")], [("socket", "AF_INET6"), ("bind", "AF_INET6")])
    assert list(home.rglob("*")) == []


def test_a_run_in_which_nothing_succeeded_leaves_the_output_alone(tmp_path):
    (tmp_path / "bad.wav").write_text("not sound")
    (output := tmp_path / "meeting.srt").write_text("yesterday's work")
    done = damhwa("transcribe", tmp_path / "bad.wav", "-o", output, status=1)
    assert "left as it was" in done.stderr
    assert output.read_text() == "yesterday's work"


def test_a_turn_file_among_the_inputs_is_never_replaced_but_results_are(tmp_path, clip):
    (tmp_path / "audio").mkdir()
    sound = shutil.copy(clip("내일 일정 알려 줘."), tmp_path / "a.flac")
    for name, given in (("turns.jsonl", tmp_path), ("audio/turns.jsonl", tmp_path), ("turns.jsonl", sound)):
        before = write_rows(tmp_path / name, [{"audio": "a.flac", "text": "받아쓴 글"}]).read_bytes()
        assert "is a turn file" in damhwa("transcribe", given, "-o", tmp_path / name, status=2).stderr
        assert (tmp_path / name).read_bytes() == before
    (table := tmp_path / "list.csv").write_text("wav_name,label\na.flac,글\n", "utf-8")
    assert "is a turn file" in damhwa("transcribe", sound, "-o", table, status=2).stderr
    results = write_rows(tmp_path / "results.jsonl", [{"id": "a", "text": "옛 결과", "status": "ok"}])
    damhwa("transcribe", tmp_path, "-o", results, "--engine", "vosk")
    assert [row["concept"] for row in json_rows(results.read_text("utf-8"))] == ["timetable-search"]


@pytest.mark.parametrize("system", ["Linux", "Windows"])
def test_a_hangul_folder_is_named_without_leaving_the_working_one(tmp_path, monkeypatch, system):
    (folder := tmp_path / "사용자").mkdir()
    (folder / "file").write_text("here")
    monkeypatch.setattr("platform.system", lambda: system)
    monkeypatch.setitem(sys.modules, "_winapi", SimpleNamespace(CreateJunction=os.symlink))
    monkeypatch.setenv("PROGRAMDATA", str(tmp_path))
    working = Path.cwd()
    with ascii_path(folder) as name:
        assert (Path.cwd(), Path(name, "file").read_text()) == (working, "here")
        assert name.isascii() or system == "Linux"
    assert list(tmp_path.iterdir()) == [folder]


@pytest.mark.parametrize(
    "damage", [Path.unlink, lambda path: path.write_text(""), lambda path: path.write_text("gooD")]
)
def test_what_is_built_once_is_built_again_when_damaged(tmp_path, damage):
    builds = []

    def build(folder):
        builds.append((folder / "file").write_text("good"))

    damage(built_once(tmp_path / "built", build) / "file")
    assert [(built_once(tmp_path / "built", build) / "file").read_text() for _ in range(2)] == ["good"] * 2
    assert len(builds) == 2


@pytest.mark.parametrize(("engine", "large_file"), [("vosk", "HCLG.fst"), ("whisper", "weights.bin")])
def test_each_engine_hears_again_after_its_cache_is_zeroed(clip, tmp_path, monkeypatch, engine, large_file):
    sound = clip("거실 불 좀 켜 줘.")
    monkeypatch.setenv("DAMHWA_CACHE", str(tmp_path / "캐시"))

    def heard():
        model = Path(__file__).with_name("models") / "0.1.0"
        return Pipeline.load(model, engine=engine, whisper="openai/whisper-tiny").transcribe(sound)

    before = heard()
    (path,) = tmp_path.rglob(large_file)
    path.write_bytes(bytes(path.stat().st_size))
    assert before.text
    assert heard() == before


def test_a_damaged_clip_is_spoken_again(tmp_path, monkeypatch):
    monkeypatch.setenv("DAMHWA_CACHE", str(tmp_path))
    words = KokoroVoice(), "고맙습니다.", "hm_psi+jf_gongitsune"
    whole = len(read(path := cached_clip(*words)))
    path.write_bytes(path.read_bytes()[:5000])
    assert len(read(cached_clip(*words))) == whole
