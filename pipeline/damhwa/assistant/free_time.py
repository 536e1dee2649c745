"""When nothing is planned."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime, time, timedelta

from damhwa.assistant import phrases
from damhwa.assistant.calendar.entry import DAY, HOUR, Entry
from damhwa.assistant.details import Details, span_of, times_of
from damhwa.assistant.planner import Planner
from damhwa.assistant.wording import Phrase, joined

_WAKING_HOURS = time(9), time(21)
_SHORTEST_GAP = HOUR / 2
_MOST_DAYS = 31


def _busy(planner: Planner, start: datetime, end: datetime) -> list[Entry]:
    return [entry for entry in planner.agenda.between(start, end) if not entry.is_alarm]


def _gaps(
    busy: Sequence[Entry], start: datetime, end: datetime, least: timedelta
) -> Iterator[tuple[datetime, datetime]]:
    for entry in (each for each in busy if not each.is_all_day):
        if entry.start - start >= least:
            yield start, entry.start
        start = max(start, entry.end)
    if end - start >= least:
        yield start, end


def _window(details: Details, day: date, now: datetime) -> tuple[datetime, datetime]:
    if details.has_hour:
        return details.timed(day, span_of(details.value("duration"), now) or HOUR)
    first, last = times_of(details.value("time")) if "/" in details.value("time") else _WAKING_HOURS
    first = max(first, _WAKING_HOURS[0]) if first == time() and last > _WAKING_HOURS[0] else first
    start = datetime.combine(day, first)
    return max(start, now.replace(second=0, microsecond=0)) if day == now.date() else start, datetime.combine(day, last)


def _on_one_day(planner: Planner, details: Details, day: date) -> Phrase:
    now = planner.clock()
    start, end = _window(details, day, now)
    busy = _busy(planner, start, end)
    planner.focus, planner.moment = [], start if details.has_hour else datetime.combine(day, time())
    asked = phrases.day(start, now) + phrases.hours(start, end, now)
    whole_days = [entry for entry in busy if entry.is_all_day]
    beside = Phrase("종일 일정으로 {0:이} 있어요.", "All day there is {0}.")(joined(map(phrases.name, whole_days)))
    beside = beside if whole_days else Phrase()
    if len(whole_days) == len(busy) and start < end:
        return Phrase("{0} 비어 있어요.", "You are free {0}.")(asked) + beside
    gaps = list(_gaps(busy, start, end, span_of(details.value("duration"), now) or _SHORTEST_GAP))
    if busy and (details.has_hour or not gaps):
        return Phrase("{0:이} 있어요.", "You have {0}.")(phrases.listed(busy, now))
    if not gaps:
        return Phrase("그 시간은 이미 지났어요.", "That time has passed.")
    free = joined(phrases.hours(first, last, now) for first, last in gaps)
    return Phrase("{0:은} {1} 비어 있어요.", "You are free {0} from {1}.")(phrases.day(start, now), free) + beside


def free_time(planner: Planner, details: Details) -> Phrase:
    """On one day, its gaps; over several, the days that are free, or else the least busy one's gaps."""
    now = planner.clock()
    first, last = details.days or (now.date(), now.date() + (timedelta() if "time" in details else 6 * DAY))
    first = max(first, now.date()) if last >= now.date() else first
    days = [first + number * DAY for number in range(min((last - first).days + 1, _MOST_DAYS))]
    if len(days) == 1:
        return _on_one_day(planner, details, first)
    windows = {day: _window(details, day, now) for day in days}
    if "time" not in details:
        windows = {day: (start, datetime.combine(day, time.max)) for day, (start, _) in windows.items()}
    busy = {day: _busy(planner, *window) for day, window in windows.items()}
    if free := [phrases.day(windows[day][0], now) for day in days if not busy[day]]:
        return Phrase("{0:이} 비어 있어요.", "You are free on: {0}.")(joined(free))
    lightest = min(days, key=lambda day: sum((entry.length for entry in busy[day]), timedelta()))
    return Phrase("다 비는 날은 없어요.", "No day is wholly free.") + _on_one_day(planner, details, lightest)
