"""Repetitions, as the RRULEs of RFC 5545."""

import re
from collections.abc import Callable, Iterable
from datetime import date

from damhwa.korean.when.holidays import SOLAR_HOLIDAYS
from damhwa.korean.when.periods import LAST
from damhwa.korean.when.spans import NUMBER, number
from damhwa.korean.when.words import (
    DAY,
    DAY_COUNT,
    MONTH,
    ORDINAL,
    WEEK_PARTS,
    WEEKDAYS,
    day_number,
    month_number,
    ordinal_number,
)

WEEKDAY_CODES = ["MO", "TU", "WE", "TH", "FR", "SA", "SU"]
_LEAP_YEAR = 2000
_FREQUENCIES = {
    "분": "MINUTELY",
    **dict.fromkeys(["시간", "시"], "HOURLY"),
    "일": "DAILY",
    **dict.fromkeys(["주", "주일"], "WEEKLY"),
    **dict.fromkeys(["달", "월", "개월"], "MONTHLY"),
    **dict.fromkeys(["년", "해"], "YEARLY"),
}
_EACH = "마다|에한번씩?|간격(?:으로)?"
_AND = "(?:하고|이?랑|과|와|및|/)?"
_USUAL_WORDS = {
    "다달이": "매달",
    "한주걸러": "격주",
    "하루걸러": "격일",
    "분기마다": "3달마다",
    "석달": "3달",
    "반년": "6달",
}
_OTHER_WORDS = re.compile("|".join(_USUAL_WORDS))
_DAILY = re.compile("(?:매일){1,2}(?:마다)?|맨날|만날|(?:날|아침|점심|저녁|밤|새벽)마다")
# Each of these opens a repetition. The days on which it falls may follow.
_EVERY = re.compile("매(?P<unit>주|달|월(?!요일)|년|해)(?:마다)?|(?P<bare_unit>주|달|해)마다")
_EVERY_OTHER = re.compile("(?:매주)?격(?P<unit>일|주|월|년)(?:로|마다)?")
_EVERY_FEW = re.compile(f"매?(?:(?P<count>{NUMBER})(?P<unit>주일?|달|개월|년)|(?P<days>{DAY_COUNT}))(?:{_EACH})")
_BY_THE_CLOCK = re.compile(f"매?(?P<count>{NUMBER})?(?P<unit>시간|분)(?:{_EACH})|매(?P<bare_unit>시간?|분)")
_MARKED = re.compile("(?:매일|매번|매)?(?P<days>.+?)(?:마다|매일)?")

_ONE_WEEKDAY = f"[{WEEKDAYS}](?:요일)?"
_WEEKDAY_ITEM = re.compile(
    f"(?:(?P<first>{_ONE_WEEKDAY})(?:부터|에서|[~-])(?P<last>{_ONE_WEEKDAY})(?:까지)?"
    f"|(?P<part>평일|주중|주말|{_ONE_WEEKDAY})){_AND}"
)
_MONTH_DAY_ITEM = re.compile(f"(?:(?P<day>{DAY})|(?P<last>말일?|마지막날?)|첫날?){_AND}")
_ORDINAL_ITEM = re.compile(f"(?P<ordinal>{ORDINAL})(?:주(?!말))?{_AND}")
_NTH_WEEKDAYS = re.compile(f"(?P<ordinals>(?:{ORDINAL}(?:주(?!말))?{_AND})+)(?P<weekdays>[{WEEKDAYS}주].*)")
_IN_MONTH = re.compile(f"(?P<month>{MONTH})(?P<days>.*)")
# 월수금 and 화목 are timetables by themselves, while 금일, 토일 and 일월 mean other things.
_TIMETABLE = re.compile("(?!금일$|금?토일$)(?=[월화수목금토일]{2})월?화?수?목?금?토?일?(?:요일)?")


def read_repetition(text: str) -> str | None:
    """The rule of a repetition by days or longer, or None if the text is not one."""
    try:
        return _read(text)
    except ValueError:
        return None


def read_clock_repetition(text: str) -> str | None:
    """The rule of a repetition by hours or minutes. Raises ValueError if its number makes no sense."""
    said = _BY_THE_CLOCK.fullmatch(text)
    return _rule(said["unit"] or said["bare_unit"], number(said["count"] or "1")) if said else None


