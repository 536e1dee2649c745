"""Days named by the calendar: a year, a month, a week and a day, each narrowing the one before."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from functools import partial

from damhwa.korean.when import words
from damhwa.korean.when.holidays import HOLIDAY, from_lunar, holiday
from damhwa.korean.when.periods import Period, add_months, months_from, nth_week, nth_weekday, one_day, week_of
from damhwa.korean.when.spans import NUMBER, number
from damhwa.korean.when.words import DAY, MONTH, ORDINAL, WEEK_PARTS, WEEKDAY, WEEKDAYS, any_of

# The first month of each part of a year, and its length in months.
_YEAR_PARTS = {
    **dict.fromkeys(["연초", "년초", "초"], (1, 1)),
    **dict.fromkeys(["연말", "년말", "말"], (12, 1)),
    **{
        f"{numeral}분기": (3 * index + 1, 3)
        for numerals in ("1234", "일이삼사")
        for index, numeral in enumerate(numerals)
    },
    **{season: (3 * index + 3, 3) for index, season in enumerate(["봄", "여름", "가을", "겨울"])},
    "상반기": (1, 6),
    "하반기": (7, 6),
}
# The first and last day of each part of a month; 31 stands for the last day of any month.
_MONTH_PARTS = {
    **dict.fromkeys(["초", "월초", "초순", "상순", "초반"], (1, 10)),
    **dict.fromkeys(["중순", "중반"], (11, 20)),
    **dict.fromkeys(["말", "월말", "하순", "후반"], (21, 31)),
    **dict.fromkeys(["첫날", "첫째날", "초하루"], (1, 1)),
    **dict.fromkeys(["말일", "마지막날"], (31, 31)),
}
# Words that name a part of something, and mean nothing when that is not said.
_NEEDS_A_WHOLE = {*WEEKDAYS, "올", "초", "말", "초반", "중반", "후반", "첫날", "첫째날", "마지막날"}
_MOST_STEPS = 9  # 2월 29일 can be eight years away

_AWAY = "(?:뒤|후|전)"
_COUNTED = re.compile(f"({NUMBER})(?:년|달|개월|주일?){_AWAY}")
_SIDE = "(?:(?P<behind>지난번?|저번)|(?P<ahead>다음|담|오는|다가오는|돌아오는)|이번|요번)?"
_YEAR = f"(?:(?P<year>{any_of(words.RELATIVE_YEARS)}|{NUMBER}년(?:도|{_AWAY})?)의?)?"
_RELATIVE_MONTH = f"{any_of(words.RELATIVE_MONTHS)}|{NUMBER}(?:달|개월){_AWAY}"
_MONTH = f"(?:(?:(?P<month>{MONTH})달?|(?P<relative_month>{_RELATIVE_MONTH}))의?)?"
_WEEK = f"(?P<week>{any_of(words.RELATIVE_WEEKS)}|{NUMBER}주일?{_AWAY})의?"
_WEEK_PART = f"(?P<week_part>{any_of(WEEK_PARTS)})?"
_CHECK = f"(?P<weekday>[{WEEKDAYS}](?:요일)?)?"
_LUNAR_YEAR = re.compile(f"^음력({NUMBER}년)")
_NUMERIC = re.compile(r"(?:(\d{4}|\d\d)([-/.]))?(\d\d?)(?(2)\2|[/.])(\d\d?)\.?(?![\d절])")

Words = re.Match[str]
Readings = list[Period]  # the likeliest first


@dataclass(frozen=True)
class Viewpoint:
    """Words like 내일 count from `today`; a date that recurs is the nearest one from `pivot` on, or back from it."""

    today: date
    pivot: date
    past: bool = False


def read_named_days(text: str, view: Viewpoint) -> Readings:
    """The readings of one calendar expression; none if it is not one, or names a day that does not exist."""
    if text in _NEEDS_A_WHOLE:
        return []
    if numeric := _NUMERIC.match(text):
        year = f"{numeric[1]}년" if numeric[1] else ""
        text = f"{year}{numeric[3]}월{numeric[4]}일{text[numeric.end() :]}"
    text = _LUNAR_YEAR.sub(r"\1음력", text)
    for pattern, read in _FORMS:
        if said := pattern.fullmatch(text):
            with suppress(ValueError):
                return _checked(read(said, view), said.groupdict().get("weekday"))
    return []


def _checked(readings: Readings, weekday: str | None) -> Readings:
    """Where a date and its weekday disagree, either may be the slip: keep both, the date first."""
    return [*readings, week_of(readings[0].first).part(*WEEK_PARTS[weekday])] if weekday else readings


def _distance(word: str, named: dict[str, int]) -> int:
    """How many weeks, months or years away 다음주 or 두달전 is."""
    if counted := _COUNTED.fullmatch(word):
        return number(counted[1]) * (-1 if word.endswith("전") else 1)
    return named[word]


def _year(word: str, today: date) -> int:
    if word in words.RELATIVE_YEARS or _COUNTED.fullmatch(word):
        return today.year + _distance(word, words.RELATIVE_YEARS)
    numeral = word.partition("년")[0]
    year = number(numeral)
    if 10 <= year < 100:
        return today.year + (year - today.year + 50) % 100 - 50
    if year < 1000:
        raise ValueError(f"a length of time, not a year: {word}")
    return year


def _nearest(occurrence: Callable[[int], Readings], said: Words, view: Viewpoint) -> Readings:
    """Choose among the occurrences of a recurring date, which are numbered from the pivot's week, month or year."""
    pivot, past = view.pivot, view.past
    if said["behind"] or said["ahead"]:
        past = bool(said["behind"])
    # Start one step back: a lunar year, a winter or a last week reaches into the next year or month.
    for step in range(-1, _MOST_STEPS):
        with suppress(ValueError):
            readings = occurrence(-step if past else step)
            first, last = readings[0].first, readings[0].last
            if said["behind"]:
                fits = last < pivot
            elif said["ahead"]:
                fits = first > pivot
            else:
                fits = first <= pivot if past else last >= pivot
            if fits:
                return readings
    raise ValueError(f"no such date: {said[0]}")


