"""Date spans: named days, days counted from another day, ranges, choices and repetitions."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta
from itertools import accumulate

from damhwa.korean.when.named_days import Readings, Viewpoint, read_named_days
from damhwa.korean.when.periods import Period, add_months, one_day
from damhwa.korean.when.repetition import read_repetition
from damhwa.korean.when.spans import (
    CHOICE,
    EARLIER,
    LATER,
    NUMBER,
    WITHIN,
    compact,
    final_wordings,
    inherit,
    number,
    range_ends,
    trim,
)
from damhwa.korean.when.value import Value, from_readings
from damhwa.korean.when.words import (
    DAY,
    DAY_COUNT,
    DAY_COUNTS,
    MONTH,
    ORDINAL,
    RELATIVE_DAYS,
    RELATIVE_MONTHS,
    RELATIVE_WEEKS,
    WEEKDAY,
    WEEKDAYS,
    any_of,
    day_number,
)

_LENGTH = (
    f"(?=(?:{NUMBER}|반|석|넉)(?:년|달|개월|주|일)|{any_of(DAY_COUNTS)})"
    f"(?:(?P<years>{NUMBER})년)?(?P<half_year>(?<=년)반|반년)?"
    f"(?:(?P<months>{NUMBER}|석|넉)(?:달|개월)(?P<half_month>반)?)?"
    f"(?:(?P<weeks>{NUMBER})주일?)?(?P<days>{DAY_COUNT})?"
)
_MONTH_COUNTS = {"석": 3, "넉": 4}
_SHIFT = re.compile(f"{_LENGTH}(?:쯤|정도)?(?:{LATER}|(?P<back>{EARLIER}))")
_DURATION = re.compile(f"{_LENGTH}(?P<lasting>간|동안)?")
_NIGHTS = re.compile(f"^{NUMBER}박({DAY})(?:간|동안)?$")
_DEADLINE = re.compile(f"{_LENGTH}(?:{WITHIN})")
_STRETCH = re.compile(f"(?:(?P<back>지난|최근)|앞으로|향후|다음){_LENGTH}(?:간|동안)?")
_BESIDE = re.compile("(?P<base>.+?)(?:바로)?(?P<side>전전날|전날|다다음날|다음날|담날|이튿날|이전|전|안)")
_DAYS_BESIDE = {"전전날": -2, "전날": -1, "다음날": 1, "담날": 1, "이튿날": 1, "다다음날": 2}
_RESTATED = re.compile(f"(?P<named>{any_of(RELATIVE_DAYS)}|.*{WEEKDAY})(?P<numbered>(?:{MONTH})?{DAY})")
_BOUNDED = re.compile("(?P<end>.+?)까지(?P<repetition>.+)")
_BEGINNING = re.compile("(?P<start>.+?)부터(?P<repetition>.+)")
_AND = re.compile("하고|이?랑|과|와|및|(?<=오늘)(?=내일|낼)|(?<=어제)(?=오늘)|(?<=요일)(?=.요일)")
# What a correction or the end of a range can start with, and inherit the larger units before it.
_UNITS = [re.compile(unit) for unit in (MONTH, ORDINAL, f"{WEEKDAY}|주말|평일", f"{DAY}(?!년|월(?!요))")]
_SHARING = [re.compile(unit) for unit in (any_of(RELATIVE_WEEKS), f"{MONTH}|{any_of(RELATIVE_MONTHS)}")]
_DAY = re.compile(DAY)
_BARE_DAYS = [re.compile(WEEKDAY), _DAY]
_MONTH_DAYS = 31


def resolve_date(span: str, now: datetime, *, past: bool = False) -> Value | None:
    """The value of a date span, or None unless all of it is understood.

    A date that recurs, such as 3월 2일 or 금요일, is the next one, or with `past` the latest one. Today counts.
    """
    view = Viewpoint(now.date(), now.date(), past)
    for text in final_wordings(compact(span).replace("욜", "요일"), _complete):
        with suppress(ValueError, OverflowError):
            if value := _begun(text, view) or from_readings(_repetition(text, view) or map(str, _choices(text, view))):
                return value
    return None


def _complete(earlier: str, later: str) -> str:
    return inherit(earlier, later, _UNITS)


def with_shared_parts(spans: Sequence[str]) -> list[str]:
    """A list of dates, each with what the others say for it: 다음 달 3일과 4일, or 이번 주랑 다음 주 목요일."""
    texts = list(accumulate((trim(compact(span)) for span in spans), _complete))
    for at in reversed(range(len(texts) - 1)):
        for unit in _SHARING:
            shared = texts[at + 1][same_unit.end() :] if (same_unit := unit.match(texts[at + 1])) else ""
            if unit.fullmatch(texts[at]) and any(smaller.match(shared) for smaller in _UNITS):
                texts[at] += shared
                break
    return texts


def within(frame: str, span: str) -> str | None:
    """이번 달 and 25일, said apart, as one date. None unless the span is a bare day of such a week or month."""
    frame, span = trim(compact(frame)), trim(compact(span))
    fits = any(
        larger.fullmatch(frame) and day.fullmatch(span) for larger, day in zip(_SHARING, _BARE_DAYS, strict=True)
    )
    return frame + span if fits else None


def _repetition(text: str, view: Viewpoint) -> list[str]:
    if rule := read_repetition(text):
        return [rule]
    if (bounded := _BOUNDED.fullmatch(text)) and (rule := read_repetition(bounded["repetition"])):
        return [f"{rule};UNTIL={end.last:%Y%m%d}" for end in _single(bounded["end"], view)]
    return []


def _begun(text: str, view: Viewpoint) -> Value | None:
    """2월부터 매주 수요일. A rule has no start, so that is the value's date."""
    if not (said := _BEGINNING.fullmatch(text)) or not (starts := _single(said["start"], view)):
        return None
    rules = _repetition(said["repetition"], Viewpoint(view.today, starts[0].first))
    return Value(rules[0], date=starts[0].first.isoformat()) if rules else None


