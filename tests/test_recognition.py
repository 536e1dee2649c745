import hashlib
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from rapidfuzz.distance import Levenshtein

from conftest import NOW
from damhwa import Pipeline
from damhwa.asr import Biasing
from damhwa.audio import RATE
from damhwa.audio.degrade import coloured_noise, telephone
from damhwa.inference.clips import Clip
from damhwa.korean.text import letters
from damhwa.runtime.errors import InputError, ModelError
from damhwa.runtime.resources import DEFAULT_MODEL

REQUEST = "내일 오후 2시에 동창회 일정 추가해 줘."


@pytest.mark.parametrize("engine", ["auto", "vosk", "whisper"])
def test_each_engine_hears_a_request(pipeline, clip, engine):
    result = replace(pipeline, engine=engine).transcribe(clip(REQUEST), now=NOW)
    assert letters(result.text) == letters(REQUEST)
    assert "2시" in result.text
    assert result.concept == "timetable-add"
    assert result.status == "ok" or engine == "vosk"  # alone, it may doubt its words
    assert [entity.value for entity in result.entities] == ["2027-03-02", "14:00", None]
    assert engine == "auto" or result.engine == engine


def test_vosk_gives_ten_distinct_written_hypotheses_whatever_came_before(pipeline, say):
    def listed(text):
        return pipeline.engines.recognize("vosk", Clip(say(text)), Biasing())

    first = listed("금요일에 동창회가 있는지 알아봐 줄래?")
    listed(REQUEST)
    assert listed("금요일에 동창회가 있는지 알아봐 줄래?") == first
    assert 3 <= len({letters(h.text) for h in first}) == len(first) <= 10
    assert [h.score for h in first] == sorted((h.score for h in first), reverse=True)
    assert not any(set(h.text) & set("[]+<") or " 에 " in h.text for h in first)


def test_stock_vosk_works_and_its_folder_stays_untouched(pipeline, clip):
    def state():
        stock = Path(os.environ["DAMHWA_VOSK_MODEL"])
        return {
            path: hashlib.md5(path.read_bytes()).digest() if path.suffix == ".conf" else path.stat().st_mtime_ns
            for path in stock.rglob("*")
        }

    before = state()
    result = replace(pipeline, engine="vosk-stock", reranker="none").transcribe(clip(REQUEST))
    assert result.engine == "vosk-stock"
    assert "일정" in result.text
    assert "[" not in result.text
    assert state() == before


def test_a_listed_name_is_heard_by_vosk_under_a_korean_path(pipeline, clip, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(shutil.copytree(DEFAULT_MODEL, tmp_path / "사용자")))
    sound = clip("내일 민보겸 씨하고 약속 잡아 줘.")
    assert "민보겸" not in replace(pipeline, engine="vosk").transcribe(sound).text
    result = Pipeline.load(tmp_path / "사용자", engine="vosk", names={"person": ["민보겸", "제갈소담"]}).transcribe(
        sound
    )
    assert ("person", "민보겸") in result.form.key[2]


def test_a_clear_change_of_subject_beats_the_prompt(pipeline, clip):
    result = pipeline.transcribe(clip("내일 아침 7시에 깨워 줘."), prompt="누구와 만나세요?")
    assert result.concept == "alarm-add"


def test_another_subject_is_transcribed_as_it_was_said(pipeline, clip):
    text = "경제 성장률이 예상보다 높게 나타났습니다."
    result = pipeline.transcribe(clip(text))
    assert (result.concept, result.entities) == ("none", ())
    assert "예상보다" in result.text


def test_telephone_speech_goes_straight_to_whisper(pipeline, say):
    result = pipeline.transcribe(telephone(say(REQUEST)))
    assert (result.engine, result.concept) == ("whisper", "timetable-add")


@pytest.mark.parametrize("gain", [0.002, 8])
def test_quiet_and_clipped_speech(pipeline, say, gain):
    assert pipeline.transcribe((say(REQUEST) * gain).clip(-1, 1)).concept == "timetable-add"