def _yearly(in_year: Callable[[Words, int], Readings], said: Words, view: Viewpoint) -> Readings:
    if said["year"]:
        return in_year(said, _year(said["year"], view.today))
    return _nearest(lambda step: in_year(said, view.pivot.year + step), said, view)


def _monthly(in_month: Callable[[Words, Period], Readings], said: Words, view: Viewpoint) -> Readings:
    def counted_from(day: date, step: int) -> Readings:
        day = add_months(day, step)
        return in_month(said, months_from(day.year, day.month))

    if said["month"]:
        month = words.month_number(said["month"])
        return _yearly(lambda _, year: in_month(said, months_from(year, month)), said, view)
    if said["year"]:
        raise ValueError(f"no month after the year: {said[0]}")
    if said["relative_month"]:
        return counted_from(view.today, _distance(said["relative_month"], words.RELATIVE_MONTHS))
    return _nearest(partial(counted_from, view.pivot), said, view)


def _relative_day(said: Words, view: Viewpoint) -> Readings:
    return [one_day(view.today + timedelta(words.RELATIVE_DAYS[said["day"]]))]


def _relative_week(said: Words, view: Viewpoint) -> Readings:
    week = week_of(view.today + timedelta(weeks=_distance(said["week"], words.RELATIVE_WEEKS)))
    if not said["day"]:
        return [week.part(*WEEK_PARTS.get(said["week_part"], (0, 6)))]
    for day in (week.first + timedelta(index) for index in range(7)):
        if day.day == words.day_number(said["day"]):
            return _checked([one_day(day)], said["week_part"])
    raise ValueError(f"no such day in that week: {said[0]}")


def _part_of_week(said: Words, view: Viewpoint) -> Readings:
    def in_week(step: int) -> Readings:
        return [week_of(view.pivot + timedelta(weeks=step)).part(*WEEK_PARTS[said["week_part"]])]

    nearest = _nearest(in_week, said, view)
    # Some mean the coming Friday by 다음 금요일; most mean next week's.
    return in_week(1) + nearest if said["ahead"] in ("다음", "담") else nearest


