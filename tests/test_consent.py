"""What counts as a yes, whatever the classifier made of it."""

import pytest

from conftest import calendar_text
from damhwa import Turn
from damhwa.assistant.consent import is_consent

QUESTION = "내일 오전 10시 회의를 삭제할까요?"
YESES = """
응|ㅇㅇ|ㅇㅋ|넹|네네|예.|어|그래|그럼|그럼요|OK|좋아요|맞습니다|네 맞아요 지워 주세요
응 그렇게 해 주면 돼|그러세요|알았어|응 부탁할게|네 부탁드려요|삭제해|지워도 돼|응 없애 버려|네 진행해 주십시오
응 고마워|응 취소해|그러지 뭐|좋아 그걸로 하자|물론이죠|예 그리 하이소
"""
OTHERS = """
삭제 취소|네 삭제 취소해 주세요|취소해 줘|그럼 생각 좀 해볼게|어 배고프다|해 떴네|언지예|어?|응?
어...|음|네 시|네 아니 잠깐만|응 그냥 둬|그대로 둬|됐어|괜찮아|응 이따가|그래 내가 할게|그래도
삭제하면|삭제했어|지울까|삭제할래?|응 지우지 마|안 지워도 돼|예를 들면|응 근데 잠깐|그래서|좋긴 한데
네 나중에요|응 바꿔 줘|응 전부 지워|고마워|삭제는|어 그게|해야 되나|맞나|네가 알아서 해
뭐 지워|응 뭐야|감사합니다|확인 좀|확인할게요|알았어 지울게
"""


def answers(table):
    return table.strip().replace("\n", "|").split("|")


def consents(text, **fields):
    answer = Turn(text=text, speech_act="confirm", concept="timetable-delete", **{"status": "ok"} | fields)
    return is_consent(answer, QUESTION, "timetable-delete")


@pytest.mark.parametrize("text", answers(YESES))
def test_a_whole_yes_is_consent(text):
    assert consents(text)


@pytest.mark.parametrize("text", answers(OTHERS))
def test_nothing_else_is(text):
    assert not consents(text)


def test_a_heard_yes_must_be_sure_and_more_than_a_grunt():
    assert consents("네", hypotheses=())
    assert not consents("네", hypotheses=(), status="unsure")
    assert not consents("어", hypotheses=())


@pytest.mark.parametrize(
    ("answer", "left"),
    [("삭제 취소", 1), ("그럼 생각 좀 해볼게", 1), ("해 떴네", 1), ("ㅇㅇ", 0), ("넹", 0), ("응 취소해", 0)],
)
def test_at_a_deletion(talk, answer, left):
    talk.path.write_text(calendar_text("DTSTART:20270302T100000"), "utf-8")
    talk("회의 삭제해 줘", answer)
    assert len(talk.entries) == left


def test_a_yes_to_nothing_says_that_nothing_was_done(talk):
    assert "아무것도 바꾸지 않았어요" in talk("네")
