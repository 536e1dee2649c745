"""The dates and times of a calendar's lines, each on the wall clock of its own zone."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, time, timedelta, tzinfo
from functools import lru_cache
from typing import Literal, NamedTuple

from icalendar import Timezone, vDuration
from icalendar.timezone import tzp

from damhwa.assistant.calendar.lines import Component, ContentLine

YEARS = range(1600, 2399)  # Apple gives 1604 to a birthday without a year
LONGEST = timedelta(days=100 * 366)
_KOREAN_ZONE = re.compile(r"(?i)KST|Seoul|Korea|서울|대한민국|(GMT|UTC) ?\+0?9(:?00)?\b")
_STAMP = re.compile(r"(\d{4})-?(\d\d)-?(\d\d)(?:T(\d\d):?(\d\d):?(\d\d)?)?(Z)?")


def _converted(wall: datetime, source: tzinfo, target: tzinfo) -> datetime:
    return wall if source is target else wall.replace(tzinfo=source).astimezone(target).replace(tzinfo=None)


@dataclass(frozen=True)
class Frame:
    """How an event writes its times, and the zone by whose clock it repeats."""

    zone: tzinfo
    form: Literal["date", "floating", "utc", "zoned"]
    tzid: str = ""

    def __hash__(self) -> int:
        return hash((self.form, self.tzid))

    @property
    def is_date(self) -> bool:
        return self.form == "date"

    def wall(self, stamp: "Stamp") -> datetime:
        """The stamp on this frame's clock. Its day, and a time that names no zone, are taken as they stand."""
        if self.is_date:
            day = _converted(stamp.wall, stamp.frame.zone, self.zone) if stamp.frame.form == "utc" else stamp.wall
            return datetime.combine(day, time())
        if stamp.frame.form in ("date", "floating"):
            return stamp.wall
        return _converted(stamp.wall, stamp.frame.zone, self.zone)

    def local(self, wall: datetime, zone: tzinfo) -> datetime:
        return wall if self.is_date else _converted(wall, self.zone, zone)

    def from_local(self, moment: datetime, zone: tzinfo) -> datetime:
        return moment if self.is_date else _converted(moment, zone, self.zone)

    def value(self, wall: datetime) -> str:
        if self.form == "utc":
            return f"{_converted(wall, self.zone, UTC):%Y%m%dT%H%M%SZ}"
        return f"{wall:%Y%m%d}" if self.is_date else f"{wall:%Y%m%dT%H%M%S}"

    def line(self, name: str, wall: datetime, parameters: str = "") -> ContentLine:
        tzid = f'"{self.tzid}"' if re.search("[,:;]", self.tzid) else self.tzid
        own = ";VALUE=DATE" if self.is_date else tzid and f";TZID={tzid}"
        return ContentLine.of(name, self.value(wall), parameters + own)

    @property
    def in_utc(self) -> "Frame":
        return replace(self, form="utc", tzid="")


class Stamp(NamedTuple):
    wall: datetime
    frame: Frame


@lru_cache(256)
def _zone(tzid: str, definitions: tuple[Component, ...]) -> tzinfo | None:
    with suppress(ValueError, LookupError, TypeError, AttributeError, OSError):
        if known := tzp.timezone(tzid):
            return known
        for definition in definitions:
            if definition.text("TZID") == tzid:
                return Timezone.from_ical(definition.raw).to_tz(lookup_tzid=False)
    return tzp.timezone("Asia/Seoul") if _KOREAN_ZONE.search(tzid) else None


@dataclass(frozen=True)
class Zones:
    """What the times of one VCALENDAR mean."""

    local: tzinfo
    default_name: str = ""
    """Its X-WR-TIMEZONE, in which Google means the times that name no zone."""
    definitions: tuple[Component, ...] = ()

    @property
    def default(self) -> tzinfo | None:
        return _zone(self.default_name, self.definitions) if self.default_name else None

    @property
    def days(self) -> Frame:
        return Frame(self.local, "date")

    @property
    def here(self) -> Frame:
        name = str(self.local)
        return Frame(UTC, "utc") if name in ("UTC", "Etc/UTC") else Frame(self.local, "zoned", name)

    def is_pinned(self, frame: Frame) -> bool:
        """Whether its times are the same moments wherever the calendar is read."""
        return not frame.is_date and (frame.form != "floating" or self.default is not None)

    def stamp(self, value: str, tzid: str = "") -> Stamp:
        """Raises ValueError if the value is no date or time."""
        if not (found := _STAMP.fullmatch(value.strip().upper())) or int(found[1]) not in YEARS:
            raise ValueError(f"not a date: {value}")
        year, month, day, hour, minute, second = (int(part or 0) for part in found.groups()[:6])
        wall = datetime(year, month, day) + timedelta(hours=hour, minutes=minute, seconds=second)
        if not found[4]:
            return Stamp(wall, self.days)
        if found[7]:
            zone = self.default or UTC
            return Stamp(_converted(wall, UTC, zone), Frame(zone, "utc"))
        if tzid and (named := _zone(tzid, self.definitions)):
            return Stamp(wall, Frame(named, "zoned", tzid))
        return Stamp(wall, Frame(self.default or self.local, "floating"))

    def of_line(self, line: ContentLine) -> Stamp:
        return self.stamp(line.value, line.parameter("TZID"))


def read_length(value: str) -> timedelta:
    """Raises ValueError if it is no duration, or an absurd one."""
    with suppress(OverflowError):
        if abs(length := vDuration.from_ical(value.strip().upper())) < LONGEST:
            return length
    raise ValueError(f"too long: {value}")


def written_length(length: timedelta) -> str:
    return vDuration(length).to_ical().decode()
