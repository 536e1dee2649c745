"""Named days of the year, and the lunar calendar."""

from datetime import date, timedelta
from typing import Any

from damhwa.korean.when.periods import Period, one_day


def _by_name(days: dict[str, tuple[int, int]]) -> dict[str, tuple[int, int]]:
    return {name: day for names, day in days.items() for name in names.split()}


SOLAR_HOLIDAYS = _by_name(
    {
        "신정 새해 새해첫날 양력설": (1, 1),
        "밸런타인데이 발렌타인데이": (2, 14),
        "삼일절 3.1절 31절 3일절": (3, 1),
        "화이트데이": (3, 14),
        "만우절": (4, 1),
        "식목일": (4, 5),
        "근로자의날 노동절": (5, 1),
        "어린이날": (5, 5),
        "어버이날": (5, 8),
        "스승의날": (5, 15),
        "부부의날": (5, 21),
        "현충일": (6, 6),
        "제헌절": (7, 17),
        "광복절": (8, 15),
        "국군의날": (10, 1),
        "개천절": (10, 3),
        "한글날": (10, 9),
        "핼러윈 핼러윈데이 할로윈 할로윈데이": (10, 31),
        "빼빼로데이": (11, 11),
        "크리스마스이브 성탄전야": (12, 24),
        "크리스마스 성탄절": (12, 25),
    }
)
_LUNAR_HOLIDAYS = _by_name(
    {
        "설 설날 구정 음력설": (1, 1),
        "정월대보름 대보름": (1, 15),
        "부처님오신날 석가탄신일 초파일 사월초파일": (4, 8),
        "백중 백중날": (7, 15),
        "단오 단옷날": (5, 5),
        "칠석 칠월칠석": (7, 7),
        "추석 한가위": (8, 15),
    }
)
_LUNAR_YEAR_S_END = "섣달그믐"
_THREE_DAY_HOLIDAYS = (_LUNAR_HOLIDAYS["설날"], _LUNAR_HOLIDAYS["추석"])
HOLIDAY = "|".join(sorted([*SOLAR_HOLIDAYS, *_LUNAR_HOLIDAYS, _LUNAR_YEAR_S_END], key=len, reverse=True)).replace(
    ".", r"\."
)


def is_lunar_day(words: str) -> bool:
    return any(name in words.replace(" ", "") for name in ("음력", _LUNAR_YEAR_S_END, *_LUNAR_HOLIDAYS))


def _lunar_tables() -> Any:
    from korean_lunar_calendar import KoreanLunarCalendar

    return KoreanLunarCalendar()


def from_lunar(year: int, month: int, day: int, *, leap: bool = False) -> date:
    """The solar date of a Korean lunar one. Raises ValueError if that year has no such day."""
    calendar = _lunar_tables()
    if not calendar.setLunarDate(year, month, day, leap):
        raise ValueError(f"no lunar date {year}-{month}-{day}")
    return date(calendar.solarYear, calendar.solarMonth, calendar.solarDay)


def to_lunar(day: date) -> tuple[int, int, int]:
    """Its lunar year, month and day. Raises ValueError beyond the tables."""
    calendar = _lunar_tables()
    if not calendar.setSolarDate(day.year, day.month, day.day):
        raise ValueError(f"no lunar date for {day}")
    return calendar.lunarYear, calendar.lunarMonth, calendar.lunarDay


def holiday(name: str, year: int, *, whole_break: bool) -> Period:
    """A holiday's main day or, for the break (연휴) of 설날 and 추석, the three days around it."""
    if name in SOLAR_HOLIDAYS:
        return one_day(date(year, *SOLAR_HOLIDAYS[name]))
    if name == _LUNAR_YEAR_S_END:  # the eve of that year's 설날
        return one_day(from_lunar(year, 1, 1) - timedelta(1))
    main_day = from_lunar(year, *_LUNAR_HOLIDAYS[name])
    margin = timedelta(1 if whole_break and _LUNAR_HOLIDAYS[name] in _THREE_DAY_HOLIDAYS else 0)
    return Period(main_day - margin, main_day + margin)
