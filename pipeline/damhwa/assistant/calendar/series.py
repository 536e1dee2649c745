"""An event with its changed occurrences, and where they all fall."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from functools import cached_property
from heapq import merge
from itertools import groupby, takewhile

from damhwa.assistant.calendar.entry import DAY, YEAR, Entry
from damhwa.assistant.calendar.event import Event
from damhwa.assistant.calendar.rules import Rule, written
from damhwa.assistant.calendar.stamps import Frame, Stamp, read_length

BEGINNING, END = datetime(1500, 1, 1), datetime(2400, 1, 1)
_MOST_COUNTED = 1000
_BETWEEN_ZONES = timedelta(hours=26)


def _by_sequence(events: Sequence[Event]) -> list[Event]:
    return sorted(events, key=lambda event: event.sequence)


def _is_revision(event: Event, other: Event) -> bool:
    return event.title == other.title and (event.sequence != other.sequence or event.start == other.start)


def series_of(events: Sequence[Event]) -> list["Series"]:
    """The events share a UID. Some programs give one to unrelated events, which are series of their own."""
    groups: list[list[Event]] = []
    for event in events:
        if not event.is_override:
            own = next((group for group in groups if _is_revision(event, group[0])), None)
            own.append(event) if own else groups.append([event])
    if overrides := [event for event in events if event.is_override]:
        groups = groups or [[]]
        max(groups, key=lambda group: any(event.repeats for event in group)).extend(overrides)
    return list(map(Series, groups))


def usual(entry: Entry) -> Entry:
    """The first occurrence, from this one on, that is where the rule puts it."""
    if not (series := entry.series) or entry.recurrence_id not in series.overrides:
        return entry
    later = series.between(entry.start, entry.start + YEAR)
    return next((each for each in later if each.recurrence_id not in series.overrides), entry)


class Series:
    """An occurrence's key is where the rule puts it, on the wall clock of `frame`."""

    def __init__(self, events: Sequence[Event]) -> None:
        self.events, self.uid, self.zones = tuple(events), events[0].uid, events[0].zones
        placed = _by_sequence([event for event in events if event.is_placed])
        self.is_sound = all(event.is_sound for event in events)
        """Whether all of it could be read. What could be is shown in any case."""
        self.master = next((event for event in reversed(placed) if not event.is_override), None)
        self.first, self.frame = (self.master and self.master.start) or Stamp(BEGINNING, self.zones.here)
        self.overrides = {self._key(event.replaces): event for event in placed if event.replaces}
        self.onward = sorted(key for key, event in self.overrides.items() if event.is_onward)
        self.rules: list[Rule] = []
        self.added: dict[datetime, timedelta | None] = {}
        self.skipped: set[datetime] = set()
        self.skipped_days: set[datetime] = set()
        if self.master and self.master.repeats:
            self._read_repetition(self.master)
        own_key = {self.first} if self.master else set()
        self.repeats = bool(self.master and self.master.repeats) or len(self.overrides.keys() | own_key) > 1

    def _key(self, stamp: Stamp) -> datetime:
        if stamp.frame.is_date and self.master:
            return datetime.combine(stamp.wall, self.first.time())
        return self.frame.wall(stamp)

    def _read_value(self, name: str, value: str, tzid: str) -> None:
        if name == "RRULE":
            self.rules.append(Rule.read(value, self.first, self.frame, self.zones))
            return
        start, _, end = value.partition("/")
        key = self._key(stamp := self.zones.stamp(start, tzid))
        if name == "EXDATE":
            self.skipped.add(key)
            self.skipped_days |= {stamp.wall} if stamp.frame.is_date else set()
        elif end.upper().startswith("P"):
            self.added[key] = read_length(end)
        else:
            self.added[key] = self._key(self.zones.stamp(end, tzid)) - key if end else None

    def _read_repetition(self, master: Event) -> None:
        for name in ("RRULE", "RDATE", "EXDATE"):
            for line in master.component.lines(name):
                for value in [line.value] if name == "RRULE" else filter(str.strip, line.value.split(",")):
                    try:
                        self._read_value(name, value, line.parameter("TZID"))
                    except ValueError:
                        self.is_sound = False

    @property
    def title(self) -> str:
        return (self.master or self.events[0]).title

    def _is_skipped(self, key: datetime) -> bool:
        return key in self.skipped or (
            bool(self.skipped_days) and key.replace(hour=0, minute=0, second=0) in self.skipped_days
        )

    def keys_from(self, moment: datetime) -> Iterator[datetime]:
        named = sorted(key for key in (self.first, *self.added) if key >= moment) if self.master else []
        keys = merge(named, *(rule.starts_from(moment) for rule in self.rules))
        return (key for key, _ in groupby(keys) if not self._is_skipped(key))

    def event_at(self, key: datetime) -> Event:
        """The one that gives an occurrence its words and its times."""
        if key in self.overrides:
            return self.overrides[key]
        earlier = [self.overrides[since] for since in self.onward if since < key]
        return earlier[-1] if earlier else self.master or self.events[0]

    def event_of(self, entry: Entry) -> Event:
        return self.event_at(self.key_of(entry))

    def key_of(self, entry: Entry) -> datetime:
        return entry.recurrence_id or (self.first if self.master else next(iter(self.overrides)))

    def start_at(self, key: datetime) -> Stamp:
        event = self.event_at(key)
        if not event.start or not event.replaces:
            return Stamp(key, self.frame)
        return Stamp(event.start.wall + (key - self._key(event.replaces)), event.start.frame)

    def length_at(self, key: datetime) -> timedelta:
        event = self.event_at(key)
        return (event is self.master and self.added.get(key)) or event.length

    def local(self, wall: datetime, frame: Frame) -> datetime:
        return frame.local(wall, self.zones.local)

    @cached_property
    def _local_rule(self) -> str:
        if not self.rules:
            return ""
        rule = self.rules[0]
        parts = rule.moved(self.local(self.first, self.frame))
        parts = {name: value for name, value in parts.items() if name not in ("UNTIL", "COUNT")}
        is_countable = rule.count and rule.count <= _MOST_COUNTED
        if last := max(rule.starts_from(self.first), default=None) if is_countable else rule.last_start:
            parts["UNTIL"] = f"{self.local(last, self.frame):%Y%m%d}"
        return written(parts)

    def entry_at(self, key: datetime) -> Entry:
        event, (start, frame) = self.event_at(key), self.start_at(key)
        local_start = self.local(start, frame)
        return Entry(
            local_start,
            max(local_start, self.local(start + self.length_at(key), frame)),
            event.title,
            event.place,
            event.person,
            frame.is_date,
            event.is_alarm,
            self.uid,
            self._local_rule,
            key if self.repeats else None,
            event.attendees,
            event.leads,
            self,
        )

    @cached_property
    def fixed(self) -> list[Entry]:
        """The occurrences that a VEVENT of their own describes."""
        keys = [key for key in self.overrides if not self._is_skipped(key)]
        if self.master and not self.repeats and self.first not in self.overrides:
            keys.append(self.first)
        entries = (self.entry_at(key) for key in keys if not self.event_at(key).is_cancelled)
        return sorted(entries, key=lambda entry: entry.start)

    @cached_property
    def _reach(self) -> tuple[timedelta, timedelta]:
        """How far from its key an occurrence can begin, and how long it can last."""
        moves = [abs(self.start_at(key).wall - key) for key in self.onward]
        lengths = [*(event.length for event in self.events), *filter(None, self.added.values())]
        return max(moves, default=timedelta()) + _BETWEEN_ZONES, max(lengths, default=DAY)

    def _repeated(self, start: datetime, end: datetime) -> Iterator[Entry]:
        move, length = self._reach
        for key in takewhile(lambda key: key < end + move, self.keys_from(start - move - length)):
            if key not in self.overrides and not self.event_at(key).is_cancelled:
                yield self.entry_at(key)

    def between(self, start: datetime, end: datetime) -> Iterator[Entry]:
        """Worked out only as far as it is read."""
        entries = merge(self.fixed, self._repeated(start, end), key=lambda e: e.start) if self.repeats else self.fixed
        return (entry for entry in entries if entry.overlaps(start, end))
