"""What a turn says about an entry: its entities, read as days, times and words."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time, timedelta
from itertools import pairwise

from dateutil.rrule import rrulestr
from rapidfuzz import fuzz

from damhwa.assistant.calendar.agenda import Entry
from damhwa.core.turns import Entity, Turn, field_of
from damhwa.korean.pronunciation import sounds
from damhwa.korean.text import letters
from damhwa.korean.when import WEEKDAY_CODES, falls_on_next_day, resolve_date, resolve_time

_SOUNDS_LIKE = 80  # percent of a word's sounds that must be found in the entry
_BOUNDS = ("start", "until")
_DAY, _YEAR = timedelta(days=1), timedelta(days=366)
_EXCEPT = re.compile(r"(\w+?)(?: ?(?:일정|약속|알람))?[은는만을를]? ?(?:빼고|빼놓고|남기고|남겨|제외|놔두고)")


def _times(value: str) -> list[time]:
    return [time.fromisoformat(part) for part in value.split("/")]


def _letters_of(entry: Entry) -> str:
    return letters(f"{entry.title} {entry.place} {entry.person}")


def _falls_under(entry: Entry, rule: str) -> bool:
    return (
        rule.partition(";")[0] in entry.rule
        and rrulestr(rule, dtstart=entry.start).after(entry.start, inc=True) == entry.start
    )


def _stretch(words: str, first: date, last: date) -> Entity:
    return Entity("date", words, value=f"{first}/{last}")


def _a_day_later(rule: str) -> str | None:
    """The rule for the days after its own; None where no simple one says that, as for "the 30th"."""
    later = dict(pairwise([*WEEKDAY_CODES, WEEKDAY_CODES[0]])) | {str(day): str(day + 1) for day in range(1, 28)}
    if not (days := re.search(r"BY(?:MONTH)?DAY=([^;]+)", rule)):
        return rule
    moved = [(later | {"-1": "1"}).get(day, "") for day in days[1].split(",")]
    return rule[: days.start(1)] + ",".join(moved) + rule[days.end(1) :] if all(moved) else None


@dataclass
class Details:
    """By entity type, or by the role of a repetition's bound; a later value replaces an earlier one."""

    entities: dict[str, Entity] = field(default_factory=dict)
    spared: list["Details"] = field(default_factory=list)
    """What is not meant, as in 회의 빼고."""

    @classmethod
    def of(cls, entities: Iterable[Entity]) -> "Details":
        details = cls()
        details.update(entities)
        return details

    @classmethod
    def sought(cls, turn: Turn, today: date) -> "Details":
        """For finding entries, where a turn may name several days, and exceptions."""
        text, entities, spared = turn.text or "", list(turn.entities or ()), []
        for match in _EXCEPT.finditer(text):
            named = [entity for entity in entities if match.start() < (entity.end or 0) <= match.end()]
            spared.append(cls.of([replace(entity, role=None) for entity in named] or [Entity("content", match[1])]))
            entities = [entity for entity in entities if entity not in named]
        spared += [cls.of([replace(entity, role=None)]) for entity in entities if entity.role == "not"]
        entities = [entity for entity in entities if entity.role != "not"]
        details = cls.of(entities)
        if bounds := [entity for entity in entities if entity.role in _BOUNDS]:
            return cls(details.entities | {"date": details._between(bounds, today)}, spared)
        dates = [
            (entity.text, days) for entity in entities if entity.type == "date" and (days := cls.of([entity]).days)
        ]
        stretches = sorted(days for _, days in dates)
        if len(dates) > 1 and all(before[1] < after[0] for before, after in pairwise(stretches)):
            details.update([_stretch(", ".join(words for words, _ in dates), stretches[0][0], stretches[-1][1])])
            gaps = [(before[1] + _DAY, after[0] - _DAY) for before, after in pairwise(stretches)]
            spared += [cls.of([_stretch("", first, last)]) for first, last in gaps if first <= last]
        return cls(details.entities, spared)

    def _between(self, bounds: Sequence[Entity], today: date) -> Entity:
        """The days that a start and an end leave. One that is not understood leaves none."""
        words = " ".join(entity.text for entity in bounds)
        if self.rule or not all(entity.value for entity in bounds):
            return self.entities["date"] if self.rule else Entity("date", words)
        first = self._bound("start") or (self.days or (today,))[0]
        return _stretch(words, first, self._bound("until") or first + _YEAR)

    def __bool__(self) -> bool:
        return bool(self.entities)

    def update(self, entities: Iterable[Entity]) -> None:
        for entity in entities:
            if entity.type == "date" and (entity.value or "").startswith("FREQ") and "까지" in self.word("date"):
                self.entities |= dict.fromkeys(_BOUNDS, self.entities["date"])  # 8일부터 14일까지 매주 수요일
            if entity.role != "not":
                self.entities[entity.role if entity.role in _BOUNDS else entity.type] = entity
        if "start" in self.entities and not self.rule and "until" not in self.entities:
            self.entities.setdefault("date", self.entities.pop("start"))

    def _bound(self, role: str) -> date | None:
        """The first day of the `start`, or the last of the `until`."""
        days = re.findall(r"\d{4}-\d\d-\d\d", self.value(role))
        return date.fromisoformat(days[0 if role == "start" else -1]) if days else None

    def word(self, kind: str) -> str:
        return self.entities[kind].text if kind in self.entities else ""

    def value(self, kind: str) -> str:
        return (self.entities[kind].value or "") if kind in self.entities else ""

    @property
    def is_after_midnight(self) -> bool:
        """금요일 밤 12시 is on Saturday."""
        return self.has_hour and falls_on_next_day(self.word("time"))

    @property
    def rule(self) -> str:
        rule = self.value("date") if self.value("date").startswith("FREQ") else ""
        if rule and (until := self._bound("until")) and "UNTIL" not in rule:
            rule += f";UNTIL={until:%Y%m%d}"
        return (self.is_after_midnight and _a_day_later(rule)) or rule

    @property
    def days(self) -> tuple[date, date] | None:
        """The first and the last day."""
        if self.rule:
            return None
        counted_from_now = self.entities["time"].date if "time" in self.entities else None
        value = self.value("date") or counted_from_now
        shift = _DAY if self.word("date") and self.is_after_midnight else timedelta()
        parts = [date.fromisoformat(part) + shift for part in value.split("/")] if value else []
        return (parts[0], parts[-1]) if parts else None

    @property
    def has_one_date(self) -> bool:
        """A day, a rule, or a stretch with both ends named: not just 다음 주."""
        days = self.days
        is_clear = "date" not in self.entities or not self.entities["date"].alternatives
        return bool(self.rule or (days and is_clear and (days[0] == days[1] or "까지" in self.word("date"))))

    @property
    def has_hour(self) -> bool:
        """Not just a part of the day."""
        value = self.value("time")
        return bool(value) and not value.startswith("FREQ") and ("/" not in value or "시" in self.word("time"))

    @property
    def hour_is_ambiguous(self) -> bool:
        return self.has_hour and bool(self.entities["time"].alternatives)

    def settle_hour(self, near: str, now: datetime) -> None:
        """Choose between morning and afternoon by another time or a part of the day."""
        if self.hour_is_ambiguous and (found := resolve_time(self.word("time"), now, near=near)):
            self.entities["time"] = Entity(
                "time", self.word("time"), value=found.value, alternatives=found.alternatives
            )

    def merge(self, later: "Details", now: datetime) -> None:
        """Take in an answer. 오후 settles an hour that was given before, and a bare hour takes the earlier half."""
        if self.has_hour and later.value("time") and not later.has_hour:
            hour = re.sub(r"^\D*(?=\d)", "", self.word("time"))
            found = resolve_time(f"{later.word('time')} {hour}", now)
            if found and not found.alternatives:
                later.update([Entity("time", hour, value=found.value)])
        elif self.value("time") and not self.hour_is_ambiguous:
            later.settle_hour(self.value("time"), now)
        self.update(later.entities.values())

    def timed(self, day: date, length: timedelta) -> tuple[datetime, datetime]:
        first, *last = _times(self.value("time"))
        start = datetime.combine(day, first)
        if last:
            length = (datetime.combine(day, last[0]) - start) % _DAY
        return start, start + length

    def first_day(self, now: datetime) -> date:
        """The day named; or the first on which the rule, or the time alone, is still to come."""
        if days := self.days:
            return days[0]
        hour = _times(self.value("time"))[0] if self.has_hour else time.max.replace(microsecond=0)
        named = self.entities["date"].date if self.rule else None
        start = date.fromisoformat(named) if named else self._bound("start")
        first = datetime.combine(max(now.date(), start or date.min), hour)
        return (rrulestr(self.rule or "FREQ=DAILY", dtstart=first).after(now) or first).date()

    def relative_to(self, entry: Entry) -> "Details":
        """As new values for the entry: 한 시간 뒤 and 이틀 뒤 count from it, and a bare hour keeps near its own."""
        moved = Details(dict(self.entities))
        for kind, resolve in (("date", resolve_date), ("time", resolve_time)):
            text = self.word(kind)
            if (
                re.fullmatch(r"(?!오늘|지금).*(뒤|후|전|전날)", text)
                and not re.search("오[전후]$|시(?!간)", text)
                and (found := resolve(text, entry.start))
            ):
                moved.entities[kind] = Entity(kind, text, value=found.value, date=found.date)
        if not entry.is_all_day:
            moved.settle_hour(f"{entry.start:%H:%M}", entry.start)
        return moved

    def fits(self, entry: Entry) -> bool:
        if any(each.fits(entry) for each in self.spared):
            return False
        if (days := self.days) and not (
            entry.start.date() <= days[1] and max(entry.start, entry.end - timedelta.resolution).date() >= days[0]
        ):
            return False
        if any(kind in self.entities and not self.value(kind) for kind in ("date", "time")):
            return False  # a day that is not understood must not match every day
        if self.rule and (not entry.rule or not _falls_under(entry, self.rule)):
            return False
        if (value := self.value("time")) and not value.startswith("FREQ"):
            readings = map(_times, (value, *self.entities["time"].alternatives))
            if entry.is_all_day or not any(times[0] <= entry.start.time() <= times[-1] for times in readings):
                return False
        return all(fuzz.partial_ratio(sounds(word), sounds(_letters_of(entry))) >= _SOUNDS_LIKE for word in self._words)

    def is_spelled_in(self, entry: Entry) -> bool:
        return all(word in _letters_of(entry) for word in self._words)

    @property
    def _words(self) -> list[str]:
        return [letters(self.word(kind)) for kind in ("content", "place", "person") if self.word(kind)]