def _relative_quarter(said: Words, view: Viewpoint) -> Readings:
    day = add_months(view.today, 3 * words.RELATIVE_QUARTERS[said[0]] - (view.today.month - 1) % 3)
    return [months_from(day.year, day.month, 3)]


def _holiday(said: Words, year: int) -> Readings:
    return [holiday(said["holiday"], year, whole_break=bool(said["break"]))]


def _lunar_day(said: Words, year: int) -> Readings:
    month, day = words.month_number(said["month"]), words.day_number(said["day"])
    return [one_day(from_lunar(year, month, day, leap=bool(said["leap"])))]


def _part_of_year(said: Words, year: int) -> Readings:
    return [months_from(year, *_YEAR_PARTS.get(said["year_part"], (1, 12)))]


def _day_of_month(said: Words, month: Period) -> Readings:
    return [one_day(month.first.replace(day=words.day_number(said["day"])))]


def _part_of_month(said: Words, month: Period) -> Readings:
    first, last = (min(day, month.last.day) - 1 for day in _MONTH_PARTS.get(said["month_part"], (1, 31)))
    return [month.part(first, last)]


def _week_of_month(said: Words, month: Period) -> Readings:
    ordinal = words.ordinal_number(said["ordinal"] or said["week_number"])
    first, last = WEEK_PARTS.get(said["week_part"], (0, 6))
    if first != last and first != WEEK_PARTS["주말"][0]:
        return [nth_week(month, ordinal).part(first, last)]
    # 셋째 주 토요일 is usually the third Saturday, which need not be in the third week.
    readings = []
    with suppress(ValueError):
        readings.append(one_day(nth_weekday(month, ordinal, first)).part(0, last - first))
    if said["counts_weeks"] or said["week_number"]:
        readings.append(nth_week(month, ordinal).part(first, last))
    if not readings:
        raise ValueError(f"no such weekday in {month}: {said[0]}")
    return readings


_NTH_WEEK = f"(?:(?P<ordinal>{ORDINAL})(?:(?P<counts_weeks>주)|(?={WEEKDAY}))|(?P<week_number>{NUMBER})주[차째])"
_LUNAR = f"음력(?P<leap>윤달?)?(?P<month>{MONTH})초?(?P<day>{words.DAY_COUNT})"
_SOLAR = f"{_SIDE}(?:양력)?(?=.){_YEAR}{_MONTH}"  # the look-ahead keeps a bare 이번 from passing for a month
_GRAMMAR: dict[str, Callable[[Words, Viewpoint], Readings]] = {
    f"(?P<day>{any_of(words.RELATIVE_DAYS)})(?:하루(?:종일)?|종일)?{_CHECK}": _relative_day,
    f"{_WEEK}(?P<day>{DAY})?{_WEEK_PART}": _relative_week,
    any_of(words.RELATIVE_QUARTERS): _relative_quarter,
    f"{_SIDE}(?P<week_part>{WEEKDAY}|주말|주중|주초|평일|토일|[{WEEKDAYS}])": _part_of_week,
    f"{_SIDE}{_YEAR}(?P<holiday>{HOLIDAY})(?:(?P<break>연휴)|당일)?": partial(_yearly, _holiday),
    f"{_SIDE}{_YEAR}{_LUNAR}": partial(_yearly, _lunar_day),
    f"{_SIDE}(?=.){_YEAR}(?P<year_part>{any_of(_YEAR_PARTS)})?": partial(_yearly, _part_of_year),
    f"{_SOLAR}(?P<month_part>{any_of(_MONTH_PARTS)})?": partial(_monthly, _part_of_month),
    f"{_SOLAR}(?P<day>{DAY}){_CHECK}": partial(_monthly, _day_of_month),
    f"{_SOLAR}{_NTH_WEEK}{_WEEK_PART}": partial(_monthly, _week_of_month),
}
_FORMS = [(re.compile(pattern), read) for pattern, read in _GRAMMAR.items()]
