"""What has been said about one entry: its entities, read as days, times and words."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time, timedelta

from dateutil.relativedelta import relativedelta

from damhwa.assistant.calendar.entry import DAY
from damhwa.core.turns import Entity
from damhwa.korean.when import falls_on_next_day, resolve_time

BOUNDS = ("start", "until")
NAMES = ("content", "place", "person")
COUNT = "count"
_DURATION = re.compile(r"P(?:(\d+)Y)?(?:(\d+)M)?(?:(\d+)W)?(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:(\d+)[.\d]*S)?)?")
_UNITS = ("years", "months", "weeks", "days", "hours", "minutes", "seconds")
_LONGEST = timedelta(days=50 * 366)


def span_of(duration: str | None, since: datetime) -> timedelta | None:
    """An ISO 8601 duration. A month's length depends on when it begins."""
    if not (found := _DURATION.fullmatch(duration or "")):
        return None
    counts = {unit: int(count or 0) for unit, count in zip(_UNITS, found.groups(), strict=True)}
    try:
        span = since + relativedelta(**counts) - since  # type: ignore[arg-type]
    except (ValueError, OverflowError):
        return None
    return span if span < _LONGEST else None


def times_of(value: str) -> list[time]:
    return [time.fromisoformat(part) for part in value.split("/")]


def is_rule(entity: Entity) -> bool:
    return "FREQ=" in (entity.value or "")


def slot_of(entity: Entity) -> str:
    return entity.role if entity.type == "date" and entity.role in BOUNDS else entity.type


@dataclass
class Details:
    """One value for each entity type, and for each bound of a repetition; a later value replaces an earlier one."""

    entities: dict[str, Entity] = field(default_factory=dict)
    leads: tuple[Entity, ...] = ()
    ruled_out: tuple[Entity, ...] = ()

    @classmethod
    def of(cls, entities: Iterable[Entity]) -> "Details":
        details = cls()
        details.update(entities)
        return details

    def __bool__(self) -> bool:
        return bool(self.entities or self.leads)

    def __contains__(self, slot: str) -> bool:
        return slot in self.entities

    def copy(self) -> "Details":
        return replace(self, entities=dict(self.entities))

    def without(self, *slots: str) -> "Details":
        return replace(self, entities={slot: each for slot, each in self.entities.items() if slot not in slots})

    def update(self, entities: Iterable[Entity]) -> None:
        entities = list(entities)
        self.leads = tuple(each for each in entities if each.role == "before") or self.leads
        self.ruled_out += tuple(each for each in entities if each.role == "not")
        self.entities |= {slot_of(each): each for each in entities if each.role not in ("before", "not")}

    def word(self, slot: str) -> str:
        return self.entities[slot].text if slot in self else ""

    def value(self, slot: str) -> str:
        return (self.entities[slot].value or "") if slot in self else ""

    def bound(self, role: str) -> date | None:
        """The first day of the `start`, or the last of the `until`."""
        days = re.findall(r"\d{4}-\d\d-\d\d", self.value(role))
        return date.fromisoformat(days[0 if role == "start" else -1]) if days else None

    @property
    def rule(self) -> str:
        return self.value("date") if "date" in self and is_rule(self.entities["date"]) else ""

    @property
    def is_after_midnight(self) -> bool:
        """금요일 밤 12시 is on Saturday."""
        return self.has_hour and falls_on_next_day(self.word("time"))

    @property
    def days(self) -> tuple[date, date] | None:
        """The first and the last day."""
        if self.rule:
            return None
        counted_from_now = self.entities["time"].date if "time" in self else None
        value = self.value("date") or counted_from_now
        shift = DAY if self.word("date") and self.is_after_midnight else timedelta()
        parts = [date.fromisoformat(part) + shift for part in value.split("/")] if value else []
        return (parts[0], parts[-1]) if parts else None

    @property
    def has_one_date(self) -> bool:
        """A day, a rule, or a stretch with both ends named: not just 다음 주."""
        if self.rule or not (days := self.days):
            return bool(self.rule)
        is_clear = "date" not in self or not self.entities["date"].alternatives
        has_ends = any(mark in self.word("date") for mark in ("부터", "까지", "~", "에서", "동안", "연휴", "박"))
        return is_clear and (days[0] == days[1] or has_ends)

    @property
    def has_hour(self) -> bool:
        """Not just a part of the day."""
        value = self.value("time")
        names_hours = any(mark in self.word("time") for mark in "시:~")
        return bool(value) and not is_rule(self.entities["time"]) and ("/" not in value or names_hours)

    @property
    def hour_is_ambiguous(self) -> bool:
        return self.has_hour and bool(self.entities["time"].alternatives)

    def settle_hour(self, near: str, now: datetime) -> None:
        """Choose between morning and afternoon by another time or a part of the day."""
        if self.hour_is_ambiguous and (found := resolve_time(self.word("time"), now, near=near)):
            self.entities["time"] = replace(self.entities["time"], value=found.value, alternatives=found.alternatives)

    def merged(self, later: "Details", now: datetime) -> "Details":
        """With an answer. 오후 settles an hour that was given before, and a bare hour keeps to the earlier half."""
        merged, later = self.copy(), later.copy()
        if self.has_hour and later.value("time") and not later.has_hour:
            hour = re.sub(r"^\D*(?=\d)", "", self.word("time"))
            found = resolve_time(f"{later.word('time')} {hour}", now)
            if found and not found.alternatives:
                later.update([Entity("time", hour, value=found.value)])
        elif self.value("time") and not self.hour_is_ambiguous:
            later.settle_hour(self.value("time").partition("/")[0] if self.has_hour else self.value("time"), now)
        if self.rule and later.days and "date" in later and not later.word("date").endswith("요일"):
            later.entities["start"] = replace(later.entities.pop("date"), role="start")
        merged.update([*later.entities.values(), *later.leads])
        return merged

    def timed(self, day: date, length: timedelta) -> tuple[datetime, datetime]:
        first, *last = times_of(self.value("time"))
        start = datetime.combine(day, first)
        if last:
            end = datetime.combine(day, time() if last[0] == time(23, 59) else last[0])
            length = (end - start) % DAY
        return start, start + length