def holds_all_of(turn: Turn) -> bool:
    """Whether an entry can have all that the turn says: one value of each type, and no length or role."""
    entities = turn.entities or ()
    has_more = any(
        entity.role or entity.type == "duration" or (entity.type == "date" and entity.date) for entity in entities
    )
    return not has_more and len({entity.type for entity in entities}) == len(entities)


def old_and_new(turn: Turn) -> tuple[Details, Details]:
    """In 내일 회의를 모레 3시로 바꿔 줘, what leads up to 로 is new, and the rest says which entry is meant."""
    text, entities = turn.text or "", list(turn.entities or ())
    new: list[Entity] = []
    for entity in reversed(entities):
        joins_new = (
            new
            and (entity.type, new[0].type) in (("date", "time"), ("date", "place"), ("time", "place"))
            and text[entity.end : new[0].start].strip() in ("", "날", "의")
        )
        if joins_new or re.match(r"(날|이|님| 씨|쯤)? ?(으로|로|이?랑 (가|만나|하)는 (걸|것으)로)", text[entity.end :]):
            new.insert(0, entity)
    # 회의는 금요일에 할게
    if not new and len(entities) > 1 and entities[-1].type == field_of(turn.concept or "") != "content":
        new = entities[-1:]
    return Details.of(entity for entity in entities if entity not in new), Details.of(new)
