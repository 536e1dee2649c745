"""A calendar's events as they fall in local time."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, tzinfo
from functools import cached_property, lru_cache
from typing import Any

import recurring_ical_events
from icalendar import Calendar, Event

from damhwa.assistant.calendar.file import Series, serialize
from damhwa.korean.text import compose
from damhwa.runtime.errors import InputError
from damhwa.slu.names import Names

ALARM_MARK = "X-DAMHWA-ALARM"
"""A bare alarm is an event with this property and a VALARM, since iCalendar has no alarm that stands alone."""

_ALARM_LEAD = timedelta(days=32)  # calendar programs offer four weeks at most
_MOST_NAMES = 2000
_YEARS = range(1600, 2500)  # Apple gives 1604 to a birthday without a year
_LONGEST_EVENT = timedelta(days=100 * 366)


@dataclass(frozen=True)
class Entry:
    """One occurrence of an event or an alarm. Its times are local, without a zone."""

    start: datetime
    end: datetime
    title: str = ""
    place: str = ""
    person: str = ""
    is_all_day: bool = False
    is_alarm: bool = False
    uid: str = ""
    rule: str = ""
    recurrence_id: date | None = None
    """Where the rule puts it, as the file writes it; None unless it is one of several."""


def as_list(value: Any) -> list[Any]:
    """icalendar gives a list only for a property that appears several times."""
    return value if isinstance(value, list) else [] if value is None else [value]


def _text(event: Event, name: str) -> str:
    value = event.get(name, "")
    return " ".join(compose(str(value[0] if isinstance(value, list) else value)).split())


def _words(event: Event) -> tuple[str, str, str]:
    """Title, place and person. The person is in the summary too, where calendar programs show it."""
    person = _text(event, "CONTACT")
    return _text(event, "SUMMARY").removesuffix(f" ({person})"), _text(event, "LOCATION"), person


@dataclass(frozen=True)
class Agenda:
    calendar: Calendar
    zone: tzinfo

    @cached_property
    def _by_uid(self) -> dict[str, list[Event]]:
        groups: dict[str, list[Event]] = {}
        for event in self.calendar.events:
            groups.setdefault(str(event["UID"]), []).append(event)
        return groups

    def series(self, uid: str) -> Series:
        return serialize(self._by_uid.get(uid, ()))

    @cached_property
    def _occurrences(self) -> Any:
        # Events whose times cannot be read stay in the file, but are passed over.
        usable = Calendar({name: self.calendar[name] for name in ("X-WR-TIMEZONE",) if name in self.calendar})
        usable.subcomponents = list(filter(_has_usable_times, self.calendar.events))
        try:
            return recurring_ical_events.of(usable, skip_bad_series=True)
        except (ValueError, LookupError, TypeError, AttributeError, OSError) as error:
            raise InputError(f"the calendar's time zone or one of its repetitions is not readable ({error})") from error

    def local(self, moment: date) -> datetime:
        if not isinstance(moment, datetime):
            return datetime.combine(moment, time())
        return moment.astimezone(self.zone).replace(tzinfo=None) if moment.tzinfo else moment

    def _entries(self, start: datetime, end: datetime) -> Iterator[tuple[Event, Entry]]:
        for event in self._occurrences.between(start.replace(tzinfo=self.zone), end.replace(tzinfo=self.zone)):
            if _text(event, "STATUS").upper() == "CANCELLED":
                continue
            uid, first = str(event["UID"]), event["DTSTART"].dt
            own = self._by_uid[uid]
            rules = [rule for each in own if (rule := each.get("RRULE"))]
            repeats = bool(rules) or len(own) > 1 or "RDATE" in own[0]
            yield (
                event,
                Entry(
                    self.local(first),
                    self.local(event.end),
                    *_words(event),
                    is_all_day=not isinstance(first, datetime),
                    is_alarm=ALARM_MARK in event,
                    uid=uid,
                    rule=rules[0].to_ical().decode() if rules and not isinstance(rules[0], list) else "",
                    recurrence_id=event.get("RECURRENCE-ID", event["DTSTART"]).dt if repeats else None,
                ),
            )

    def between(self, start: datetime, end: datetime) -> list[Entry]:
        return sorted((entry for _, entry in self._entries(start, end)), key=lambda entry: (entry.start, entry.title))

    def _alarms_around(self, day: date) -> Iterator[tuple[datetime, Entry]]:
        for event, entry in self._entries(self.local(day) - _ALARM_LEAD, self.local(day) + _ALARM_LEAD):
            for alarm in event.walk("VALARM"):
                if "TRIGGER" in alarm and not alarm.errors and _text(alarm, "ACTION").upper() in ("DISPLAY", "AUDIO"):
                    trigger = alarm["TRIGGER"]
                    anchor = entry.end if trigger.params.get("RELATED") == "END" else entry.start
                    yield anchor + trigger.dt if isinstance(trigger.dt, timedelta) else self.local(trigger.dt), entry

    @cached_property
    def _alarms(self) -> Callable[[date], list[tuple[datetime, Entry]]]:
        """Worked out once a day, since they are asked for every second."""
        return lru_cache(1)(lambda day: list(self._alarms_around(day)))

    def ringing(self, since: datetime, until: datetime) -> list[Entry]:
        """The entries with a VALARM that goes off after `since`, up to and including `until`."""
        return list(dict.fromkeys(entry for moment, entry in self._alarms(until.date()) if since < moment <= until))

    @cached_property
    def names(self) -> Names:
        """The calendar's titles, places and people, as personal words."""
        words: dict[str, list[str]] = {"content": [], "place": [], "person": []}
        for event in self.calendar.events[-_MOST_NAMES:]:
            words["person"] += [str(each.params.get("CN", "")) for each in as_list(event.get("ATTENDEE"))]
            for kind, text in zip(words, _words(event), strict=True):
                words[kind].append(re.sub(r"\s*(약속|일정|알람)$", "", text))
        return Names(
            {kind: filter(re.compile(r"[가-힣][가-힣\d ]*").fullmatch, texts) for kind, texts in words.items()}
        )


def _has_usable_times(event: Event) -> bool:
    once, lists = ("DTSTART", "DTEND", "DURATION", "RECURRENCE-ID"), ("RRULE", "RDATE", "EXDATE")
    if any(name in (*once, *lists) for name, _ in event.errors) or "DTSTART" not in event:
        return False
    values = {name: getattr(event[name], "dt", None) for name in once if name in event}  # None if it appears twice
    length = values.pop("DURATION", timedelta())
    return (
        isinstance(length, timedelta)
        and abs(length) < _LONGEST_EVENT
        and all(isinstance(moment, date) and moment.year in _YEARS for moment in values.values())
        and all("FREQ" in rule for rule in as_list(event.get("RRULE")))
    )
