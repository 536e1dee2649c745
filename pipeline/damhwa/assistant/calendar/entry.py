"""What the assistant speaks of."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from damhwa.assistant.calendar.series import Series

HOUR, DAY, YEAR = timedelta(hours=1), timedelta(days=1), timedelta(days=366)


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
    """As it looks from here: with local weekdays, and with its last day as its UNTIL."""
    recurrence_id: datetime | None = None
    """Where the rule puts it, on its series' own clock; None unless it is one of several."""
    attendees: tuple[str, ...] = ()
    leads: tuple[timedelta, ...] = ()
    """How long before it each reminder rings."""
    series: "Series | None" = field(default=None, compare=False, repr=False)

    @property
    def length(self) -> timedelta:
        return self.end - self.start

    def overlaps(self, start: datetime, end: datetime) -> bool:
        return self.start < end and (self.end > start or self.start >= start)
