"""RRULEs, as programs and people really write them."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import MAXYEAR, datetime, time, timedelta
from itertools import count, islice, takewhile
from math import prod

from dateutil.rrule import rrulestr

from damhwa.assistant.calendar.lunar import lunar_starts
from damhwa.assistant.calendar.stamps import Frame, Zones
from damhwa.korean.when import WEEKDAY_CODES

LUNAR = "RSCALE=DANGI"
_LUNAR_SCALES = ("DANGI", "CHINESE", "KOREAN")
_CLOCK_PARTS = ("BYHOUR", "BYMINUTE", "BYSECOND")
_DAY_PARTS = ("BYDAY", "BYMONTHDAY", "BYYEARDAY", "BYWEEKNO", "BYMONTH", "BYSETPOS")
_TIMES_A_DAY = {"SECONDLY": 86_400, "MINUTELY": 1440, "HOURLY": 24}
_MOST_A_DAY, _MOST_SO_FAR, _FEW = 100, 200_000, 1000
# dateutil looks until the year 9999 for a day that never comes. The calendar repeats every 400 years, so start late.
_YEARS_AHEAD = 7600
_FOR_EVER = re.compile(r"(2399|2[4-9]\d\d|[3-9]\d{3})-?\d\d")
_LARGEST = {"BYMONTHDAY": 31, "BYYEARDAY": 366, "BYWEEKNO": 53, "BYMONTH": 12}
_WEEKDAY = re.compile(f"({'|'.join(WEEKDAY_CODES)})[A-Z]*")


def parts_of(text: str) -> dict[str, str]:
    pairs = (part.partition("=") for part in "".join(text.upper().replace("\\", "").split()).split(";"))
    parts = {name.removeprefix("RRULE:"): value.strip(",") for name, _, value in pairs if value.strip(",")}
    if "BYDAY" in parts:
        parts["BYDAY"] = _WEEKDAY.sub(r"\1", parts["BYDAY"])
    return parts


def written(parts: dict[str, str]) -> str:
    return ";".join(f"{name}={value}" for name, value in parts.items())


def is_lunar(parts: dict[str, str]) -> bool:
    return parts.get("RSCALE") in _LUNAR_SCALES or parts.get("FREQ", "").startswith("LUNAR_")


def frequency(parts: dict[str, str]) -> str:
    return parts.get("FREQ", "").removeprefix("LUNAR_")


def _numbers(value: str) -> list[int]:
    return [int(number) for number in value.split(",")]


def _day_of_month(day: int, later: int) -> int:
    """-1 is the day before the 1st."""
    counted = day - (day > 0) + later
    return counted + (counted >= 0)


def days_later(parts: dict[str, str], days: int) -> dict[str, str]:
    """Exact for weekdays. No rule says "the day after the second Monday", so the result must be checked."""
    moved = dict(parts)
    if not days:
        return moved
    if frequency(parts) == "WEEKLY" and parts.get("INTERVAL", "1") != "1":
        moved.setdefault("WKST", "MO")
    for name in moved.keys() & {"BYDAY", "WKST"}:
        moved[name] = _WEEKDAY.sub(lambda day: WEEKDAY_CODES[(WEEKDAY_CODES.index(day[1]) + days) % 7], moved[name])
    if "BYMONTHDAY" in parts:
        moved["BYMONTHDAY"] = ",".join(str(_day_of_month(day, days)) for day in _numbers(parts["BYMONTHDAY"]))
    return moved


def _solar_starts(parts: dict[str, str], first: datetime) -> Iterator[datetime]:
    known = {name: parts[name] for name in ("FREQ", "INTERVAL", "WKST", *_DAY_PARTS, *_CLOCK_PARTS) if name in parts}
    starts = rrulestr(written(known), dtstart=first.replace(year=first.year + _YEARS_AHEAD))
    in_range = takewhile(lambda start: start.year < MAXYEAR, starts)
    return (start.replace(year=start.year - _YEARS_AHEAD) for start in in_range)


@dataclass(eq=False)
class Rule:
    """Its starts are on the wall clock of its event, and are worked out only as far as they are asked for."""

    parts: dict[str, str]
    first: datetime
    until: datetime = datetime.max

    @classmethod
    def read(cls, text: str, first: datetime, frame: Frame, zones: Zones) -> "Rule":
        """Raises ValueError for a rule that makes no sense, or that would run away."""
        parts, until = parts_of(text), datetime.max
        if "UNTIL" in parts and not _FOR_EVER.match(parts["UNTIL"]):
            end = zones.stamp(parts["UNTIL"])
            until = datetime.combine(end.wall, time.max) if end.frame.is_date else frame.wall(end)
        if frame.is_date:
            parts = {name: value for name, value in parts.items() if name not in _CLOCK_PARTS}
        try:
            return cls(parts, first, until)
        except (LookupError, TypeError, OverflowError) as error:
            raise ValueError(f"not a rule: {text}") from error

    def __post_init__(self) -> None:
        self.count = max(0, int(self.parts.get("COUNT", 0))) or None
        self._refuse_a_runaway()
        self._refuse_impossible_days()
        parts = self.parts | {"FREQ": frequency(self.parts)}
        if not is_lunar(self.parts) and parts.get("RSCALE", "GREGORIAN") != "GREGORIAN":
            raise ValueError("an unknown calendar")
        starts = (lunar_starts if is_lunar(self.parts) else _solar_starts)(parts, self.first)
        self._coming = takewhile(lambda start: start <= self.until, islice(starts, self.count))
        self._found = list(islice(self._coming, 1))

    @property
    def times_a_day(self) -> float:
        """At most."""
        steps = _TIMES_A_DAY.get(frequency(self.parts), 1) / int(self.parts.get("INTERVAL", 1))
        return steps * prod(self.parts.get(name, "").count(",") + 1 for name in _CLOCK_PARTS)

    def _refuse_a_runaway(self) -> None:
        by_the_clock = frequency(self.parts) in _TIMES_A_DAY
        is_searched = frequency(self.parts) == "SECONDLY" and any(name.startswith("BY") for name in self.parts)
        if int(self.parts.get("INTERVAL", 1)) < 1 or (by_the_clock and "BYSETPOS" in self.parts) or is_searched:
            raise ValueError("it may never get anywhere")
        is_brief = (self.count or _FEW) < _FEW or self.times_a_day * ((self.until - self.first).days + 1) < _FEW
        days_so_far = (min(self.until, datetime.now()) - self.first).days
        if not is_brief and (self.times_a_day > _MOST_A_DAY or self.times_a_day * days_so_far > _MOST_SO_FAR):
            raise ValueError("it repeats too often")

    def _refuse_impossible_days(self) -> None:
        in_a_month = frequency(self.parts) == "MONTHLY" or "BYMONTH" in self.parts
        for name, largest in (_LARGEST | {"BYDAY": 5 if in_a_month else 53}).items():
            if any(int(number) > largest for number in re.findall(r"\d+", self.parts.get(name, ""))):
                raise ValueError(f"an impossible {name}")

    def _has(self, index: int) -> bool:
        if index >= len(self._found):
            with suppress(ValueError, IndexError):  # dateutil's way to end a search that finds nothing
                self._found.extend(islice(self._coming, 1))
        return index < len(self._found)

    def count_before(self, moment: datetime) -> int:
        while self._found and self._found[-1] < moment and self._has(len(self._found)):
            pass
        return bisect_left(self._found, moment)

    def starts_from(self, moment: datetime) -> Iterator[datetime]:
        return (self._found[index] for index in takewhile(self._has, count(self.count_before(moment))))

    def moved(self, first: datetime) -> dict[str, str]:
        """The parts for a series that begins at `first` instead; its UNTIL is the caller's to write."""
        moved = days_later(self.parts, (first.date() - self.first.date()).days)
        for name, unit, size in (("BYHOUR", "hour", 24), ("BYMINUTE", "minute", 60), ("BYSECOND", "second", 60)):
            if name in moved:
                step = getattr(first, unit) - getattr(self.first, unit)
                moved[name] = ",".join(str((number + step) % size) for number in _numbers(moved[name]))
        return moved

    @property
    def last_start(self) -> datetime | None:
        """For a rule with an UNTIL: the latest moment on its last day at which it can start."""
        if self.until == datetime.max:
            return None
        if self.times_a_day > 1:
            return self.until.replace(microsecond=0)
        last = datetime.combine(self.until, self.first.time())
        return last if last <= self.until else last - timedelta(days=1)
