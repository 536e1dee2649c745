"""The whole of what was said, nothing that was not, and the sound before the domain."""

import json
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from conftest import damhwa, json_rows
from damhwa import Hypothesis, Pipeline
from damhwa.asr import Biasing
from damhwa.asr.registry import ENGINES, Engine
from damhwa.asr.splices import Alignment
from damhwa.audio import RATE
from damhwa.audio.degrade import add_noise, telephone
from damhwa.audio.speech import segments
from damhwa.inference.clips import Clip
from damhwa.korean.text import letters
from damhwa.runtime.resources import DEFAULT_MODEL

SENTENCES = [
    "경제 성장률이 예상보다 높게 나타났습니다.",
    "많은 사람들이 바다를 보러 여행을 떠납니다.",
    "이 연구는 우리 사회의 변화를 보여 줍니다.",
    "할머니께서는 마당에 사과나무를 심으셨습니다.",
    "그래서 우리는 새로운 방법을 찾아야 합니다.",
]


def error_rate(text, reference):
    return Levenshtein.distance(letters(text), letters(reference)) / len(letters(reference))


def joined(sounds, pause=0.3):
    return np.concatenate([np.r_[sound, np.zeros(int(pause * RATE), np.float32)] for sound in sounds])


def whisper_s(text, score, **extra):
    return Hypothesis(text, score, "whisper", {"mean_score": score / len(text), **extra})


@pytest.fixture(scope="module")
def biased(tmp_path_factory):
    """A model whose rankers care for nothing but the domain's wording and a short text."""
    folder = shutil.copytree(DEFAULT_MODEL, tmp_path_factory.mktemp("biased") / "model")
    index = json.loads((folder / "model.json").read_bytes())
    for pool in index["settings"]["pools"].values():
        pool["rankers"] = {name: {"domain wording": 1000, "length": -1000} for name in pool["rankers"]}
    (folder / "model.json").write_text(json.dumps(index))
    return Pipeline.load(folder)


def test_a_passage_is_heard_whole(pipeline, say):
    result = pipeline.transcribe(joined(map(say, SENTENCES)))
    assert error_rate(result.text, " ".join(SENTENCES)) < 0.1
    assert result.concept == "none"


