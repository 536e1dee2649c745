"""A calendar's events as they fall in local time."""

import re
from collections.abc import Callable, Iterator
from datetime import date, datetime, time, timedelta
from functools import cached_property, lru_cache

from damhwa.assistant.calendar.document import Document
from damhwa.assistant.calendar.entry import YEAR, Entry
from damhwa.assistant.calendar.event import Event
from damhwa.assistant.calendar.series import Series, series_of

_ALARM_REACH = timedelta(days=32)  # for one that is set by the end, or for a fixed moment
_MOST_NAMES = 2000
_SAYABLE = re.compile(r"(?=.*[가-힣A-Za-z])[가-힣A-Za-z\d: ]+")
_KIND_OF_ENTRY = re.compile(r"\s*(약속|일정|알람)$")


def in_order(entry: Entry) -> tuple[datetime, str]:
    return entry.start, entry.title


class Agenda:
    def __init__(self, document: Document, earlier: "Agenda | None" = None) -> None:
        """Series that `earlier` has too keep what was worked out for them."""
        self.document = document
        known = earlier._by_events if earlier else {}
        groups = (tuple([event for event, _, _ in places]) for places in document.places.values())
        self._by_events: dict[tuple[Event, ...], list[Series]] = {
            events: known.get(events) or series_of(events) for events in groups
        }
        self.series = [series for own in self._by_events.values() for series in own]

    def near(self, start: datetime, end: datetime) -> list[Series]:
        """Those that may have an occurrence then."""
        return [
            series
            for series in self.series
            if series.repeats or (series.fixed and series.fixed[0].start < end and series.fixed[-1].end >= start)
        ]

    def between(self, start: datetime, end: datetime) -> list[Entry]:
        return sorted((entry for series in self.near(start, end) for entry in series.between(start, end)), key=in_order)

    def _alarms_around(self, day: date) -> Iterator[tuple[datetime, Entry]]:
        midnight = datetime.combine(day, time())
        for series in self.near(midnight - _ALARM_REACH, midnight + YEAR):
            ringing = [event for event in series.events if event.has_alarms]
            lead = min(YEAR, max((lead for event in ringing for lead in event.leads), default=timedelta()))
            for entry in series.between(midnight - _ALARM_REACH, midnight + _ALARM_REACH + lead) if ringing else ():
                yield from ((moment, entry) for moment in series.event_of(entry).rings(entry))

    @cached_property
    def _alarms(self) -> Callable[[date], list[tuple[datetime, Entry]]]:
        """Worked out once a day, since they are asked for every second."""
        return lru_cache(1)(lambda day: list(self._alarms_around(day)))

    def ringing(self, since: datetime, until: datetime) -> list[Entry]:
        """The entries with a VALARM that goes off after `since`, up to and including `until`."""
        due = [(moment, entry) for moment, entry in self._alarms(until.date()) if since < moment <= until]
        # An alarm that is set for one fixed moment is there for every occurrence, and rings for the nearest.
        due.sort(key=lambda each: -abs(each[1].start - each[0]))
        nearest = {(moment, entry.series): entry for moment, entry in due}
        return sorted(set(nearest.values()), key=in_order)

    @cached_property
    def words(self) -> dict[str, frozenset[str]]:
        """The latest events' titles, places and people, by entity type."""
        events = [event for series in self.series[-_MOST_NAMES:] for event in series.events]
        found = {
            "content": {_KIND_OF_ENTRY.sub("", title) for title in {event.title for event in events}},
            "place": {event.place for event in events},
            "person": {name for event in events for name in (*event.person.split(", "), *event.attendees)},
        }
        return {kind: frozenset(filter(_SAYABLE.fullmatch, texts)) for kind, texts in found.items()}
