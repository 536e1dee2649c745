"""Dates, times and entries in natural Korean."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta

from damhwa.assistant.calendar.agenda import Entry
from damhwa.korean.particles import agree
from damhwa.korean.when import WEEKDAY_CODES

MOST_LISTED = 4
_EACH = {"일": "매일", "주": "매주", "개월": "매달", "년": "매년"}
_WEEKDAYS = {code: f"{day}요일" for code, day in zip(WEEKDAY_CODES, "월화수목금토일", strict=True)}


def attach(word: str, particle: str) -> str:
    return word + agree(word, particle)


def day(moment: datetime, now: datetime) -> str:
    if near := {-1: "어제", 0: "오늘", 1: "내일", 2: "모레"}.get((moment.date() - now.date()).days):
        return near
    return calendar_day(moment, now)


def _weekday(moment: datetime) -> str:
    return _WEEKDAYS[WEEKDAY_CODES[moment.weekday()]]


def calendar_day(moment: datetime, now: datetime) -> str:
    year = f"{moment.year}년 " if moment.year != now.year else ""
    return f"{year}{moment.month}월 {moment.day}일 {_weekday(moment)}"


def clock(moment: datetime) -> str:
    half = {0: "밤", 12: "낮"}.get(moment.hour) or ("오전" if moment.hour < 12 else "오후")
    return f"{half} {moment.hour % 12 or 12}시" + (f" {moment.minute}분" if moment.minute else "")


def _repetition(entry: Entry) -> str:
    rule = dict(part.partition("=")[::2] for part in entry.rule.split(";"))
    days = [_WEEKDAYS[name] for name in re.findall("|".join(_WEEKDAYS), rule.get("BYDAY", ""))]
    every = int(rule.get("INTERVAL", 1))
    unit = {"DAILY": "일", "WEEKLY": "주", "MONTHLY": "개월", "YEARLY": "년"}.get(rule.get("FREQ", ""), "번")
    often = f"{every}{unit}마다" if every > 1 else _EACH.get(unit, "반복해서")
    start = entry.start
    if unit == "일" and "COUNT" in rule and not entry.recurrence_id:
        return f"{start.month}월 {start.day}일부터 {rule['COUNT']}일 동안 {often}"
    if unit == "주" and rule.get("BYDAY") == "MO,TU,WE,TH,FR":
        return "평일마다"
    if unit == "주":
        return f"{often} {', '.join(days) or _weekday(start)}"
    if unit == "개월" and not days:
        return f"{often} {start.day}일"
    if unit == "년" and not days:
        return f"{often} {start.month}월 {start.day}일"
    return often


def when(entry: Entry, now: datetime, *, as_series: bool = False) -> str:
    first = _repetition(entry) if as_series and entry.rule else day(entry.start, now)
    if not entry.is_all_day:
        # 토요일 밤 12시 would be the end of Saturday.
        return f"{first} {clock(entry.start).replace('밤 12시', '새벽 0시')}"
    last = entry.end - timedelta(days=1)
    return f"{first}부터 {day(last, now)}까지" if last > entry.start else first


def name(entry: Entry) -> str:
    title = entry.title or "일정"
    if entry.is_alarm:
        return title if title.endswith("알람") else f"{title} 알람"
    if entry.person and title == "약속":
        return f"{attach(entry.person, '과')}의 약속"
    return f"{entry.person} {title}" if entry.person else title


def described(entry: Entry, now: datetime, *, as_series: bool = False) -> str:
    place = "" if entry.place in entry.title else entry.place
    return " ".join(filter(None, (when(entry, now, as_series=as_series), place, name(entry))))


def listed(entries: Sequence[Entry], now: datetime, *, as_series: bool = False) -> str:
    first = ", ".join(described(entry, now, as_series=as_series) for entry in entries[:MOST_LISTED])
    more = len(entries) - MOST_LISTED
    return f"{first} 외 {more}건" if more > 0 else first


def ringing(entry: Entry, now: datetime) -> str:
    what = described(entry, now)
    return f"{attach(what, '이에요')}." if entry.is_alarm else f"{attach(what, '이')} 있어요."