def test_speech_after_an_early_ending_is_heard(pipeline, say, monkeypatch):
    decoder = pipeline.engines.get("whisper")._decoder
    search, calls = decoder.search, []

    def ending_early_once(sound, start, most, penalty):
        calls.append(best := search(sound, start, most, penalty)[0])
        places = best.places[: len(best.places) // 2]
        early = best._replace(tokens=best.tokens[: len(places)], places=places, score=-1 - penalty(places))
        return [early if len(calls) == 1 else best]

    monkeypatch.setattr(decoder, "search", ending_early_once)
    result = replace(pipeline, engine="whisper").transcribe(joined(map(say, SENTENCES[:2])))
    assert error_rate(result.text, " ".join(SENTENCES[:2])) < 0.1


@pytest.mark.parametrize(("word", "times"), [("여보세요?", 4), ("감사합니다.", 5)])
def test_real_repetition_is_no_loop(pipeline, say, word, times):
    assert error_rate(pipeline.transcribe(joined([say(word)] * times)).text, word * times) <= 0.1


def test_a_ranker_never_adds_a_repetition(pipeline):
    five, six = (" ".join(["감사합니다"] * times) for times in (5, 6))
    assert pipeline.rerank([whisper_s(five, -12.1), whisper_s(six, -12.11)]).text == five


def test_speech_that_no_engine_understands_is_unsure(pipeline, say, monkeypatch):
    monkeypatch.setattr(pipeline.engines, "recognize", lambda *_, **__: [])
    for engine in ("auto", "vosk", "whisper"):
        result = replace(pipeline, engine=engine).transcribe(say(SENTENCES[0]))
        assert (result.status, result.text) == ("unsure", "")


def test_a_turn_that_was_not_understood_is_the_one_to_repeat(pipeline, say, monkeypatch):
    monkeypatch.setattr(pipeline.engines, "recognize", lambda *_: [])
    conversation = pipeline.conversation()
    conversation.understand("네")
    conversation.system("삭제할까요?")
    conversation.transcribe(say(SENTENCES[0]))
    conversation.system("다시 한번 말씀해 주세요.", asks_to_repeat=True)
    assert conversation.context.earlier_attempts == ()


@pytest.mark.parametrize("reranker", ["none", "discourse"])
@pytest.mark.parametrize(
    "extra", [{"language": "ko"}, {"language": "kor"}, {"suggested": True}, {"korean_score": None}]
)
def test_another_recognizer_s_fields_mean_nothing_here(pipeline, reranker, extra):
    result = replace(pipeline, reranker=reranker).rerank([Hypothesis("내일 회의 잡아 줘", extra=extra)])
    assert (result.status, result.concept) == ("ok", "timetable-add")


@pytest.mark.parametrize("engine", ["auto", "vosk", "whisper"])
@pytest.mark.parametrize(("hertz", "seconds", "times"), [(1000, 0.05, 7), (440, 0.4, 1), (220, 0.25, 2)])
def test_a_beep_is_no_yes_even_if_it_passes_the_detector(pipeline, engine, hertz, seconds, times):
    beep = 0.4 * np.sign(np.sin(2 * np.pi * hertz * np.arange(int(seconds * RATE)) / RATE))
    conversation = replace(pipeline, engine=engine).conversation(prompt="삭제할까요?")
    assert conversation.hear(Clip(joined([beep] * times), is_trimmed=True)).status == "no-speech"


@pytest.mark.parametrize("engine", ["auto", "vosk", "whisper"])
def test_a_crowd_s_murmur_is_no_speech(pipeline, say, engine):
    random = np.random.default_rng(0)
    voices = [np.roll(np.resize(say(text), 4 * RATE), random.integers(4 * RATE)) for text in SENTENCES * 4]
    assert replace(pipeline, engine=engine).transcribe(sum(voices) / 8).status == "no-speech"


@pytest.mark.parametrize("text", ["오후 네 시.", "월요일로 바꿔 줘.", SENTENCES[0]])
def test_one_voice_in_loud_noise_is_plain_speech(say, text):
    random = np.random.default_rng(0)
    hiss = random.standard_normal(RATE).astype(np.float32)
    assert Clip(add_noise(joined([say(text)], 0.5), hiss, 5, random)).is_distinct


def test_a_new_word_that_kiwi_cuts_in_a_syllable_keeps_the_first_choice_open(pipeline):
    heard = ["멘토링 상대가 예린 선배가 아니라 태오 선배야 수정해줘오.", "멘토링 상대가 예린 선배가 아니라 태오 선배야"]
    assert pipeline.rerank(heard).text == heard[0]


def test_english_is_not_turned_into_a_korean_command(pipeline, tmp_path):
    subprocess.run(["espeak-ng", "-v", "en-us", "-w", tmp_path / "a.wav", "Please set an alarm for tomorrow morning."])
    result = pipeline.transcribe(tmp_path / "a.wav")
    assert (result.status, result.concept, result.entities) == ("unsure", "none", ())
    assert "tomorrow morning" in result.text
    assert replace(pipeline, engine="vosk").transcribe(tmp_path / "a.wav").status == "unsure"


@pytest.mark.parametrize("text", SENTENCES[:3])
def test_vosk_alone_is_unsure_of_another_subject(pipeline, clip, text):
    assert replace(pipeline, engine="vosk").transcribe(clip(text)).status == "unsure"


def test_no_weights_bend_another_subject(biased):
    heard = [whisper_s("강의는 고대 철학의 흐름을 다룹니다", -2), whisper_s("강의는 오후 철학의 흐름을 다룹니다", -2.1)]
    assert biased.rerank(heard).text == heard[0].text


def test_no_weights_overrule_a_clear_sound_or_shorten_it(biased):
    said = whisper_s("내일 일정 말고 날씨 알려 줘", -0.5)
    for rival in (
        whisper_s("내일 일정 말고 날짜 알려 줘", -15, suggested="rescored"),
        whisper_s("내일 일정 알려 줘", -0.6),
    ):
        assert biased.rerank([said, rival]).text == said.text


def test_the_domain_settles_a_close_call_on_its_subject(pipeline):
    heard = [whisper_s("내일 일종 알려 줘", -2), whisper_s("내일 일정 알려 줘", -2.5)]
    assert pipeline.rerank(heard).text == "내일 일정 알려 줘"


def test_other_texts_are_scored_on_whisper_s_own_scale(pipeline, say):
    whisper = pipeline.engines.get("whisper")
    hearing = whisper._hear(Clip(say("내일 일정 알려 줘.")).speech)
    best = hearing.hypotheses(hearing.search())[0]
    same, other = hearing.scored({best.text: "rescored", "모레 약속 지워 줘.": "rescored"})
    assert same.score == pytest.approx(best.score, abs=0.2)
    assert other.score < best.score - 15


def test_splices_leave_written_text_as_written():
    alignment = Alignment(
        "금리가 3.5% 오른 1970년에, Zoom 미팅을 했어요.", "금니가 삼 점 오 퍼센트 오른 천구백칠십 년에 줌 미팅을 해써요"
    )
    assert alignment.respelled() == "금니가 3.5% 오른 1970년에, Zoom 미팅을 해써요."
    assert alignment.splices() == [
        "금니가 3.5% 오른 1970년에, Zoom 미팅을 했어요.",
        "금리가 3.5% 오른 1970년에, Zoom 미팅을 해써요.",
    ]


words = st.lists(st.sampled_from("내일 3시에 세 시에 회의 15분, 취소해 줘. 열 두 1970년 아".split()), max_size=8).map(
    " ".join
)


@given(words, words)
def test_respelling_keeps_what_the_other_text_says(written, other):
    assert letters(Alignment(written, other).respelled()) == letters(other)
    assert Alignment(written, written).respelled() == written


def test_both_speakers_of_a_call_are_heard(pipeline, say):
    first, second = say(SENTENCES[0]), say(SENTENCES[1])
    call = np.c_[np.r_[first, np.zeros_like(second)], np.r_[np.zeros_like(first), second / 4]]
    assert error_rate(pipeline.transcribe(call).text, " ".join(SENTENCES[:2])) < 0.1


def test_short_answers_on_the_telephone_are_found_in_a_long_recording(say):
    answers = [say(text) for text in ("네.", "어.", "응.", "아니.")]
    assert len(list(segments([telephone(joined(answers, pause=1.5))]))) == 4


def test_headerless_and_cut_files_through_the_command(say, tmp_path):
    (tmp_path / "a.pcm").write_bytes((say(SENTENCES[0]) * 30000).astype("<i2").tobytes())
    for name, pause in (("short.wav", 1), ("long.wav", 30)):
        soundfile.write(path := tmp_path / name, joined([say("내일 일정 알려 줘.")] * 3, pause), RATE)
        path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    done = damhwa("transcribe", tmp_path, "--json")
    results = {row["id"]: row for row in json_rows(done.stdout)}
    assert error_rate(results["a"]["text"], SENTENCES[0]) < 0.1
    assert {name for name, row in results.items() if "cut short" in row.get("message", "")} == {"short", "long#2"}
    assert (results["short"]["status"], results["long#1"]["status"]) == ("unsure", "ok")
    assert "cut short" in done.stderr


class Parrot:
    def __init__(self, setup):
        self.setup = setup

    def recognize(self, samples, biasing):
        assert biasing == Biasing(prompt="몇 시로 바꿀까요?")
        return [Hypothesis("오후 3시", engine="parrot")]


def test_a_third_engine_needs_only_its_description(pipeline, clip, monkeypatch):
    monkeypatch.setitem(ENGINES, "parrot", Engine(f"{__name__}:Parrot", takes=("prompt",)))
    result = replace(pipeline, engine="parrot").transcribe(clip("네."), prompt="몇 시로 바꿀까요?")
    assert (result.text, result.engine, result.entities[0].value) == ("오후 3시", "parrot", "15:00")
