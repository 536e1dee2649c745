"""Which entries some details describe."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from functools import cached_property, lru_cache

from rapidfuzz import fuzz

from damhwa.assistant import cues
from damhwa.assistant.calendar.agenda import Agenda, in_order
from damhwa.assistant.calendar.entry import DAY, YEAR, Entry
from damhwa.assistant.calendar.event import Event
from damhwa.assistant.calendar.rules import Rule, frequency, parts_of
from damhwa.assistant.calendar.series import BEGINNING, Series
from damhwa.assistant.details import BOUNDS, NAMES, Details, is_rule, times_of
from damhwa.assistant.repetitions import day_parts
from damhwa.core.turns import Entity, Turn
from damhwa.korean.pronunciation import sounds
from damhwa.korean.text import letters

_SOUNDS_LIKE = 80  # percent of a word's sounds that must be found in the entry
_YEARS_BY_NAME = 10
_SPELLED, _SOUNDING, _ALL_OF_THE_TITLE = 3.0, 2.0, 1.0
_FROM = cues.cue("부터 이후")
_KINDS_OF_ENTRY = ("일정", "약속", "예약", "알람", "스케줄")


@lru_cache(2**16)
def _said(text: str) -> tuple[str, str]:
    """Its letters and its sounds. A calendar has more texts than the caches of those two hold."""
    return letters(text), sounds(letters(text))


def _words_of(event: Event | Entry) -> str:
    return " ".join([event.title, event.place, event.person, *event.attendees])


def prepare(agenda: Agenda, now: datetime) -> None:
    """Do now what the first search would wait for."""
    for series in agenda.series:
        next(series.between(now, now + YEAR), None)
        for event in series.events:
            _said(_words_of(event))


def spared_in(turn: Turn) -> Turn:
    """With the role `not` on what is to be left alone, as in 회의 빼고 다 지워."""
    entities, morphemes = list(turn.entities or ()), cues.outside(turn)
    for run in cues.runs(morphemes, cues.SPARING):
        is_the_verb = not any(each.start >= run[-1].end and each.tag[0] in "VN" for each in morphemes)
        earlier = [each for each in entities if (each.end or 0) <= run[0].start]
        if is_the_verb or any(each.role == "not" for each in earlier[-1:]):
            continue
        since = (earlier[-1].end or 0) if earlier else 0
        nouns = [each for each in morphemes if since <= each.start < run[0].start and each.tag in ("NNG", "NNP", "SL")]
        if nouns and nouns[-1].form not in _KINDS_OF_ENTRY:
            entities.append(Entity("content", nouns[-1].form, nouns[-1].start, nouns[-1].end, role="not"))
        elif earlier:
            entities[entities.index(earlier[-1])] = replace(earlier[-1], role="not")
    return replace(turn, entities=tuple(sorted(entities, key=lambda entity: entity.start or 0)))


def from_their_start(turn: Turn, entities: Sequence[Entity]) -> Sequence[Entity]:
    """In 18일까지만 하고 25일 것부터 지워, only the 25th says which occurrences are meant."""
    days = [each for each in entities if each.type == "date" and each.role is None and not is_rule(each)]
    if not days or "부터" in days[-1].text or not cues.is_followed_by(turn, days[-1], _FROM, within=3):
        return entities
    return [replace(each, role="start") if each is days[-1] else each for each in entities if each not in days[:-1]]


@dataclass(frozen=True)
class Query:
    details: Details
    today: date
    is_loose: bool = False
    """Whether one word of a title is enough, if nothing has more. What is found so must be confirmed."""

    @cached_property
    def days(self) -> tuple[date, date] | None:
        details = self.details
        if not any(map(details.bound, BOUNDS)):
            return details.days
        first = details.bound("start") or (details.days or (self.today,))[0]
        return first, details.bound("until") or first + YEAR

    @cached_property
    def words(self) -> list[str]:
        words = [word for kind in NAMES for word in self.details.word(kind).replace(",", " ").split()]
        return [letters(word) for word in words if letters(word) and (word not in _KINDS_OF_ENTRY or len(words) == 1)]

    @cached_property
    def _title_words(self) -> list[str]:
        return [word for word in map(letters, self.details.word("content").split()) if word in self.words]

    @cached_property
    def _spared(self) -> list["Query"]:
        return [Query(Details.of([replace(each, role=None)]), self.today) for each in self.details.ruled_out]

    def likeness(self, event: Event | Entry) -> float:
        """0 unless the words name it."""
        own, own_sounds = _said(_words_of(event))
        if not (missing := [word for word in self.words if word not in own]):
            return _SPELLED + all(word in _said(event.title)[0] for word in self._title_words)
        if all(fuzz.partial_ratio(_said(word)[1], own_sounds, score_cutoff=_SOUNDS_LIKE) for word in missing):
            return _SOUNDING
        found = 1 - sum(map(len, missing)) / sum(map(len, self.words))
        title = _said(event.title)[0]
        if len(title) > 1 and title in letters(self.details.word("content")):
            return _ALL_OF_THE_TITLE + found
        return found if self.is_loose else 0

    def _is_on_its_days(self, entry: Entry) -> bool:
        if self.details.rule and not self._falls_under_the_rule(entry):
            return False
        if not self.days:
            return True
        first, last = (datetime.combine(day, time()) for day in self.days)
        return entry.overlaps(first, last + DAY)

    def _falls_under_the_rule(self, entry: Entry) -> bool:
        parts = day_parts(self.details)
        is_as_often = frequency(parts) == frequency(parts_of(entry.rule))
        return is_as_often and next(Rule(parts, entry.start).starts_from(entry.start), None) == entry.start

    @cached_property
    def _hours(self) -> list[list[time]]:
        said = self.details.entities.get("time")
        return (
            [times_of(each) for each in (said.value, *said.alternatives) if each] if said and not is_rule(said) else []
        )

    def starts_then(self, entry: Entry) -> bool:
        return not self._hours or any(times[0] <= entry.start.time() <= times[-1] for times in self._hours)

    def _is_at_its_hours(self, entry: Entry) -> bool:
        if not (readings := self._hours):
            return True
        starts = (datetime.combine(self.days[0] if self.days else entry.start, times[0]) for times in readings)
        return not entry.is_all_day and (self.starts_then(entry) or any(entry.start < at < entry.end for at in starts))

    def suits_its_times(self, entry: Entry) -> bool:
        if any(each.fits(entry) for each in self._spared):
            return False
        # A day that is not understood must not match every day.
        is_understood = all(self.details.value(slot) for slot in ("date", "time", *BOUNDS) if slot in self.details)
        return is_understood and self._is_on_its_days(entry) and self._is_at_its_hours(entry)

    def fits(self, entry: Entry) -> bool:
        return self.suits_its_times(entry) and bool(self.likeness(entry))

    def best_of(self, entries: Iterable[Entry]) -> list[Entry]:
        """A title that only sounds alike is not taken along with one that is spelled so."""
        scored = [(self.likeness(entry), entry) for entry in entries if self.suits_its_times(entry)]
        best = max((score for score, _ in scored), default=0)
        return [entry for score, entry in scored if best and score == best]

    def _named(self, series: Iterable[Series], *, rings: bool) -> Iterator[Series]:
        for own in series:
            if any(event.is_alarm == rings and (not self.words or self.likeness(event)) for event in own.events):
                yield own

    def _nearest(self, series: Series, now: datetime, reach: timedelta, *, past: bool) -> Sequence[Entry]:
        if past:
            return list(
                filter(self.fits, series.between(now - min(reach, YEAR) if series.repeats else now - reach, now))
            )[-1:]
        found = None if series.is_sound else next(series.between(BEGINNING, now), None)
        for found in filter(self.fits, series.between(datetime.combine(now, time()), now + reach)):
            if found.end >= now:
                break
        return [found] if found else []

    def find(self, agenda: Agenda, now: datetime, *, rings: bool, past: bool = False) -> list[Entry]:
        """With no day named, a series counts once: by its next occurrence, or its last if the question looks back."""
        if self.days:
            start, end = datetime.combine(self.days[0], time()), datetime.combine(self.days[1], time()) + DAY
            named = self._named(agenda.near(start, end), rings=rings)
            found = [entry for series in named for entry in series.between(start, end)]
        else:
            reach = _YEARS_BY_NAME * YEAR if self.words else YEAR
            near = agenda.near(now - reach, now) if past else agenda.near(now - DAY, now + reach)
            named = self._named(near, rings=rings)
            found = [entry for series in named for entry in self._nearest(series, now, reach, past=past)]
        return sorted(self.best_of(found), key=in_order, reverse=past and not self.days)
