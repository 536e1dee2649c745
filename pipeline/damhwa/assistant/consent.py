"""Consent is a whole answer that means yes and nothing else. The classifier takes any mumble for one."""

import re
from collections.abc import Sequence

from damhwa.assistant.calendar.entry import Entry
from damhwa.assistant.cues import cue
from damhwa.assistant.details import NAMES
from damhwa.core.turns import Entity, Turn, task_of
from damhwa.korean.chat import spelled_out
from damhwa.korean.morphemes import Morpheme, analyse
from damhwa.korean.text import letters

_YES = cue(
    "응 웅 엉 어 네 넹 넵 넴 네에 넷 예 옙 예스 그래 그래요 그럼 그럼요 그려 그라모 하모 오냐 오케이 "
    "오케 오키 콜 ok okay yes 당근 당근이지 좋아 좋아요 맞아 맞아요 그치 그쵸 그렇지 그렇죠 고고"
)
_HESITATING = ("어", "엉", "넷")
_AGREEING = cue("좋 맞 그렇 그러 알 물론 당연 부탁 진행 확정 동의 하 해")
_OPERATIONS = {
    "add": cue("등록 넣 잡 추가 저장 맞추 적 예약 설정 올리 입력"),
    "modify": cue("바꾸 변경 옮기 수정 고치 미루 당기 늦추 늘리 줄이 앞당기"),
    "delete": cue("삭제 지우 없애 빼"),
    "undo": cue("되돌리 돌리 복구 되살리 원래"),
}
_CANCEL = "취소"
_IDLE = cue(
    "그 그거 그것 그걸 거 걸 것 그대로 그리 바로 좀 얼른 빨리 어서 당장 이 요 아 오 드리 고맙 감사 일정 알람 딱 대로"
)
_ALL = cue("다 전부 모두 싹 둘")
_AUXILIARIES = cue("주 드리 버리 놓 두 달")
_PARTICLES = cue("로 으로 을 를 ᆯ 요 대로 이요 에")
_LAST_ENDINGS = cue(
    "어 어요 어라 세요 으세요 자 죠 지 지요 습니다 ᆸ니다 ᆸ시오 ᆸ시다 읍시다 네 네요 다 ᆯ게 ᆯ게요 "
    "렴 구나 야 이소 소 게나 에요 예요 라 오 음"
)
_LINKS = cue("어 게 면 으면 어도 시 겠")
_PROMISING = cue("ᆯ게 ᆯ게요")
_CONDITIONS = ("면", "으면", "어도")


def _is_yes_word(word: str) -> bool:
    """응응 and 네네네 too."""
    return word in _YES or (word[0] in _YES and len(set(word)) == 1)


def _repeats(entity: Entity, entry: Entry) -> bool:
    if entity.type == "date":
        return entity.value == f"{entry.start:%F}"
    if entity.type == "time":
        readings = (entity.value, *entity.alternatives)
        return f"{entry.start:%H:%M}" in readings or f"{entry.start:%H:%M}/{entry.end:%H:%M}" in readings
    return entity.type in NAMES and letters(entity.text) in letters(f"{entry.place} {entry.person} {entry.title}")


def has_new_values(answer: Turn, proposed: Sequence[Entry]) -> bool:
    """A value that the proposal has is no correction: 응, 내일 회의 지워 줘. Its end, or its old hour, is one."""
    return any(
        entity.role == "not" or not proposed or not all(_repeats(entity, entry) for entry in proposed)
        for entity in answer.entities or ()
    )


def _suits_a_yes(morpheme: Morpheme, before: Morpheme | None, words: frozenset[str]) -> bool:
    form, tag, previous = morpheme.form, morpheme.tag, before.form if before else ""
    if form == "뭐":
        return previous == "지"  # 그러지 뭐
    if form == "되":
        return previous in _CONDITIONS  # 지워도 돼, unlike 됐어
    if form == "었":
        return previous == "알"
    if tag.startswith("E"):
        return form in _LINKS or form in _LAST_ENDINGS
    if tag.startswith("J"):
        return form in _PARTICLES
    return form in words or (tag == "VX" and form in _AUXILIARIES)


def is_consent(answer: Turn, question: str, concept: str, proposed: Sequence[Entry] = ()) -> bool:
    text, is_heard = spelled_out(answer.text or "").lower(), answer.hypotheses is not None
    if (is_heard and answer.status != "ok") or has_new_values(answer, proposed) or re.search(r"[?…]|\.\.", text):
        return False
    words = list(re.finditer(r"\w+", text))
    yeses = [word for word in words if _is_yes_word(word[0])]
    is_plain_yes = any(word[0] not in _HESITATING for word in yeses)
    if len(yeses) == len(words):
        return is_plain_yes or (bool(yeses) and not is_heard)  # a heard 어 may be any noise
    spans = [word.span() for word in yeses] + [(each.start or 0, each.end or 0) for each in answer.entities or ()]
    morphemes = (each for each in analyse(text).morphemes if each.tag not in ("SF", "SP", "SO", "SW"))
    rest = [each for each in morphemes if not any(start <= each.start < end for start, end in spans)]
    operation = "undo" if "되돌릴" in question else task_of(concept).partition("-")[2]
    agreeing, forms = _AGREEING | _OPERATIONS.get(operation, frozenset()), {each.form for each in rest}
    # Alone, or after another noun, 취소 may call the deletion off.
    if operation == "delete" and is_plain_yes and "하" in forms and not forms & _OPERATIONS["delete"]:
        agreeing |= {_CANCEL}
    allowed = agreeing | _IDLE | (_ALL if "모두" in question else frozenset())
    is_own_promise = bool(forms & _PROMISING) and "부탁" not in forms  # 지울게 is the speaker's own doing
    is_finished = not rest or not rest[-1].tag.startswith("E") or rest[-1].form in _LAST_ENDINGS
    suits = all(_suits_a_yes(each, before, allowed) for each, before in zip(rest, [None, *rest], strict=False))
    is_another_act = answer.speech_act == "reject" or (answer.speech_act or "").startswith("ask")
    says_yes = is_plain_yes or bool(forms & (agreeing - {"하"} if "감사" in forms else agreeing))
    return says_yes and suits and is_finished and not is_own_promise and not is_another_act
