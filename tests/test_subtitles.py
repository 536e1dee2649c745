from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st

from conftest import damhwa, json_rows, write_rows
from damhwa import DamhwaError, Hypothesis, Pipeline, Turn, Word, read_turns, write_turns
from damhwa.audio import RATE
from damhwa.audio.speech import audible_span
from damhwa.formats.cues import LINE_LETTERS, LONGEST_SECONDS, cues_of
from damhwa.inference.clips import Clip
from damhwa.inference.word_times import timed_words

PHRASES = ("내일 오전에", "가족 모임", "일정 추가해 줘.")


@pytest.fixture(scope="module")
def joined(say):
    """Phrases after pauses of known length, and their starts."""
    sound, starts = np.zeros(0, np.float32), []
    for phrase, pause in zip(PHRASES, (2, 0.3, 0.4), strict=True):
        speech = say(phrase)
        sound = np.r_[sound, np.zeros(round(pause * RATE), np.float32)]
        starts.append(len(sound) / RATE)
        sound = np.r_[sound, speech[audible_span(speech, 0, 0)]]
    return np.r_[sound, np.zeros(RATE, np.float32)], starts


@pytest.mark.parametrize("engine", ["whisper", "vosk"])
def test_words_start_where_they_were_said(pipeline, joined, engine):
    sound, starts = joined
    result = Pipeline(pipeline.model, pipeline.engines, engine).transcribe(sound, word_times=True)
    heard = {word.text[:2]: word.start for word in result.words}
    assert [heard[phrase[:2]] for phrase in PHRASES] == pytest.approx(starts, abs=0.15)
    assert result.words[-1].end == pytest.approx(len(sound) / RATE - 1, abs=0.15)
    assert pipeline.transcribe(sound).words is None


def test_times_count_from_the_start_of_a_long_file(joined, tmp_path):
    sound, starts = joined
    soundfile.write(path := tmp_path / "long.flac", np.r_[np.zeros(30 * RATE), sound], RATE)
    rows = json_rows(damhwa("transcribe", path, "--word-times", "--json", "--engine", "vosk").stdout)
    assert rows[0]["words"][0] == {
        "text": "내일",
        "start": pytest.approx(30 + starts[0], abs=0.15),
        "end": rows[0]["words"][0]["end"],
    }


def test_transcribe_says_what_to_call_for_a_long_recording(pipeline):
    with pytest.raises(DamhwaError, match=r"was not transcribed; call segments\(\)"):
        pipeline.transcribe(np.zeros(29 * RATE))


texts = st.lists(st.text("가나다는을.,A1<", min_size=1, max_size=25), min_size=1, max_size=30)


@given(texts, st.lists(st.tuples(st.text("가나다1", max_size=3), st.floats(0, 3)), max_size=8), st.integers(0, 9))
def test_any_text_gets_ordered_times_within_its_clip(words, pieces, seed):
    dice = np.random.default_rng(seed)
    sound = dice.standard_normal(2 * RATE) * np.repeat(dice.integers(0, 2, 10), RATE // 5)
    pieces = tuple(Word(text, start, start + 0.1) for text, start in sorted(pieces, key=lambda piece: piece[1]))
    timed = timed_words(" ".join(words), [Hypothesis("가", pieces=pieces)], Clip(sound, is_trimmed=True, start=5))
    assert [word.text for word in timed] == words
    assert all(5 <= word.start < word.end <= 7 for word in timed)
    assert all(before.end <= after.start for before, after in pairwise(timed))


@given(texts, st.lists(st.floats(0.02, 9), min_size=60, max_size=60), st.booleans())
def test_cues_keep_every_letter_and_every_limit(words, lengths, is_timed):
    times = np.cumsum(lengths).tolist()
    timed = tuple(Word(text, *times[2 * at : 2 * at + 2]) for at, text in enumerate(words))
    cues = list(cues_of(Turn(text=" ".join(words), start=0, end=timed[-1].end, words=timed if is_timed else None)))
    assert "".join(line for cue in cues for line in cue.lines).replace(" ", "") == "".join(words)
    assert all(len(cue.lines) <= 2 and max(map(len, cue.lines)) <= LINE_LETTERS for cue in cues)
    assert all(0 < cue.end - cue.start <= LONGEST_SECONDS + 1e-6 for cue in cues)
    assert all(before.end <= after.start + 1e-6 for before, after in pairwise(cues))


def test_cues_break_between_phrases():
    text = "우리가 지금 할 수 있는 일은 많지 않지만 작은 것부터 하나씩 바꿔 나가면 됩니다. "
    text += "오늘은 그 첫 번째 이야기를 들려 드리겠습니다."
    assert [cue.lines for cue in cues_of(Turn(text=text, start=0, end=11))] == [
        ("우리가 지금 할 수 있는 일은", "많지 않지만"),
        ("작은 것부터", "하나씩 바꿔 나가면 됩니다."),
        ("오늘은 그 첫 번째 이야기를", "들려 드리겠습니다."),
    ]


@pytest.mark.parametrize("suffix", [".jsonl", ".csv"])
def test_word_times_are_read_back(tmp_path, suffix):
    write_turns(path := tmp_path / f"a{suffix}", turns := [Turn("1", text="네", words=(Word("네", 0.5, 0.75),))])
    assert read_turns(path) == turns


@pytest.mark.parametrize("own", [3, "3", "네 아니요", ["네"], [{"word": "네", "start": 0}]])
def test_a_file_s_own_words_field_is_kept(tmp_path, own):
    write_turns(tmp_path / "b.jsonl", read_turns(write_rows(tmp_path / "a.jsonl", [{"text": "네", "words": own}])))
    assert json_rows((tmp_path / "b.jsonl").read_text("utf-8"))[0]["words"] == own


def test_a_row_s_own_word_times_outlast_a_run_and_an_earlier_result_s_do_not():
    own = Turn(words=(Word("네", 0, 1),))
    assert (own.blank().words, replace(own, status="ok").blank().words) == (own.words, None)
