"""A calendar's events as they fall in local time."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, tzinfo
from functools import cached_property
from typing import Any

import recurring_ical_events
from icalendar import Calendar, Event

from damhwa.assistant.calendar_file import Series, serialize
from damhwa.korean.text import compose
from damhwa.names import Names

ALARM_MARK = "X-DAMHWA-ALARM"
"""A bare alarm is an event with this property and a VALARM, since iCalendar has no alarm that stands alone."""

_MOST_NAMES = 2000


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
    def _queries(self) -> dict[str, Any]:
        # Events whose times cannot be read stay in the file, but are passed over.
        usable = Calendar({name: self.calendar[name] for name in ("X-WR-TIMEZONE",) if name in self.calendar})
        usable.subcomponents = [
            event for event in self.calendar.events if "DTSTART" in event and not _has_broken_times(event)
        ]
        return {
            kind: recurring_ical_events.of(usable, components=[kind], skip_bad_series=True)
            for kind in ("VEVENT", "VALARM")
        }

    def local(self, moment: date) -> datetime:
        if not isinstance(moment, datetime):
            return datetime.combine(moment, time())
        return moment.astimezone(self.zone).replace(tzinfo=None) if moment.tzinfo else moment

    def _entries(self, kind: str, start: datetime, end: datetime) -> Iterator[Entry]:
        for event in self._queries[kind].between(start.replace(tzinfo=self.zone), end.replace(tzinfo=self.zone)):
            if _text(event, "STATUS").upper() == "CANCELLED":
                continue
            uid, first = str(event["UID"]), event["DTSTART"].dt
            own = self._by_uid[uid]
            rules = [rule for each in own if (rule := each.get("RRULE"))]
            repeats = bool(rules) or len(own) > 1 or "RDATE" in own[0]
            yield Entry(
                self.local(first),
                self.local(event.end),
                *_words(event),
                is_all_day=not isinstance(first, datetime),
                is_alarm=ALARM_MARK in event,
                uid=uid,
                rule=rules[0].to_ical().decode() if rules and not isinstance(rules[0], list) else "",
                recurrence_id=event.get("RECURRENCE-ID", event["DTSTART"]).dt if repeats else None,
            )

    def between(self, start: datetime, end: datetime) -> list[Entry]:
        return sorted(self._entries("VEVENT", start, end), key=lambda entry: (entry.start, entry.title))

    def ringing(self, since: datetime, until: datetime) -> list[Entry]:
        """The entries with a VALARM that goes off after `since`, up to and including `until`."""
        tick = timedelta(microseconds=1)
        return list(dict.fromkeys(self._entries("VALARM", since + tick, until + tick))) if until > since else []

    @cached_property
    def names(self) -> Names:
        """The calendar's titles, places and people, as personal words."""
        words: dict[str, list[str]] = {"content": [], "place": [], "person": []}
        for event in self.calendar.events[-_MOST_NAMES:]:
            attendees = event.get("ATTENDEE", [])
            words["person"] += [
                str(each.params.get("CN", "")) for each in (attendees if isinstance(attendees, list) else [attendees])
            ]
            for kind, text in zip(words, _words(event), strict=True):
                words[kind].append(re.sub(r"\s*(약속|일정|알람)$", "", text))
        return Names(
            {kind: filter(re.compile(r"[가-힣][가-힣\d ]*").fullmatch, texts) for kind, texts in words.items()}
        )


def _has_broken_times(event: Event) -> bool:
    return any(
        name in ("DTSTART", "DTEND", "DURATION", "RRULE", "RDATE", "EXDATE", "RECURRENCE-ID")
        for name, _ in event.errors
    )
