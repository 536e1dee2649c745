"""Whole runs on the example domain, with the real system voice and Vosk."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys

import psutil
import pytest

from conftest import DAMHWA, damhwa, json_rows, wait_for, write_rows
from damhwa import read_turns

SIZES = [
    "--domain",
    "example",
    "--voice",
    "pyttsx3",
    "--train",
    "30",
    "--test",
    "8",
    "--text",
    "600",
    "--whisper-turns",
    "0",
]


def clips(folder):
    return len(list(folder.glob("audio/*.flac")))


def metrics(folder):
    return (folder / "metrics.json").read_text("utf-8")


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("실험") / "run"
    return folder, damhwa("experiment", *SIZES, "--jobs", 1, "--out", folder).stdout


def test_a_run_gives_tables_metrics_a_report_and_a_model(unbroken):
    folder, shown = unbroken
    assert all(
        words in shown for words in ("Table II.", "Table III.", "stock Vosk", "Model 4", "n-best oracle", "8.61")
    )
    figures = json.loads(metrics(folder))
    assert figures["turns"] == 8
    assert (
        figures["systems"]["oracle"]["cer"]["value"]
        <= figures["systems"]["none"]["cer"]["value"]
        < figures["systems"]["vosk-stock"]["cer"]["value"]
    )
    assert json.loads((folder / "run.json").read_text("utf-8"))["settings"]["seed"] == 0
    assert "<svg" in (folder / "report.html").read_text("utf-8")
    (result,) = json_rows(
        damhwa("understand", "안방", "--prompt", "어느 방인가요?", "--model", folder, "--json").stdout
    )
    assert (result["speech_act"], result["entities"][0]["type"]) == ("response", "room")


def test_a_run_that_is_killed_and_loses_a_worker_ends_the_same(unbroken, tmp_path):
    call = [*DAMHWA, "experiment", *SIZES, "--jobs", "2", "--out", tmp_path]
    own_clips = os.environ | {"DAMHWA_CACHE": str(tmp_path / ".cache")}
    with subprocess.Popen(call, env=own_clips, stderr=subprocess.PIPE) as process:
        wait_for(lambda: clips(tmp_path) >= 2)
        next(
            child for child in psutil.Process(process.pid).children() if "spawn_main" in " ".join(child.cmdline())
        ).kill()
        assert b"A worker died" in next(line for line in process.stderr if b"Generating" not in line)
        assert "another run" in damhwa(*call[3:], status=2).stderr
        wait_for(lambda: clips(tmp_path) == clips(unbroken[0]))
        process.send_signal(signal.SIGKILL)
    damhwa(*call[3:])
    assert metrics(tmp_path) == metrics(unbroken[0])


def test_a_run_goes_on_after_a_full_disk_and_ctrl_c(unbroken, tmp_path):
    resource = pytest.importorskip("resource")
    shutil.copytree(unbroken[0], tmp_path, dirs_exist_ok=True)
    lists = tmp_path / "work" / "lists.jsonl"
    whole = lists.read_bytes()
    lists.unlink()
    call = ["experiment", *SIZES, "--jobs", "2", "--out", tmp_path]

    # A limit on a file's size fails a write halfway, as a full disk does.
    room = (len(whole) // 2,) * 2
    failed = damhwa(*call, status=1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, room))
    assert "File too large" in failed.stderr
    assert lists.stat().st_size == room[0]
    assert not (tmp_path / "metrics.json").exists()

    (trials := tmp_path / "work" / "trials.jsonl").unlink()
    with subprocess.Popen([*DAMHWA, *call], stderr=subprocess.PIPE, start_new_session=True) as process:
        wait_for(trials.exists)
        os.killpg(process.pid, signal.SIGINT)
        assert b"Traceback" not in process.communicate(timeout=120)[1]
    assert process.returncode == 130

    damhwa(*call)
    assert sorted(lists.read_bytes().splitlines()) == sorted(whole.splitlines())
    assert metrics(tmp_path) == metrics(unbroken[0])


def test_a_dask_run_that_loses_a_worker_ends_the_same(unbroken, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    dask, address = [sys.executable, "-m", "dask"], f"tcp://127.0.0.1:{port}"
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    calls = [
        ["scheduler", "--port", str(port), *local],
        *[["worker", address, "--nthreads", "1", "--no-nanny", *local]] * 2,
    ]
    cluster = [subprocess.Popen([*dask, *call], stderr=subprocess.DEVNULL, cwd=tmp_path) for call in calls]
    try:
        with subprocess.Popen(
            [*DAMHWA, "experiment", *SIZES, "--scheduler", address, "--out", tmp_path / "run"]
        ) as process:
            wait_for(lambda: (tmp_path / "run/work/lists.jsonl").exists())
            cluster[-1].kill()
    finally:
        for member in cluster:
            member.kill()
            member.wait()
    assert process.returncode == 0
    assert metrics(tmp_path / "run") == metrics(unbroken[0])


def test_other_settings_and_other_files_are_refused(unbroken, tmp_path):
    assert "other settings (seed)" in damhwa("experiment", *SIZES, "--seed", 1, "--out", unbroken[0], status=2).stderr
    assert (unbroken[0] / "metrics.json").exists()
    (tmp_path / "thesis.txt").write_text("mine")
    for command in (["experiment", *SIZES], ["train", "--domain", "example"]):
        assert "holds other files" in damhwa(*command, "--out", tmp_path, status=2).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.txt"]


def test_the_steps_one_by_one_give_the_runs_corpus(unbroken, tmp_path):
    damhwa("corpus", "generate", "--domain", "example", "--train", 30, "--test", 8, "-o", "text.csv", cwd=tmp_path)
    damhwa("corpus", "speak", "text.csv", "--voice", "pyttsx3", "-o", "spoken.jsonl", cwd=tmp_path)
    damhwa(
        "corpus",
        "decode",
        "spoken.jsonl",
        "--domain",
        "example",
        "--text",
        600,
        "--whisper-turns",
        0,
        "-o",
        "decoded.jsonl",
        cwd=tmp_path,
    )
    ours, runs = read_turns(tmp_path / "decoded.jsonl"), read_turns(unbroken[0] / "corpus.jsonl")
    assert [(turn.text, turn.hypotheses) for turn in ours] == [(turn.text, turn.hypotheses) for turn in runs]


def test_the_paper_s_conditions_add_stock_lists_to_the_training_turns_alone(unbroken, tmp_path):
    work = shutil.copytree(unbroken[0] / "work", tmp_path / "out.jsonl.work")
    sizes = ["--domain", "example", "--text", 600, "--whisper-turns", 0]
    damhwa("corpus", "decode", unbroken[0] / "corpus.jsonl", *sizes, "--paper", "-o", work.with_suffix(""))
    engines = {(turn.split, each.engine) for turn in read_turns(work.with_suffix("")) for each in turn.hypotheses or ()}
    assert engines == {("train", "vosk"), ("train", "vosk-stock"), ("test", "vosk")}


def test_training_takes_recordings_and_new_wording(unbroken, tmp_path):
    recording = next(turn for turn in read_turns(unbroken[0] / "corpus.jsonl") if turn.audio)
    rows = [
        {"text": f"{words} 소등", "speech_act": "request", "concept": "light-off"}
        for words in ("전체", "지금", "바로", "모두")
    ]
    rows.append(
        {
            "text": recording.text,
            "audio": recording.audio,
            "speech_act": recording.speech_act,
            "concept": recording.concept,
        }
    )
    rows.append({"prompt": "어느 방인가요?", "text": "옥상", "speech_act": "response", "concept": "light-on-room"})
    call = [
        "train",
        write_rows(tmp_path / "own.jsonl", rows),
        "--text",
        600,
        "--whisper-turns",
        0,
        "--jobs",
        1,
        "--out",
        tmp_path / "model",
    ]
    assert "has no tag 'light-off'" in damhwa(*call, status=1).stderr
    damhwa(*call, "--domain", "example")
    assert (
        json_rows(damhwa("understand", "이제 소등", "--model", tmp_path / "model", "--json").stdout)[0]["concept"]
        == "light-off"
    )


def test_evaluate_counts_errors_in_any_recognizers_lists(tmp_path):
    date = {"speech_act": "response", "concept": "timetable-modify-date", "prompt": "언제로 바꿀까요?"}
    rows = [
        {"text": "3월 2일", "entities": [{"type": "date", "text": "3월 2일"}], "hypotheses": ["삼월 이 일"], **date},
        {
            "text": "모레로 해 줘",
            "entities": [{"type": "date", "text": "모레"}],
            "hypotheses": ["노래를 해 줘", "모레로 해 줘"],
            **date,
        },
    ]
    damhwa("evaluate", write_rows(tmp_path / "t.jsonl", rows), "--out", tmp_path)
    systems = json.loads(metrics(tmp_path))["systems"]
    assert {name: systems["none"][name]["value"] for name in ("wer", "cer", "ser")} == {
        "wer": 0.1667,
        "cer": 0.3333,
        "ser": 0.5,
    }
    assert (
        systems["model3"]["err"]["ser"]["value"],
        systems["model3"]["fixed"],
        systems["oracle"]["cer"]["value"],
    ) == (1, 1, 0)
    assert (systems["none"]["ser"]["low"], systems["none"]["ser"]["high"]) == (0, 1)