def _choices(text: str, view: Viewpoint) -> Readings:
    readings: Readings = []
    previous = ""
    for option in map(trim, CHOICE.split(text)):
        previous = _complete(previous, option)
        found = _single(previous, view) or _range(previous, view) or _adjoining(previous, view)
        if not found:
            return []
        readings += found
    return readings


def _single(text: str, view: Viewpoint) -> Readings:
    # 날 belongs to 한글날 and 전날 but not to 금요일날, and 한 to 한달뒤 but not to 한사흘뒤 ("about").
    for wording in dict.fromkeys([text, text.removesuffix("날"), text.removeprefix("한")]):
        with suppress(ValueError):
            if readings := (
                _shifted(wording, view)
                or read_named_days(wording, view)
                or _stretch(wording, view.today)
                or _beside(wording, view)
                or _restated(wording, view)
            ):
                return readings
    return []


def _moved(day: date, length: re.Match[str], sign: int = 1) -> date:
    months = _MONTH_COUNTS.get(length["months"]) or number(length["months"] or "0")
    months += 12 * number(length["years"] or "0") + (6 if length["half_year"] else 0)
    days = day_number(length["days"] or "0") + 7 * number(length["weeks"] or "0") + (15 if length["half_month"] else 0)
    return add_months(day, sign * months) + timedelta(sign * days)


def _shifted(text: str, view: Viewpoint) -> Readings:
    """사흘 뒤, or 추석 이틀 전."""
    # Without spaces, only trying each cut tells where 금요일 ends and 삼일전 begins.
    for cut in range(len(text)):
        if shift := _SHIFT.fullmatch(text, cut):
            base = trim(text[:cut]).removesuffix("앞")
            origins = read_named_days(base, view) if base else [one_day(view.today)]
            if origins and origins[0].is_one_day:
                return [one_day(_moved(origin.first, shift, -1 if shift["back"] else 1)) for origin in origins]
    return []


