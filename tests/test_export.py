import json
import logging
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import soundfile
from typer.testing import CliRunner

from damhwa.cli.app import app
from damhwa.core.turns import Entity, Hypothesis, Turn
from damhwa.corpus.exporting import Exported, export_turns
from damhwa.formats.importing import import_turns
from damhwa.formats.turn_files import write_turns
from damhwa.runtime.errors import InputError, UsageError

TAGS = {
    "turn_id": "a",
    "role": "user",
    "dialogue": "d",
    "prompt": "언제요?",
    "speech_act": "response",
    "concept": "alarm-add-date",
    "entities": [{"type": "date", "text": "모레"}],
}


@pytest.fixture
def audio(tmp_path):
    """Two seconds of stereo at 44.1 kHz: silence, then a tone."""
    tone = 0.5 * np.sin(2 * np.pi * 440 * np.arange(44_100) / 44_100)
    soundfile.write(path := tmp_path / "take.flac", np.column_stack([np.r_[0 * tone, tone]] * 2), 44_100)
    return path


@pytest.fixture
def turns(audio):
    answer = Turn("a", "d", text="모레 아침", audio=audio, start=1.25, end=1.75, voice="kokoro:mina")
    return [
        Turn("s", "d", "system", "언제요?"),
        replace(answer, speech_act="response", concept="alarm-add-date", entities=(Entity("date", "모레"),)),
        Turn("b", text="네\n좋아요", audio=audio, split="test"),
        Turn("c", text="소리 없음"),
        Turn("d", audio=audio),
    ]


@pytest.fixture
def out(tmp_path):
    return tmp_path.resolve() / "new" / "내보내기"


def lines(path):
    return path.read_text("utf-8").splitlines()


def rows(path):
    return [json.loads(line) for line in lines(path)]


def test_the_command_writes_kaldi_and_reports_what_it_left_out(turns, out, tmp_path, caplog):
    caplog.set_level(logging.INFO, "damhwa")
    write_turns(file := tmp_path / "turns.jsonl", turns)
    assert (
        CliRunner().invoke(app, ["corpus", "export", str(file), "--format", "kaldi", "--out", str(out)]).exit_code == 0
    )
    assert caplog.messages == [
        f"Wrote {out}: 1 train, 1 test",
        "Left out: 1 system rows without audio, 1 without audio, 1 without text",
    ]
    assert lines(out / "train/wav.scp") == [f"kokoro_mina-a {out / 'train/wav/kokoro_mina-a.wav'}"]
    assert lines(out / "train/spk2utt") == ["kokoro_mina kokoro_mina-a"]
    assert lines(out / "train/utt2dur") == ["kokoro_mina-a 0.5"]
    assert lines(out / "test/text") == ["utt_b 네 좋아요"]
    assert lines(out / "test/utt2spk") == ["utt_b utt_b"]
    assert [(turn.text, turn.voice) for turn in import_turns(out / "train")] == [("모레 아침", "kokoro_mina")]


def test_audio_is_cut_and_converted(turns, out):
    export_turns(turns, "nemo", out)
    wav = out / "train/wav/kokoro_mina-a.wav"
    info = soundfile.info(wav)
    assert (info.samplerate, info.channels, info.subtype, info.frames) == (16_000, 1, "PCM_16", 8000)
    assert soundfile.read(wav)[0].std() == pytest.approx(0.5 / np.sqrt(2), abs=0.01)
    assert rows(out / "train/manifest.json") == [
        {"audio_filepath": str(wav), "duration": 0.5, "text": "모레 아침", "speaker": "kokoro_mina", **TAGS}
    ]


def test_lhotse(turns, out):
    export_turns(turns, "lhotse", out)
    (recording,), (supervision,) = rows(out / "train/recordings.jsonl"), rows(out / "train/supervisions.jsonl")
    assert recording["sources"][0]["source"] == str(out / "train/wav/kokoro_mina-a.wav")
    assert (recording["id"], recording["num_samples"], recording["duration"]) == ("kokoro_mina-a", 8000, 0.5)
    assert (supervision["recording_id"], supervision["start"], supervision["duration"]) == ("kokoro_mina-a", 0, 0.5)
    assert (supervision["text"], supervision["custom"]) == ("모레 아침", TAGS)


