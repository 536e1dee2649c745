"""One VEVENT, read as far as it can be."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from functools import cached_property

from damhwa.assistant.calendar.entry import DAY, Entry
from damhwa.assistant.calendar.lines import Component
from damhwa.assistant.calendar.stamps import LONGEST, Stamp, Zones, read_length
from damhwa.korean.text import compose
from damhwa.runtime.storage import digest

ALARM_MARK = "X-DAMHWA-ALARM"
"""A bare alarm is an event with this property and a VALARM, since iCalendar has no alarm that stands alone."""

_MOST_REPEATS = 1000


def _number(component: Component, name: str) -> int:
    text = component.text(name)
    return int(text) if text.isdecimal() and len(text) < 10 else 0


def lead_of(alarm: Component) -> timedelta | None:
    """How long before the start it rings, if that is how it is set."""
    for trigger in alarm.lines("TRIGGER"):
        with suppress(ValueError):
            return None if trigger.parameter("RELATED").upper() == "END" else -read_length(trigger.value)
    return None


class Event:
    def __init__(self, component: Component, zones: Zones) -> None:
        self.component, self.zones = component, zones
        # Files written by hand often have no UID.
        self.uid = component.text("UID") or f"{digest(component.essence())}@damhwa"
        self.sequence = _number(component, "SEQUENCE")
        self.is_cancelled = component.text("STATUS").upper() == "CANCELLED"
        self.is_override = bool(component.lines("RECURRENCE-ID"))
        self.repeats = bool(component.lines("RRULE") or component.lines("RDATE"))
        self.person, self.place = component.text("CONTACT"), component.text("LOCATION")
        # The person is in the summary too, where calendar programs show it.
        self.title = component.text("SUMMARY").removesuffix(f" ({self.person})")
        self.start, self.replaces = self._stamp("DTSTART"), self._stamp("RECURRENCE-ID")
        self.is_sound = self.start is not None and self.is_override == bool(self.replaces)
        self.length = self._length(self.start) if self.start else timedelta()

    def _stamp(self, name: str) -> Stamp | None:
        with suppress(ValueError):
            (stamp,) = {self.zones.of_line(line) for line in self.component.lines(name)}
            return stamp
        return None

    def _length(self, start: Stamp) -> timedelta:
        """On its own clock."""
        least = DAY if start.frame.is_date else timedelta()
        if (end := self._stamp("DTEND")) and (length := start.frame.wall(end) - start.wall) < LONGEST:
            return max(least, length)
        with suppress(ValueError):
            return max(least, read_length(self.component.text("DURATION")))
        return least

    @property
    def is_onward(self) -> bool:
        """Whether it changes the later occurrences too."""
        return any(line.parameter("RANGE").upper() == "THISANDFUTURE" for line in self.component.lines("RECURRENCE-ID"))

    @cached_property
    def attendees(self) -> tuple[str, ...]:
        lines = self.component.lines("ORGANIZER") + self.component.lines("ATTENDEE")
        return tuple(dict.fromkeys(compose(name) for line in lines if (name := line.parameter("CN"))))

    @cached_property
    def alarms(self) -> list[Component]:
        return [child for child in self.component.children if child.text("ACTION").upper() in ("DISPLAY", "AUDIO")]

    @cached_property
    def is_alarm(self) -> bool:
        return bool(self.component.lines(ALARM_MARK))

    @cached_property
    def leads(self) -> tuple[timedelta, ...]:
        leads = {lead for alarm in self.alarms if (lead := lead_of(alarm)) is not None and lead >= timedelta()}
        return () if self.is_alarm else tuple(sorted(leads))

    def _first_ring(self, alarm: Component, entry: Entry) -> datetime:
        (trigger,) = alarm.lines("TRIGGER")
        if trigger.value[0].isdigit():
            stamp = self.zones.of_line(trigger)
            return stamp.frame.local(stamp.wall, self.zones.local)
        anchor = entry.end if trigger.parameter("RELATED").upper() == "END" else entry.start
        return anchor + read_length(trigger.value)

    def rings(self, entry: Entry) -> Iterator[datetime]:
        """When its alarms go off for one of its occurrences."""
        for alarm in self.alarms:
            with suppress(ValueError, OverflowError):
                yield (first := self._first_ring(alarm, entry))
                for number in range(1, min(_number(alarm, "REPEAT"), _MOST_REPEATS) + 1):
                    yield first + number * read_length(alarm.text("DURATION"))