def music():
    seconds = np.arange(RATE // 2) / RATE
    notes = [
        sum(np.sin(2 * np.pi * hertz * n * seconds) / n for n in range(1, 6)) * np.exp(-3 * seconds)
        for hertz in (262, 330, 392, 523)
    ]
    return np.concatenate(notes * 3) / 4


@pytest.mark.parametrize("engine", ["auto", "vosk", "whisper"])
@pytest.mark.parametrize(
    "sound", [np.zeros(RATE), np.zeros(0), np.ones(3), coloured_noise(5, np.random.default_rng(0)), music()]
)
def test_no_text_without_speech(pipeline, engine, sound):
    result = replace(pipeline, engine=engine).transcribe(sound, prompt="몇 시로 바꿀까요?")
    assert (result.status, result.text, result.form) == ("no-speech", "", None)


def test_whisper_neither_invents_nor_echoes_on_noise_that_passes_for_speech(pipeline):
    noise = Clip(coloured_noise(3, np.random.default_rng(1)), is_trimmed=True)
    assert pipeline.engines.recognize("whisper", noise, Biasing(prompt="다음 주 수요일로 바꿀까요?")) == []


def test_a_long_recording_is_cut_with_times(pipeline, say):
    sound = np.concatenate([np.r_[np.zeros(12 * RATE), say(REQUEST)]] * 3)
    results = list(replace(pipeline, engine="vosk").segments(sound))
    assert [result.id for result in results] == ["#1", "#2", "#3"]
    assert [result.start for result in results] == pytest.approx(
        [12 + n * len(sound) / 3 / RATE for n in range(3)], abs=0.6
    )
    assert {result.concept for result in results} == {"timetable-add"}
    with pytest.raises(InputError, match="segments"):
        pipeline.transcribe(sound)


@pytest.mark.parametrize(("variable", "other"), [("DAMHWA_VOSK_MODEL", "whisper"), ("DAMHWA_WHISPER_MODEL", "vosk")])
def test_auto_says_once_that_an_engine_is_missing(say, monkeypatch, tmp_path, caplog, variable, other):
    monkeypatch.setenv(variable, str(tmp_path))
    pipeline = Pipeline.load()
    assert {pipeline.transcribe(sound).engine for sound in (say(REQUEST), telephone(say(REQUEST)), say(REQUEST))} == {
        other
    }
    assert caplog.text.count("Going on without") == 1


def test_a_damaged_or_newer_model_is_refused(tmp_path):
    folder = shutil.copytree(DEFAULT_MODEL, tmp_path / "model")
    (folder / "understanding.npz").write_bytes(b"x")
    with pytest.raises(ModelError, match="damaged"):
        Pipeline.load(folder)
    (folder / "model.json").write_text('{"format": 99}')
    with pytest.raises(ModelError, match="format 99"):
        Pipeline.load(folder)


def test_threads_that_share_a_new_pipeline_get_the_same_results(pipeline, clip):
    files = [
        clip(text) for text in (REQUEST, "경제 성장률이 예상보다 높게 나타났습니다.", "내일 아침 7시에 깨워 줘.")
    ] * 2
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(partial(Pipeline.load().transcribe, now=NOW), files))
    assert together == [pipeline.transcribe(file, now=NOW) for file in files]


@pytest.mark.parametrize("count", [1, 3])
def test_whisper_stops_where_the_speech_ends(pipeline, say, count):
    texts = ["고맙습니다.", REQUEST, "그리고 금요일 약속은 취소해 줘."][:count]
    sound = np.concatenate([np.r_[np.zeros(9 * RATE, np.float32), say(text)] for text in texts])[9 * RATE :]
    heard = pipeline.engines.recognize("whisper", Clip(sound, is_trimmed=True), Biasing())
    assert Levenshtein.normalized_distance(letters(heard[0].text), letters("".join(texts))) <= 0.2
    own = [each.score for each in heard if "suggested" not in each.extra]
    assert own == sorted(own, reverse=True)


@pytest.mark.parametrize("folder", sorted(Path(__file__).with_name("models").iterdir()), ids=lambda path: path.name)
def test_a_model_from_each_release_still_hears(clip, folder):
    result = Pipeline.load(folder, engine="vosk").transcribe(clip("거실 불 좀 켜 줘."))
    assert result.form.key == ("request", "light-on", {("room", "거실")})