def test_audiofolder_has_the_same_text_columns_in_every_split(turns, out):
    export_turns(turns, "audiofolder", out)
    (train,), (test,) = rows(out / "train/metadata.jsonl"), rows(out / "test/metadata.jsonl")
    assert list(train) == list(test)
    assert {type(value) for value in (*train.values(), *test.values())} == {str}
    assert (test["file_name"], test["concept"]) == ("wav/utt_b.wav", "")
    assert soundfile.info(out / "test" / test["file_name"]).duration == 2
    assert json.loads(train["entities"]) == TAGS["entities"]


def test_pairs_take_the_prompt_and_never_a_results_own_guess(turns, out):
    heard = (Hypothesis("모래 아침", -1.5, "vosk"), Hypothesis("모레 아침"))
    turns[1] = replace(turns[1], hypotheses=heard)
    turns[2] = replace(turns[2], hypotheses=heard, status="ok")
    assert export_turns(turns, "pairs", out) == Exported(
        {"train": 1}, {"system rows": 1, "results, whose text is no reference": 1, "without hypotheses": 2}
    )
    assert rows(out / "train/pairs.jsonl") == [
        {
            "id": "a",
            "prompt": "언제요?",
            "hypotheses": ["모래 아침", "모레 아침"],
            "scores": [-1.5, None],
            "engines": ["vosk", ""],
            "reference": "모레 아침",
        }
    ]


def test_awkward_names_stay_inside_apart_and_in_kaldis_order(audio, out):
    ids = ["x", "X", "x", "x_2", "../../x", "가", "나", "CON", "y" * 300]
    voices = ["a", "A", "a-b", "a b", "utt_x", "민아", None]
    turns = [
        Turn(name, text="네", audio=audio, end=0.01, voice=voice, split="../up") for name in ids for voice in voices
    ]
    export_turns(turns, "kaldi", out)
    (split,) = out.iterdir()
    assert list(out.parent.iterdir()) == [out]
    assert len({path.name.lower() for path in (split / "wav").iterdir()}) == len(turns)
    pairs = [line.split() for line in lines(split / "utt2spk")]
    assert pairs == sorted(pairs) == sorted(pairs, key=lambda pair: pair[::-1])
    assert all(re.fullmatch(r"[\w-]+", name, re.ASCII) and name.startswith(speaker) for name, speaker in pairs)
    assert len(lines(split / "spk2utt")) == len(voices) - 1 + len(ids)


def test_a_folder_with_files_is_refused_and_an_empty_one_is_filled(turns, out):
    out.mkdir(parents=True)
    (notes := out / "notes.txt").write_text("mine")
    with pytest.raises(UsageError, match=r"already holds notes\.txt"):
        export_turns(turns, "kaldi", out)
    with pytest.raises(UsageError, match="cannot be a folder"):
        export_turns(turns, "kaldi", notes)
    assert (list(out.iterdir()), notes.read_text()) == ([notes], "mine")
    notes.unlink()
    export_turns(turns, "kaldi", out)
    assert sorted(path.name for path in out.iterdir()) == ["test", "train"]


@pytest.mark.parametrize(
    ("change", "message"), [({"audio": Path("gone.wav")}, "cannot be opened"), ({"start": 5}, "ends before")]
)
def test_a_failure_leaves_nothing(turns, audio, out, tmp_path, change, message):
    turns[2] = replace(turns[2], **change)
    with pytest.raises(InputError, match=f"row b: .*{message}"):
        export_turns(turns, "lhotse", out)
    assert list(tmp_path.iterdir()) == [audio]


def test_nothing_to_export(out):
    with pytest.raises(InputError, match="no row can be exported as nemo: 1 without audio"):
        export_turns([Turn("a", text="네")], "nemo", out)
    assert not out.exists()
