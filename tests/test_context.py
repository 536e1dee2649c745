"""The dialogue where the words are decided."""

from dataclasses import replace

import pytest

from damhwa import Entity, Hypothesis, SemanticForm, Turn
from damhwa.asr import Biasing
from damhwa.core.context import Context
from damhwa.inference.clips import Clip
from damhwa.korean.text import letters


def said(speaker, text, act, *entities):
    return Turn(speaker=speaker, text=text).meaning(SemanticForm(act, "timetable-add", entities))


def test_the_prompt_has_the_dialogue_but_not_an_attempt_that_failed():
    context = Context().after(said("user", "민수랑 약속", "request", Entity("person", "민수")))
    context = context.after(said("system", "언제요?", "ask-ref"))
    assert context.recent_words == "민수. 민수랑 약속 언제요?"
    context = context.after(said("user", "매일", "response", Entity("date", "매일")))
    assert Context().after(replace(context.last_user, status="unsure")).recent_words == ""
    assert context.after(said("system", "다시요?", "ask-ref"), asks_to_repeat=True).recent_words == "민수."


def test_a_prompt_changes_only_the_prompted_scores(pipeline, say):
    clip = Clip(say("재현이랑 만나는 약속 취소해 줘."))
    rivals = ("재현이랑 만나는 약속 취소해 줘", "제헌이랑 만나는 약속 취소해 줘")

    def lead(prompt, field):
        heard = pipeline.engines.recognize("whisper", clip, Biasing(prompt=prompt, rivals=rivals, words=("회의",)))
        scores = {letters(each.text): each.extra[field] if field else each.score for each in heard}
        return scores[letters(rivals[0])] - scores[letters(rivals[1])]

    prompts = ("재현이와 약속이 있어요.", "제헌이와 약속이 있어요.")
    assert lead(prompts[0], "prompted_score") > lead(prompts[1], "prompted_score") + 3
    assert lead(prompts[0], None) == pytest.approx(lead(prompts[1], None), abs=0.5)


@pytest.mark.parametrize("engine", ["auto", "whisper", "vosk"])
@pytest.mark.parametrize(
    ("prompt", "text"),
    [
        ("회의를 금요일로 옮길까요?", "아니 월요일로 옮겨 줘."),
        ("몇 시로 잡을까요?", "알람 전부 취소해 줘."),
        ("엄마와 약속이 있어요.", "아빠 일정 알려 줘."),
    ],
)
def test_a_clearly_spoken_surprise_wins(pipeline, say, engine, prompt, text):
    assert letters(replace(pipeline, engine=engine).transcribe(say(text), prompt=prompt).text) == letters(text)


def test_a_prompted_score_cannot_overrule_a_clear_sound(pipeline):
    def whisper_s(text, score, prompted, **extra):
        return Hypothesis(text, score, "whisper", {"mean_score": -0.1, "prompted_score": prompted, **extra})

    heard = [whisper_s("화요일로 해 줘", -0.5, -20), whisper_s("금요일로 해 줘", -15, -0.1, suggested="prompted")]
    assert pipeline.rerank(heard, prompt="금요일이 비어 있어요. 언제로 바꿀까요?").text == heard[0].text
