"""The few words beside a form that tell what is meant: "all", "earlier", "how many".

They are matched as morphemes, outside the entities, so 전체 회의 is a title and not "all meetings".
"""

from collections.abc import Iterator, Sequence

from damhwa.core.turns import Entity, Turn
from damhwa.korean.morphemes import Morpheme, analyse

CueWords = frozenset[str]
"""Each item is some morphemes' forms run together, or one morpheme as form/tag."""
_LONGEST = 5  # morphemes


def cue(words: str) -> CueWords:
    return frozenset(words.split())


ALL = cue("다/MAG 전부 모두 모든 전체 싹 싹다 몽땅 죄다 통째 통째로 전부다 아예")
FROM_NOW = cue("앞으로 이제부터 이제 계속 쭉 이후 남은 남/VV 더이상 더는 그만두 끊/VV 매번 항상 늘/MAG 반복")
ONLY_ONCE = cue("번만 이번만 그날만 하루만 주만 하나만 그것만 그거만 이것만 이거만 날만 회만")
POINTER = cue("그약속 그일정 그알람 그거 그것 그걸 그건 방금 이거 이것")
THAT_DAY = cue("그날 같은날")
TABLE = cue("일정 알람 스케줄 달력 캘린더")
ALL_DAY = cue("종일 온종일 시간은없 시간없 상관없 시간은상관없 날짜만")
THAT_TIME = cue("그때 그시간 같은시간 그자리")
REMINDING = cue("알림 알리 리마인드 리마인더 상기")
MAY_I = cue("어도되 어도괜찮")
BOOKING = cue("예약")
OR = cue("나/JC 이나/JC 나/JX 이나/JX 또는 혹은 아니면")
SPARING = cue("빼고 빼놓고 빼어놓고 남기고 남기어 제외 놔두고 두고 말고")
TAKING_BACK = cue("아니 아뇨 아냐 아니요 말고 잘못 아차 참/IC 착각 헷갈리")
FORBIDDING = cue("지말 지는말 지않 필요없 필요는없 안되 안하")
ANOTHER = cue("그거말고 그것말고 이거말고 다른 딴 그거아니")

EARLIER = cue("당기 앞당기 땡기 일찍 빨리 먼저 앞 전/NNG 이르 빠르")
LATER = cue("미루 늦추 연기 뒤 후 늦 밀리 밀 나중")
LONGER = cue("늘리 늘이 늘어나 연장 길 길어지 더하")
SHORTER = cue("줄이 줄 줄어들 단축 짧")
ENDING = cue("끝나 끝내 끝 종료 마치 까지")
LENGTH = cue("얼마나 몇시간 몇분 걸리 동안")
STOPPING = cue("까지만")
FIELDS = {
    "date": cue("날짜 요일 날/NNG"),
    "time": cue("시간 시각"),
    "place": cue("장소 위치"),
    "person": cue("사람 참석자"),
    "content": cue("내용 제목 이름"),
}
JOINING = cue("추가 넣 도/JX 합류")
LEAVING = cue("빼 빠지 제외 지우 삭제 없애")

FREE = cue(
    "비/VV 비우 빈시간 한가 한가하 여유 틈 짬 공강 시간되 시간나 시간이나 시간이되 시간있 시간괜찮 없는날 없는시간"
)
CLASH = cue("겹치 충돌") | MAY_I
HOW_MANY = cue("몇개 몇건 몇번 몇가지 개수 얼마나있 얼마나되")
WHICH_FIRST = cue("먼저 빠르 이르 앞서 늦 나중")
NEXT = cue("다음/NNG 가장가깝 제일가깝 첫")
THE_REST = cue("나머지 더/MAG 계속 또 마저 그다음 이어서 남/VV 외/NNB")

UNDO = cue("되돌리 실행취소 원래대로 복구 복원 되살리 방금취소 방금거취소 방금것취소 방금한거취소 방금한것취소 물리/VV")
CALLING_OFF = cue("취소 그만 되었 관두 그만두 놔두 그냥두 그대로두 말자")
_IDLE = cue("아니 그냥 그거 그것 하 주 좀 요 이")
_ANSWERING = cue(
    "하 되 좋 괜찮 낫 편하 맞 같 어떻 그렇 정하 잡 넣 적 맞추 걸 깨우 울리 알리 "
    "바꾸 옮기 고치 지우 없애 빼 만나 보 가 끝나 드리"
).union(EARLIER, LATER, LONGER, SHORTER)
_VERB_TAGS = ("VV", "VA", "XSV", "XSA")
_CONTENT_TAGS = ("N", "V", "M", "XR", "S")


def outside(turn: Turn) -> list[Morpheme]:
    """The morphemes that are in no entity, without punctuation."""
    spans = [(entity.start or 0, entity.end or 0) for entity in turn.entities or ()]
    words = (each for each in analyse(turn.text or "").morphemes if each.tag[0] != "S" or each.tag in ("SN", "SL"))
    return [each for each in words if not any(start < each.end and each.start < end for start, end in spans)]


def runs(morphemes: Sequence[Morpheme], wanted: CueWords) -> Iterator[Sequence[Morpheme]]:
    for at, first in enumerate(morphemes):
        if f"{first.form}/{first.tag}" in wanted:
            yield [first]
        for last in range(at + 1, min(at + _LONGEST, len(morphemes)) + 1):
            if "".join(each.form for each in morphemes[at:last]) in wanted:
                yield morphemes[at:last]


def says(turn: Turn, wanted: CueWords) -> bool:
    return any(runs(outside(turn), wanted))


def says_only(turn: Turn, wanted: CueWords) -> bool:
    """Whether the cue is all that the turn says."""
    morphemes = outside(turn)
    used = {each for run in runs(morphemes, wanted) for each in run}
    rest = (each for each in morphemes if each not in used and each.form not in _IDLE)
    return bool(used) and not turn.entities and not any(each.tag.startswith(_CONTENT_TAGS) for each in rest)


def has_a_verb(turn: Turn) -> bool:
    return any(each.tag in _VERB_TAGS for each in outside(turn))


def is_a_remark(turn: Turn) -> bool:
    """It says something about something else, as 저녁에 비 온대 does, whatever values it holds."""
    morphemes = outside(turn)
    verbs = [each for each in morphemes if each.tag in _VERB_TAGS]
    has_own_subject = any(each.tag in ("NNG", "NNP", "JKS") or each.form == "뭐" for each in morphemes)
    return bool(verbs) and verbs[-1].form not in _ANSWERING and has_own_subject and not says(turn, TAKING_BACK)


def after(turn: Turn, entity: Entity) -> list[Morpheme]:
    """The morphemes between an entity and the next one."""
    end = entity.end or 0
    limit = min((other.start for other in turn.entities or () if other.start and other.start >= end), default=None)
    return [each for each in outside(turn) if each.start >= end and (limit is None or each.start < limit)]


def is_followed_by(turn: Turn, entity: Entity, wanted: CueWords, within: int = 1) -> bool:
    """`within` is how many morphemes on the cue may begin."""
    following = after(turn, entity)
    return any(run[0] in following[:within] for run in runs(following, wanted))
