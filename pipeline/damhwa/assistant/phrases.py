"""Dates, times and entries in natural Korean and English."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from damhwa.assistant.calendar.entry import DAY, HOUR, YEAR, Entry
from damhwa.assistant.calendar.rules import frequency, is_lunar, parts_of
from damhwa.assistant.calendar.series import usual
from damhwa.assistant.wording import Phrase, joined, quoted
from damhwa.korean.when import WEEKDAY_CODES
from damhwa.korean.when.holidays import to_lunar

MOST_LISTED = 4
ALARM, PLAN = "알람", "약속"
_NEAR_DAYS = {
    -1: Phrase("어제", "yesterday"),
    0: Phrase("오늘", "today"),
    1: Phrase("내일", "tomorrow"),
    2: Phrase("모레", "the day after tomorrow"),
}
_WEEKDAYS = {
    code: Phrase(f"{korean}요일", f"{english}day")
    for code, korean, english in zip(
        WEEKDAY_CODES, "월화수목금토일", ["Mon", "Tues", "Wednes", "Thurs", "Fri", "Satur", "Sun"], strict=True
    )
}
_ORDINALS = {
    "1": Phrase("첫째", "the first"),
    "2": Phrase("둘째", "the second"),
    "3": Phrase("셋째", "the third"),
    "4": Phrase("넷째", "the fourth"),
    "5": Phrase("다섯째", "the fifth"),
    "-1": Phrase("마지막", "the last"),
}
_EVERY = {
    "MINUTELY": (Phrase("매분", "every minute"), Phrase("{0}분마다", "every {0} minutes")),
    "HOURLY": (Phrase("매시간", "every hour"), Phrase("{0}시간마다", "every {0} hours")),
    "DAILY": (Phrase("매일", "every day"), Phrase("{0}일마다", "every {0} days")),
    "WEEKLY": (Phrase("매주", "every week on"), Phrase("{0}주마다", "every {0} weeks on")),
    "MONTHLY": (Phrase("매달", "every month on"), Phrase("{0}개월마다", "every {0} months on")),
    "YEARLY": (Phrase("매년", "every year on"), Phrase("{0}년마다", "every {0} years on")),
}
FROM_TO = Phrase("{0}부터 {1}까지", "{0} to {1}")


def _weekday(moment: datetime) -> Phrase:
    return _WEEKDAYS[WEEKDAY_CODES[moment.weekday()]]


def _day_of_year(moment: datetime, now: datetime) -> Phrase:
    date = Phrase(f"{moment.month}월 {moment.day}일", f"{moment.day} {moment:%B}")
    return date if moment.year == now.year else Phrase("{1}년 {0}", "{0} {1}")(date, moment.year)


def calendar_day(moment: datetime, now: datetime) -> Phrase:
    return Phrase("{0} {1}", "{1} {0}")(_day_of_year(moment, now), _weekday(moment))


def day(moment: datetime, now: datetime) -> Phrase:
    return _NEAR_DAYS.get((moment.date() - now.date()).days) or calendar_day(moment, now)


def _half(moment: datetime, midnight: str) -> str:
    return {0: midnight, 12: "낮"}.get(moment.hour) or ("오전" if moment.hour < 12 else "오후")


def clock(moment: datetime, *, after: datetime | None = None, midnight: str = "밤") -> Phrase:
    """Its half of the day is left out where the time `after` which it comes has said it."""
    half, hour = _half(moment, midnight), moment.hour % 12 or 12
    is_said = after is not None and after.date() == moment.date() and _half(after, midnight) == half
    korean = f"{'' if is_said else half} {0 if half == '새벽' else hour}시".strip()
    minutes = Phrase(f" {moment.minute}분", f":{moment:%M}") if moment.minute else Phrase()
    return Phrase(korean + minutes.korean, f"{hour}{minutes.english} {'am' if moment.hour < 12 else 'pm'}")


def _start_clock(moment: datetime) -> Phrase:
    return clock(moment, midnight="새벽")  # 토요일 밤 12시 would be the end of Saturday


def hours(start: datetime, end: datetime, now: datetime) -> Phrase:
    is_same_day = (end - timedelta.resolution).date() == start.date()
    until = clock(end, after=start) if is_same_day else day(end, now) + _start_clock(end)
    return FROM_TO(_start_clock(start), until)


def length(span: timedelta) -> Phrase:
    if span == DAY:
        return Phrase("하루", "a day")
    whole_hours, minutes = divmod(span.seconds // 60, 60)
    units = ((span.days, Phrase("{0}일", "{0} d")), (whole_hours, Phrase("{0}시간", "{0} h")))
    return joined((unit(count) for count, unit in (*units, (minutes, Phrase("{0}분", "{0} min"))) if count), " ")


def _rule_days(parts: dict[str, str], start: datetime) -> Phrase:
    def weekday(code: str) -> Phrase:
        ordinal = code[:-2].removeprefix("+") or parts.get("BYSETPOS", "")
        return _ORDINALS.get(ordinal, Phrase()) + _WEEKDAYS.get(code[-2:], Phrase())

    def month_day(number: str) -> Phrase:
        return Phrase("말일", "the last day") if number == "-1" else Phrase("{0}일", "day {0}")(number)

    often = frequency(parts)
    if is_lunar(parts):
        _, lunar_month, lunar_day = to_lunar(start)
        in_month = Phrase("음력 {0}일", "lunar day {0}")(lunar_day)
        return Phrase("음력 {0}월 {1}일", "lunar {0}/{1}")(lunar_month, lunar_day) if often == "YEARLY" else in_month
    month = Phrase(f"{start.month}월", f"{start:%B}") if often == "YEARLY" else Phrase()
    if "BYDAY" in parts:
        return month + joined(map(weekday, parts["BYDAY"].split(",")))
    if often in ("MONTHLY", "YEARLY"):
        return month + joined(map(month_day, parts.get("BYMONTHDAY", str(start.day)).split(",")))
    return _weekday(start) if often == "WEEKLY" else Phrase()


def repetition(entry: Entry, now: datetime) -> Phrase:
    parts = parts_of(entry.rule)
    if frequency(parts) not in _EVERY:
        return Phrase("반복해서", "repeatedly")
    every, (each, each_few) = int(parts.get("INTERVAL", 1)), _EVERY[frequency(parts)]
    often = (each_few(every) if every > 1 else each) + _rule_days(parts, entry.start)
    if every == 1 and parts.get("BYDAY") == "MO,TU,WE,TH,FR" and "BYSETPOS" not in parts:
        often = Phrase("평일마다", "every weekday")
    if "UNTIL" in parts:
        last = _day_of_year(datetime.strptime(parts["UNTIL"], "%Y%m%d"), now)
        return Phrase("{1}까지 {0}", "{0}, until {1},")(often, last)
    return Phrase("{0} 총 {1}번", "{0}, {1} times,")(often, parts["COUNT"]) if "COUNT" in parts else often


def _is_the_next(entry: Entry, now: datetime) -> bool:
    """Whether its rule alone tells when it begins."""
    parts = parts_of(entry.rule)
    if is_lunar(parts) or frequency(parts) == "YEARLY":
        return entry.start - now < YEAR
    if entry.start - now >= 7 * DAY or parts.keys() & {"COUNT", "INTERVAL"}:
        return False
    days_before = (entry.start - count * DAY for count in range(1, (entry.start - now).days + 1))
    weekdays = parts.get("BYDAY", ",".join(WEEKDAY_CODES) if frequency(parts) == "DAILY" else "")
    return not any(WEEKDAY_CODES[each.weekday()] in weekdays for each in days_before)


def _series(entry: Entry, now: datetime) -> Phrase:
    since = Phrase() if _is_the_next(entry, now) else Phrase("{0}부터", "from {0},")(_day_of_year(entry.start, now))
    return since + repetition(usual(entry), now)


def when(entry: Entry, now: datetime, *, as_series: bool = False, with_end: bool = False) -> Phrase:
    """The end of an event that lasts an hour is said only `with_end`."""
    first = day(entry.start, now)
    if as_series and entry.rule:
        first, entry = _series(entry, now), usual(entry)
    if entry.is_all_day:
        return FROM_TO(first, day(entry.end - DAY, now)) if entry.length > DAY else first
    has_end = entry.length and (with_end or entry.length != HOUR)
    return first + (hours(entry.start, entry.end, now) if has_end else _start_clock(entry.start))


def name(entry: Entry) -> Phrase:
    title = quoted(entry.title) or Phrase("일정", "an event")
    if entry.is_alarm:
        if entry.title == ALARM:
            return Phrase(ALARM, "an alarm")
        return title if entry.title.endswith(ALARM) else Phrase("{0} 알람", "the alarm {0}")(title)
    if entry.person and entry.title == PLAN:
        return Phrase("{0:과}의 약속", "a meeting with {0}")(entry.person)
    return Phrase("{1:과}의 {0}", "{0} with {1}")(title, entry.person) if entry.person else title


def described(entry: Entry, now: datetime, *, as_series: bool = False, with_end: bool = False) -> Phrase:
    what = name(entry) if entry.place in entry.title else Phrase("{1} {0}", "{0} at {1}")(name(entry), entry.place)
    return Phrase("{0} {1}", "{1}, {0}")(when(entry, now, as_series=as_series, with_end=with_end), what)


def and_more(named: Phrase, more: int) -> Phrase:
    return Phrase("{0} 외 {1}건", "{0}; and {1} more")(named, more) if more > 0 else named


def listed(entries: Sequence[Entry], now: datetime, *, as_series: bool = False) -> Phrase:
    first = joined(described(entry, now, as_series=as_series) for entry in entries[:MOST_LISTED])
    return and_more(first, len(entries) - MOST_LISTED)


def reminders(entry: Entry, now: datetime, leads: Sequence[timedelta]) -> Phrase:
    def reminder(lead: timedelta) -> Phrase:
        moment = entry.start - lead
        at = _start_clock(moment) if moment.date() == entry.start.date() else day(moment, now) + _start_clock(moment)
        return Phrase("{0} 전인 {1}", "{0} before, at {1}")(length(lead), at) if lead else Phrase("{0}", "at {0}")(at)

    return joined(map(reminder, leads))


def ringing(entry: Entry, now: datetime) -> Phrase:
    return Phrase("{0:이에요}." if entry.is_alarm else "{0:이} 있어요.", "Now ringing: {0}.")(described(entry, now))