def _stretch(text: str, today: date) -> Readings:
    """일주일 안, 앞으로 사흘, or 지난 두 달."""
    if deadline := _DEADLINE.fullmatch(text):
        return [Period(today, _moved(today, deadline))]
    if stretch := _STRETCH.fullmatch(text):
        far_end = _moved(today, stretch, -1 if stretch["back"] else 1)
        return [Period(min(today, far_end), max(today, far_end) - timedelta(1))] if far_end != today else []
    return []


def _beside(text: str, view: Viewpoint) -> Readings:
    """크리스마스 전날, 금요일 전, or 이번 주 안."""
    beside = _BESIDE.fullmatch(text)
    if not beside:
        return []
    bases = read_named_days(beside["base"], view) or read_named_days(beside["base"].removesuffix("날"), view)
    if days := _DAYS_BESIDE.get(beside["side"]):
        return [one_day((base.first if days < 0 else base.last) + timedelta(days)) for base in bases]
    if beside["side"] == "안":
        return bases
    return [Period(view.today, base.first - timedelta(1)) for base in bases if base.first > view.today]


def _restated(text: str, view: Viewpoint) -> Readings:
    """내일 3월 4일: one day named twice. If the two disagree, both are kept, the later first."""
    if (said := _RESTATED.fullmatch(text)) and (named := read_named_days(said["named"], view)):
        numbered = read_named_days(said["numbered"], view)
        return numbered + named if numbered else []
    return []


def _range(text: str, view: Viewpoint) -> Readings:
    for opening, closing in range_ends(text):
        starts = _single(opening, view)
        if not starts:  # 3~5일 says its unit once, and 월~금 not at all
            opening += "요일" if len(opening) == 1 and opening in WEEKDAYS else closing[-1:]
            starts = _single(opening, view)
        if ranges := [days for start in starts for days in _from(start, opening, closing, view)]:
            return _under_way(ranges[0], opening, closing, view) or ranges
    return []


def _from(start: Period, opening: str, closing: str, view: Viewpoint) -> Readings:
    """The range from `start` to the end that `closing` names, if that is not before it."""
    closing = _NIGHTS.sub(r"\1간", closing)
    duration = _DURATION.fullmatch(closing)
    # A bare 5일 is the fifth; 5일간 and 닷새 are lengths.
    if duration and (duration["lasting"] or not _DAY.fullmatch(closing)):
        ends = [one_day(_moved(start.first, duration) - timedelta(1))]
    else:
        onward = Viewpoint(view.today, start.first)
        closing += "요일" if len(closing) == 1 and closing in WEEKDAYS else ""
        ends = _single(_complete(opening, closing), onward)
        # 28일부터 3일 ends in the next month, not in the next year's same month.
        if not ends or not start.first < ends[0].last < add_months(start.first, 11):
            ends = _single(closing, onward)
    return [Period(start.first, end.last) for end in ends[:1] if end.last >= start.first]


def _under_way(upcoming: Period, opening: str, closing: str, view: Viewpoint) -> Readings:
    """On 3월 3일, "3월 1일부터 7일까지" is this year's, although 3월 1일 alone is next year's."""
    if (upcoming.first - view.today).days <= _MONTH_DAYS:
        return []
    for start in _single(opening, Viewpoint(view.today, view.today, past=True))[:1]:
        return [days for days in _from(start, opening, closing, view) if days.first <= view.today <= days.last]
    return []


def _adjoining(text: str, view: Viewpoint) -> Readings:
    """오늘하고 내일. Days with a gap between them have no single value."""
    opening, *others = _AND.split(text)
    readings = _single(opening, view)[:1] if others else []
    for other in others:
        if not readings:
            break
        following = _single(other, Viewpoint(view.today, readings[0].last))[:1]
        readings = [
            Period(readings[0].first, days.last) for days in following if (days.first - readings[0].last).days == 1
        ]
    return readings