def _read(text: str) -> str | None:
    text = _OTHER_WORDS.sub(lambda word: _USUAL_WORDS[word[0]], text)
    if _DAILY.fullmatch(text):
        return _rule("일")
    if said := _EVERY.match(text):
        return _rule(said["unit"] or said["bare_unit"], 1, text[said.end() :])
    if said := _EVERY_OTHER.match(text):
        return _rule(said["unit"], 2, text[said.end() :])
    if said := _EVERY_FEW.match(text):
        interval = day_number(said["days"]) if said["days"] else number(said["count"])
        return _rule(said["unit"] or "일", interval, text[said.end() :])
    if text.endswith("격주"):
        return _rule("주", 2, text.removesuffix("격주").removeprefix("매주"))
    if _TIMETABLE.fullmatch(text):
        return _rule("주", 1, text)
    if ("매" in text or "마다" in text) and (said := _MARKED.fullmatch(text)):
        days = said["days"]
        if days in SOLAR_HOLIDAYS or _IN_MONTH.match(days):
            return _rule("년", 1, days)
        return _rule("달" if _NTH_WEEKDAYS.fullmatch(days) or days == "말일" else "주", 1, days)
    return None


def _rule(unit: str, interval: int = 1, days: str = "") -> str:
    if interval < 1:
        raise ValueError("a repetition needs an interval")
    frequency = _FREQUENCIES[unit]
    parts = [f"FREQ={frequency}", *([f"INTERVAL={interval}"] if interval > 1 else [])]
    if days := days.removesuffix("마다").replace("일날", "일"):
        if frequency not in _DAY_READERS:
            raise ValueError(f"a daily repetition names no days: {days}")
        parts.append(_DAY_READERS[frequency](days))
    return ";".join(parts)


def _items(pattern: re.Pattern[str], text: str) -> list[re.Match[str]]:
    items = list(pattern.finditer(text))
    if "".join(item[0] for item in items) != text:
        raise ValueError(f"not a list of days: {text}")
    return items


def _listed(values: Iterable[object]) -> str:
    return ",".join(map(str, dict.fromkeys(values)))


def _weekdays(text: str) -> list[str]:
    weekdays: set[int] = set()
    for item in _items(_WEEKDAY_ITEM, text):
        first, last = WEEK_PARTS[item["first"] or item["part"]][0], WEEK_PARTS[item["last"] or item["part"]][1]
        weekdays.update((first + step) % 7 for step in range((last - first) % 7 + 1))
    return [WEEKDAY_CODES[weekday] for weekday in sorted(weekdays)]


def _days_of_week(text: str) -> str:
    return f"BYDAY={_listed(_weekdays('주말' if text == '말' else text))}"


def _days_of_month(text: str, month: int = 1) -> str:
    if said := _NTH_WEEKDAYS.fullmatch(text):
        ordinals = [ordinal_number(item["ordinal"]) for item in _items(_ORDINAL_ITEM, said["ordinals"])]
        return f"BYDAY={_listed(f'{ordinal}{day}' for ordinal in ordinals for day in _weekdays(said['weekdays']))}"
    days = (
        LAST if item["last"] else date(_LEAP_YEAR, month, day_number(item["day"] or "1")).day
        for item in _items(_MONTH_DAY_ITEM, text)
    )
    return f"BYMONTHDAY={_listed(days)}"


def _days_of_year(text: str) -> str:
    if text in SOLAR_HOLIDAYS:
        return "BYMONTH={};BYMONTHDAY={}".format(*SOLAR_HOLIDAYS[text])
    said = _IN_MONTH.fullmatch(text)
    if not said:
        raise ValueError(f"not a day of the solar year: {text}")
    month = date(_LEAP_YEAR, month_number(said["month"]), 1).month
    return f"BYMONTH={month};{_days_of_month(said['days'], month)}" if said["days"] else f"BYMONTH={month}"


_DAY_READERS: dict[str, Callable[[str], str]] = {
    "WEEKLY": _days_of_week,
    "MONTHLY": _days_of_month,
    "YEARLY": _days_of_year,
}
