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


def _alarms(component: Component) -> list[Component]:
    return [child for child in component.children if child.text("ACTION").upper() in ("DISPLAY", "AUDIO")]


def lead_of(alarm: Component) -> timedelta | None:
    """How long before the start it rings, if that is how it is set."""
    for trigger in alarm.lines("TRIGGER"):
        with suppress(ValueError):
            return None if trigger.parameter("RELATED").upper() == "END" else -read_length(trigger.value)
    return None


def _stamp(component: Component, name: str, zones: Zones) -> Stamp | None:
    with suppress(ValueError):
        (stamp,) = {zones.of_line(line) for line in component.lines(name)}
        return stamp
    return None


def _length(component: Component, start: Stamp, zones: Zones) -> timedelta:
    """On its own clock."""
    least = DAY if start.frame.is_date else timedelta()
    if (end := _stamp(component, "DTEND", zones)) and (length := start.frame.wall(end) - start.wall) < LONGEST:
        return max(least, length)
    with suppress(ValueError):
        return max(least, read_length(component.text("DURATION")))
    return least


class Event:
    def __init__(self, component: Component, zones: Zones) -> None:
        # Read from a copy that is dropped: a large calendar's lines would make each garbage collection take a second.
        self.component, self.zones, lines = component, zones, Component(component.raw)
        self.uid = lines.text("UID") or f"{digest(lines.essence())}@damhwa"  # files written by hand often have none
        self.sequence = _number(lines, "SEQUENCE")
        self.is_cancelled = lines.text("STATUS").upper() == "CANCELLED"
        self.repeats = bool(lines.lines("RRULE") or lines.lines("RDATE"))
        self.person, self.place = lines.text("CONTACT"), lines.text("LOCATION")
        # The person is in the summary too, where calendar programs show it.
        self.title = lines.text("SUMMARY").removesuffix(f" ({self.person})")
        people = (line.parameter("CN") for line in lines.lines("ORGANIZER") + lines.lines("ATTENDEE"))
        self.attendees = tuple(dict.fromkeys(map(compose, filter(None, people))))
        self.start, self.replaces = _stamp(lines, "DTSTART", zones), _stamp(lines, "RECURRENCE-ID", zones)
        self.length = _length(lines, self.start, zones) if self.start else timedelta()
        ranges = [line.parameter("RANGE").upper() for line in lines.lines("RECURRENCE-ID")]
        self.is_override, self.is_onward = bool(ranges), "THISANDFUTURE" in ranges
        self.is_placed = self.start is not None and self.is_override == bool(self.replaces)
        names_a_zone = any(line.parameter("TZID") for line in lines.lines("DTSTART"))
        has_unknown_zone = names_a_zone and self.start is not None and self.start.frame.form == "floating"
        self.is_sound = self.is_placed and not has_unknown_zone and not lines.lines("EXRULE")
        self.is_alarm, alarms = bool(lines.lines(ALARM_MARK)), _alarms(lines)
        self.has_alarms = bool(alarms)
        leads = {lead for alarm in alarms if (lead := lead_of(alarm)) is not None and lead >= timedelta()}
        self.leads = () if self.is_alarm else tuple(sorted(leads))

    @cached_property
    def alarms(self) -> list[Component]:
        return _alarms(self.component)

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
