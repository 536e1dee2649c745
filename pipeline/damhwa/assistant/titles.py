"""An entry's title, as its owner said it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import zip_longest

from damhwa.assistant import cues
from damhwa.assistant.cues import cue
from damhwa.assistant.details import NAMES
from damhwa.assistant.spans import between, spanning
from damhwa.core.turns import Entity, Turn
from damhwa.korean.morphemes import Morpheme, analyse

_TITLE_TAGS = ("NNG", "NNP", "SL", "SN", "XPN")
_WITHIN_A_TITLE = (*_TITLE_TAGS, "NNB", "NR", "XSN", "MM", "XR", "SP", "SO", "SS", "SSO", "SSC", "SW", "W_SERIAL")
_SAYING_IT_IS = cue("이 요 이요 야 예요 에요 ᆸ니다 로 으로 라고 하 어 주 세요 어요 면 되 적 넣 자 좀")
_NO_TITLE = cue(
    "일정 약속 스케줄 예약 알람 알림 등록 추가 저장 부탁 메모 기록 입력 달력 캘린더 하나 종일 하루 시간 "
    "날짜 설정 생성 예정 리마인드 리마인더 반복 정각 정도 동안 시작 장소 제목 이름 표시 체크 요망 신규 "
    "모닝콜 다음 이번 전 후 뒤 날 때 총"
)
_REASONS = cue("니까 으니까 거든 거든요 어서 라서 는데 ᆫ데 때문")
_ARRANGED, _AT = cue("기로 약속 잡 예약"), cue("에서 에 으로 로 예약 약속")
_OWNER_GAPS = ("", "님", "의", "님의", "씨", "이")
_LONGEST_TITLE = 60  # characters


def _is_loose_noun(morpheme: Morpheme, following: Morpheme | None) -> bool:
    is_bound = following is not None and following.start == morpheme.end and following.tag in ("XSV", "XSA", "NNB")
    return morpheme.tag in _TITLE_TAGS and morpheme.form not in _NO_TITLE and not is_bound


def loose_nouns(turn: Turn) -> list[Morpheme]:
    """Those that belong to no entity, and could be a part of a title."""
    morphemes = cues.outside(turn)
    return [each for each, following in zip_longest(morphemes, morphemes[1:]) if _is_loose_noun(each, following)]


def _end_of_its_word(text: str, end: int) -> int:
    """Without the particles and verbs after it, or a word such as the 약속 of 테니스약속."""
    last = end + len(text[end:].partition(" ")[0])
    if text[end:].startswith(tuple(_NO_TITLE)):
        return end
    inside = [each for each in analyse(text).morphemes if end < each.end <= last]
    if not inside or (
        inside[0].start == end and inside[0].tag not in _TITLE_TAGS and inside[-1].tag not in _TITLE_TAGS
    ):
        return end
    return max((each.end for each in inside if each.tag in (*_TITLE_TAGS, "ETN")), default=end)


def _grown(turn: Turn, name: Entity) -> Entity:
    """To the end of a word that it cuts; a title also takes the loose nouns that stand against it."""
    text, start, nouns = turn.text or "", name.start or 0, loose_nouns(turn) if name.type == "content" else []
    limit = min((each.start or 0 for each in turn.entities or () if (each.start or 0) > start), default=len(text))
    end = min(limit, _end_of_its_word(text, name.end or 0))
    for noun in nouns:
        if noun.start >= end and not text[end : noun.start].strip():
            end = noun.end
    for noun in reversed(nouns):
        if noun.end <= start and not text[noun.end : start].strip():
            start = noun.start
    return replace(name, text=text[start:end], start=start, end=end)


def _has_an_owner(turn: Turn, earlier: Sequence[Entity], title: Entity) -> bool:
    is_one_person = [each.type == "person" for each in earlier[-2:]] in ([True], [False, True])
    return is_one_person and earlier[-1].role == title.role and between(turn, earlier[-1], title) in _OWNER_GAPS


def with_whole_titles(turn: Turn) -> Turn:
    """할머니 제사 is a title, and not a 제사 with 할머니. One that had to be mended is `unsure`."""
    entities: list[Entity] = []
    status = turn.status
    for entity in turn.entities or ():
        if entity.type in ("content", "place") and entity.start is not None:
            grown = _grown(turn, entity)
            status, entity = status if grown == entity else "unsure", grown
        if entity.type == "content" and _has_an_owner(turn, entities, entity):
            entity = spanning(turn, entities.pop(), entity)
        entities.append(entity)
    return replace(turn, entities=tuple(entities), status=status)


def with_known_titles(turn: Turn, entities: Sequence[Entity], titles: Iterable[str]) -> Sequence[Entity]:
    """A title of the calendar is one, even if a part of it reads as a time, as in 가족 저녁."""
    text = turn.text or ""
    for title in sorted((each for each in titles if each in text), key=len):
        whole = Entity("content", title, start := text.index(title), start + len(title))
        inside = [each for each in entities if start <= (each.start or 0) and (each.end or 0) <= start + len(title)]
        is_misread = any(each.type in ("date", "time") and (each.text != title or not each.value) for each in inside)
        if is_misread and not any(each.role for each in inside):
            entities = sorted(
                [whole, *(each for each in entities if each not in inside)], key=lambda each: each.start or 0
            )
    return entities


def with_a_subject(turn: Turn) -> Turn:
    """A place that nothing is said to be at is the title itself: 3시에 수영장 넣어 줘."""
    entities = turn.entities or ()
    names = [each for each in entities if each.type in NAMES]
    if len(names) != 1 or names[0].type != "place" or cues.is_followed_by(turn, names[0], _AT):
        return turn
    return replace(turn, entities=tuple(replace(each, type="content") if each in names else each for each in entities))


def without_background(turn: Turn, *, rings: bool) -> Turn:
    """An alarm is not named after the reason for it, and whoever only came up in a story is not invited."""

    def is_background(entity: Entity) -> bool:
        clause = cues.after(turn, entity)
        is_past = any(each.form == "었" for each in clause)
        is_at_stake = entity.type == "content" if rings else entity.type in ("person", "place") and is_past
        return is_at_stake and any(cues.runs(clause, _REASONS)) and not any(cues.runs(clause, _ARRANGED))

    return replace(turn, entities=tuple(each for each in turn.entities or () if not is_background(each)))


def as_a_title(answer: Turn) -> Entity | None:
    """An answer of nouns alone is a title, whatever it would mean as a command: 넷플릭스 구독 취소."""
    text = answer.text or ""
    morphemes = [each for each in analyse(text).morphemes if each.tag not in ("IC", "SF")]
    while morphemes and morphemes[-1].form in _SAYING_IT_IS and morphemes[-1].tag not in _TITLE_TAGS:
        morphemes.pop()
    has_a_noun = any(each.tag in _TITLE_TAGS for each in morphemes)
    has_more = any(each.type in ("date", "time") for each in answer.entities or ())
    if "?" in text or has_more or not has_a_noun or any(each.tag not in _WITHIN_A_TITLE for each in morphemes):
        return None
    title = text[morphemes[0].start : morphemes[-1].end].strip(" ,")
    return Entity("content", title) if len(title) <= _LONGEST_TITLE else None
