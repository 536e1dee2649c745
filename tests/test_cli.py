import shutil
import signal
import subprocess
import sys

import pytest

from conftest import DAMHWA, damhwa, json_rows, wait_for, write_rows
from damhwa import read_turns

ANSWER = "다음 주 목요일로 해 줘."


def test_the_command_line_loads_no_numerical_library_for_help():
    check = "import sys, damhwa.cli.app; print([name for name in ('numpy', 'pydantic', 'rich') if name in sys.modules])"
    assert subprocess.check_output([sys.executable, "-c", check], text=True) == "[]\n"


def test_one_clip_shows_transcript_form_and_hypotheses(clip):
    shown = damhwa("transcribe", clip(ANSWER), "--prompt", "언제로 바꿀까요?", "--now", "2027-03-01T09:00").stdout
    assert shown.startswith("다음 주 목요일로 해")
    assert "response  timetable-modify-date  date/to: 다음 주 목요일 (2027-03-11)" in shown
    assert "hypothesis" in shown


def test_standard_input(clip):
    (row,) = json_rows(damhwa("transcribe", "-", "--json", "--engine", "vosk", input=clip(ANSWER).read_bytes()).stdout)
    assert row["text"].startswith("다음 주 목요일")


def test_a_folder_goes_on_past_a_bad_file(clip, tmp_path):
    shutil.copy(clip(ANSWER), tmp_path / "나 대답.mp3")
    (tmp_path / "가 깨진.wav").write_bytes(b"RIFF")
    (tmp_path / "notes.txt").write_text("not audio")
    damhwa("transcribe", tmp_path, "--engine", "vosk", "-o", tmp_path / "out.csv", status=1)
    bad, good = read_turns(tmp_path / "out.csv")
    assert (bad.id, bad.status, good.id, good.engine) == ("가 깨진", "error", "나 대답", "vosk")
    assert "not readable as audio" in bad.message


def test_a_manifest_keeps_order_and_fields_and_ignores_the_answers(clip, tmp_path):
    sound = clip(ANSWER)
    rows = [
        {"dialogue": "a", "speaker": "system", "text": "언제로 바꿀까요?"},
        {
            "dialogue": "b",
            "speaker": "system",
            "text": "네?",
            "speech_act": "ask-ref",
            "concept": "timetable-search-date",
        },
        {
            "id": "b1",
            "dialogue": "b",
            "audio": sound,
            "note": [1],
            "text": "고마워",
            "concept": "none",
            "speech_act": "expressive",
        },
        {"id": "a1", "dialogue": "a", "audio": sound},
    ]
    results = json_rows(
        damhwa("transcribe", write_rows(tmp_path / "t.jsonl", rows), "--json", "--engine", "vosk", "--jobs", 2).stdout
    )
    assert [(row["id"], row["concept"]) for row in results] == [
        ("b1", "timetable-search-date"),
        ("a1", "timetable-modify-date"),
    ]
    assert results[0]["note"] == [1]


def test_a_killed_batch_goes_on_where_it_stopped(clip, tmp_path):
    manifest = write_rows(tmp_path / "t.jsonl", [{"audio": clip(ANSWER), "now": "2027-03-01"}] * 40)
    call, journal = (
        ["transcribe", manifest, "--engine", "vosk", "--jobs", "1", "-o", tmp_path / "out.jsonl"],
        tmp_path / "out.jsonl.partial",
    )
    with subprocess.Popen([*DAMHWA, *call]) as process:
        wait_for(lambda: journal.exists() and journal.read_bytes().count(b"\n") >= 2)
        process.send_signal(signal.SIGKILL)
    assert "Going on from an earlier run" in damhwa(*call).stderr
    results = read_turns(tmp_path / "out.jsonl")
    assert [result.id for result in results] == [str(number) for number in range(1, 41)]
    assert len({(result.text, result.confidence, result.entities) for result in results}) == 1
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out.jsonl", "t.jsonl"]


def test_understand_and_rerank(tmp_path):
    assert json_rows(damhwa("understand", "내일 알람 꺼 줘", "--json").stdout)[0]["concept"] == "alarm-delete"
    rows = [{"prompt": "몇 시로 바꿀까요?", "hypotheses": [{"text": "시청"}, {"text": "세 시"}]}, {"text": "네"}]
    chosen, failed = json_rows(
        damhwa("rerank", write_rows(tmp_path / "t.jsonl", rows), "--reranker", "model4", "--json", status=1).stdout
    )
    assert (chosen["text"], failed["message"]) == ("세 시", "the row has no hypotheses")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["understand", "네", "--now", "tomorrow"], "--now should be a time"),
        (["understand", "t.jsonl", "-o", "t.jsonl"], "is also an input"),
        (["understand", "네", "-o", "out.docx"], "extension"),
        (["transcribe", "a.wav", "b.wav", "-o", "out.srt"], "one recording"),
        (["experiment", "--out", "run", "--voice", "siri"], "no voice 'siri'"),
    ],
)
def test_a_wrong_call_ends_with_status_2(tmp_path, arguments, cause):
    write_rows(tmp_path / "t.jsonl", [{"text": "네"}])
    assert cause in damhwa(*arguments, status=2, cwd=tmp_path).stderr


def test_doctor_tells_what_to_do(tmp_path, monkeypatch):
    monkeypatch.setenv("DAMHWA_VOSK_MODEL", str(tmp_path))
    findings = {row["part"]: row for row in json_rows(damhwa("doctor", "--json").stdout)}
    assert (findings["default model"]["state"], findings["Vosk model"]["state"]) == ("ok", "missing")
    assert "DAMHWA_VOSK_MODEL" in findings["Vosk model"]["detail"]


@pytest.mark.parametrize("engine", ["auto", "vosk"])
def test_the_demo_shows_a_turn_that_context_corrects(engine):
    assert "Context corrected the words of 1 turn." in damhwa("demo", "--engine", engine).stdout
