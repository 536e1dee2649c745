"""A calendar file's bytes: where its events are, and the same bytes with some events replaced."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date, tzinfo
from functools import cache
from itertools import zip_longest

from icalendar import Timezone

from damhwa.assistant.calendar.event import Event
from damhwa.assistant.calendar.lines import NEWLINE, Component, ContentLine
from damhwa.assistant.calendar.stamps import Zones
from damhwa.runtime.errors import DamhwaError

EMPTY = Component.of(
    "VCALENDAR", [ContentLine.of("VERSION", "2.0"), ContentLine.of("PRODID", "-//Damhwa//Schedule assistant//KO")]
)
_MARK = re.compile(rb"(?i)[\r\n](BEGIN|END): ?V(EVENT|TIMEZONE|CALENDAR|TODO|JOURNAL)[ \t]*(?=([\r\n]+|\Z))")
_WHOLE = re.compile(rb"(?is)(\xef\xbb\xbf)?\s*BEGIN:VCALENDAR *[\r\n]")
_DEFAULT_ZONE = re.compile(rb"(?i)[\r\n]X-WR-TIMEZONE[^:\r\n]*:([^\r\n]*)")
_FIRST_DEFINED = date(2000, 1, 1)


class ConflictError(DamhwaError):
    """Another program has changed the same event."""


@dataclass(frozen=True)
class Edit:
    """All the VEVENTs that have one UID."""

    before: tuple[Component, ...]
    after: tuple[Component, ...]


Edits = Mapping[str, Edit]


@cache
def _definition(zone: tzinfo) -> bytes:
    return Timezone.from_tzinfo(zone, str(zone), first_date=_FIRST_DEFINED).to_ical()


def _blocks(data: bytes) -> Iterator[tuple[bytes, int, int]]:
    """Each component's kind and place; a calendar's place is its END line. One that lacks its END stops at the next."""
    marks = list(_MARK.finditer(data))
    if marks and (marks[0][1] + marks[0][2]).upper() == b"ENDEVENT":
        raise ValueError("its first event has no BEGIN:VEVENT")
    for mark, following in zip_longest(marks, marks[1:]):
        kind, is_begin = mark[2].upper(), mark[1].upper() == b"BEGIN"
        ends_an_event = following and (following[1] + following[2]).upper() == b"ENDEVENT"
        if ends_an_event and not is_begin:
            raise ValueError(f"the END:VEVENT on line {len(data[: following.end(1)].splitlines())} has no BEGIN")
        if kind == b"CALENDAR" and not is_begin:
            yield kind, mark.start(1), mark.end()
        elif kind != b"CALENDAR" and is_begin and following:
            is_closed = (following[1] + following[2]).upper() == b"END" + kind
            yield kind, mark.start(1), following.end(3) if is_closed else following.start(1)


class Document:
    def __init__(self, data: bytes, zone: tzinfo, earlier: "Document | None" = None) -> None:
        """`data` is UTF-8. Events that `earlier` has too are not read again. Raises ValueError for no calendar."""
        self.data, self.zone = data if data.strip(b"\xef\xbb\xbf \t\r\n") else EMPTY.raw, zone
        if not _WHOLE.match(self.data) or not self.data.rstrip().upper().endswith(b"END:VCALENDAR"):
            raise ValueError("it should run from BEGIN:VCALENDAR to END:VCALENDAR")
        self.places: dict[str, list[tuple[Event, int, int]]] = {}
        self._known: dict[Zones, dict[bytes, Event]] = {}
        self._calendars: list[tuple[Zones, int]] = []
        blocks: list[tuple[bytes, int, int]] = []
        for block in _blocks(self.data):
            blocks.append(block)
            if block[0] == b"CALENDAR":
                self._read_calendar(blocks, earlier)
                blocks = []
        if not self._calendars:
            raise ValueError("its END:VCALENDAR is not on a line of its own")

    def _read_calendar(self, blocks: list[tuple[bytes, int, int]], earlier: "Document | None") -> None:
        begin, end = self._calendars[-1][1] if self._calendars else 0, blocks[-1][1]
        default = _DEFAULT_ZONE.search(self.data, begin, end)
        defined = (Component(self.data[first:last]) for kind, first, last in blocks if kind == b"TIMEZONE")
        foreign = tuple(each for each in defined if each.text("TZID") != str(self.zone))
        zones = Zones(self.zone, default[1].decode(errors="replace").strip() if default else "", foreign)
        self._calendars.append((zones, end))
        before, known = earlier._known.get(zones, {}) if earlier else {}, self._known.setdefault(zones, {})
        for kind, first, last in blocks:
            if kind == b"EVENT":
                raw = self.data[first:last]
                event = known[raw] = before.get(raw) or Event(Component(raw), zones)
                self.places.setdefault(event.uid, []).append((event, first, last))

    @property
    def zones(self) -> Zones:
        """Of the calendar that takes new events."""
        return self._calendars[0][0]

    def components(self, uid: str) -> tuple[Component, ...]:
        return tuple(event.component for event, _, _ in self.places.get(uid, ()))

    def _splices(self, uid: str, edit: Edit, beside: int) -> Iterator[tuple[int, int, bytes]]:
        """What to put in place of which bytes. An event that the edit leaves alone is not touched."""
        places = self.places.get(uid, [])
        if sorted(map(Component.essence, self.components(uid))) != sorted(map(Component.essence, edit.before)):
            raise ConflictError("another program has changed the event meanwhile")
        kept = [each.essence() for each in edit.after if each in edit.before]
        gone = [(first, last) for event, first, last in places if event.component.essence() not in kept]
        at = gone[0][0] if gone else places[-1][2] if places else beside
        yield at, at, b"".join(each.raw for each in edit.after if each not in edit.before)
        yield from ((first, last, b"") for first, last in gone)

    def edited(self, edits: Edits) -> bytes:
        known = [self.places[uid][-1][2] for uid in edits if uid in self.places]
        beside = known[0] if known else self._calendars[0][1]  # a series that is split stays in its calendar
        splices = [splice for uid, edit in edits.items() for splice in self._splices(uid, edit, beside)]
        tzid = str(self.zone).encode()
        if any(b"TZID=" + tzid in new for _, _, new in splices) and b"TZID:" + tzid not in self.data:
            at = min([self._calendars[0][1], *(places[0][1] for places in self.places.values())])
            splices.insert(0, (at, at, _definition(self.zone)))
        newline = next((end for end in (NEWLINE, b"\n") if end in self.data), b"\r")
        pieces, done = [], 0
        for first, last, new in sorted(splices, key=lambda splice: splice[:2]):
            pieces += [self.data[done:first], new.replace(NEWLINE, newline)]
            done = last
        return b"".join([*pieces, self.data[done:]])
