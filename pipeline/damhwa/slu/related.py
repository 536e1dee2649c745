"""Dates and times that take a part of their meaning from others in the same request."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta

from damhwa.core.turns import Entity
from damhwa.korean.quantities import resolve_duration
from damhwa.korean.when import Value, falls_on_next_day, resolve_date, resolve_time
from damhwa.korean.when.dates import with_shared_parts, within
from damhwa.korean.when.spans import compact, trim
from damhwa.korean.when.times import with_shared_hours

_JOINERS = "하고|이?랑|[과와]|및|그리고|이?나|또는|혹은|아니면|인지|이?야|인가|이가|[이가은는]? ?아니[라고]|말고"
_JOINS = re.compile(rf"날?[\s,]*(?:{_JOINERS})?[\s,?]*")
_SHARING = {"date": with_shared_parts, "time": with_shared_hours}
_LEAD = re.compile(r"(?P<length>.*?)(?:이?전날?|앞서|앞|먼저|일찍)")
_DAYS_IN_ONE_LIST = range(-20, 183)
_WEEKDAY, _DAY, _CLOCK = re.compile("[월화수목금토일]요일"), re.compile(r"\d{4}-\d\d-\d\d"), re.compile(r"\d\d:\d\d")


def _lists(entities: Sequence[Entity], text: str) -> Iterator[list[Entity]]:
    """Runs of one type with only "and" or "or" between them."""
    run: list[Entity] = []
    for entity in entities:
        is_alike = run and run[-1].type == entity.type and None not in (run[-1].end, entity.start)
        if run and not (is_alike and _JOINS.fullmatch(text[run[-1].end : entity.start])):
            yield run
            run = []
        run.append(entity)
    if run:
        yield run


def _framed(wordings: dict[Entity, str], dates: Sequence[Entity]) -> dict[Entity, str]:
    """이번 달 … 25일: a week or a month that is said apart from its days is a part of them, and no date of its own."""
    for frame in dates:
        days = {day: within(frame.text, wordings[day]) for day in dates if day is not frame}
        is_apart = compact(wordings[frame]) == compact(frame.text) and not any(each.role for each in dates)
        if days and is_apart and all(days.values()):
            return {entity: days.get(entity) or wording for entity, wording in wordings.items() if entity is not frame}
    return wordings


def in_full(entities: Sequence[Entity], text: str, kinds: Mapping[str, str]) -> list[tuple[Entity, str]]:
    """Each entity, with the words that it would have if it stood alone."""
    wordings: dict[Entity, str] = {}
    for run in _lists(entities, text):
        share, spans = _SHARING.get(kinds.get(run[0].type, "")), [entity.text for entity in run]
        wordings |= dict(zip(run, share(spans) if share and len(run) > 1 else spans, strict=True))
    dates, lengths = ([each for each in wordings if kinds.get(each.type) == kind] for kind in ("date", "duration"))
    if len(dates) == len(lengths) == 1 and text.startswith("부터", dates[0].end or 0):  # 내일부터 … 사흘 동안
        wordings[dates[0]] = f"{dates[0].text}부터 {re.sub('(동안|간)$', '', lengths[0].text)} 동안"
    return list(_framed(wordings, dates).items())


def _days(entities: Sequence[Entity]) -> list[date]:
    return [date.fromisoformat(each.value) for each in entities if each.value and _DAY.fullmatch(each.value)]


def moved_within_its_week(entity: Entity, earlier: Sequence[Entity], now: datetime) -> Value | None:
    """19일 요가를 목요일로: that week's Thursday, unless it has passed."""
    if entity.role != "to" or not _WEEKDAY.fullmatch(entity.text) or not (days := _days(earlier)):
        return None
    moved = resolve_date(f"이번 주 {entity.text}", datetime.combine(days[-1], time()))
    return moved if moved and moved.value != str(days[-1]) and moved.value >= str(now.date()) else None


def past_the_month_s_end(shared: Value | None, entity: Entity, earlier: Sequence[Entity]) -> Value | None:
    """3월 30일하고 2일: the second is in April, not in the next March."""
    if not shared or not _DAY.fullmatch(shared.value) or not (days := _days(earlier)):
        return shared
    is_far = "월" not in entity.text and (date.fromisoformat(shared.value) - days[-1]).days not in _DAYS_IN_ONE_LIST
    return resolve_date(entity.text, datetime.combine(days[-1], time())) if is_far else shared


def _lead(span: str) -> tuple[str, Value | None]:
    said = _LEAD.fullmatch(trim(compact(span)))
    length = (said["length"] or "하루") if said else ""
    if not resolve_duration(length):
        length = length.removeprefix("한")  # "about"
    return length, resolve_duration(length)


def as_lead(entity: Entity, entities: Sequence[Entity]) -> Entity:
    """30분 전 counts back from its request's own time or day, and never from now."""
    length, lead = _lead(entity.text)
    others = [other for other in entities if other.role in (None, "to")]
    days, moments = _days(others), []
    clocks = [other for other in others if other.type == entity.type and _CLOCK.match(other.value or "")]
    if lead and "T" not in lead.value:
        moments = [resolve_date(f"{length} 전", datetime.combine(day, time())) for day in days[-1:]]
    elif lead and clocks:
        day = days[-1] + timedelta(falls_on_next_day(clocks[-1].text)) if days else date.max
        hours = [time.fromisoformat(each[:5]) for each in (clocks[-1].value or "", *clocks[-1].alternatives)]
        moments = [resolve_time(f"{length} 전", datetime.combine(day, hour)) for hour in hours]
    found = [moment for moment in moments if moment]
    return replace(
        entity,
        lead=lead.value if lead else None,
        value=found[0].value if found else None,
        alternatives=tuple(moment.value for moment in found[1:]),
        date=found[0].date if found and days else None,
    )
