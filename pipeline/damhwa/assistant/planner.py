"""What every task works with: the calendar, the time, and the entries that came up last."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, time

from damhwa.assistant import cues, phrases
from damhwa.assistant.calendar.agenda import Agenda
from damhwa.assistant.calendar.draft import Draft
from damhwa.assistant.calendar.entry import DAY, Entry
from damhwa.assistant.calendar.file import ScratchCalendar, Step
from damhwa.assistant.details import Details
from damhwa.assistant.reading import each_entry
from damhwa.assistant.search import Query, from_their_start
from damhwa.assistant.spans import whole_entities
from damhwa.assistant.talk import DeclinedError
from damhwa.assistant.titles import loose_nouns, with_known_titles
from damhwa.assistant.wording import Phrase
from damhwa.core.turns import Entity, Turn
from damhwa.runtime.clock import Clock

_YEARS, _YEAR = range(1900, 2201), re.compile(r"(\d{4})-\d\d-\d\d")
_TOO_FAR = Phrase("1900년부터 2200년까지만 다룰 수 있어요.", "I can only deal with the years from 1900 to 2200.")


def is_alarm(concept: str) -> bool:
    return concept.startswith("alarm")


def noun(concept: str) -> Phrase:
    return Phrase("알람", "alarm") if is_alarm(concept) else Phrase("일정", "event")


def mentions(entries: Sequence[Entry]) -> tuple[Entity, ...]:
    words = (
        (kind, text)
        for entry in entries[: phrases.MOST_LISTED]
        for kind, text in (("content", entry.title), ("place", entry.place), ("person", entry.person))
    )
    return tuple(Entity(kind, text) for kind, text in words if text and text not in (phrases.PLAN, phrases.ALARM))


@dataclass
class Planner:
    calendar: ScratchCalendar
    clock: Clock
    focus: list[Entry] = field(default_factory=list)
    """What 그 약속 means."""
    unsaid: list[Entry] = field(default_factory=list)
    """The rest of a list that was too long to say."""

    has_just_added: bool = False
    """Whether the last write only added."""
    moment: datetime | None = None
    """What 그 시간 means where no entry is in focus: a time that was freed, or found free."""

    @property
    def agenda(self) -> Agenda:
        return self.calendar.read()

    def entities(self, turn: Turn) -> list[Entity]:
        """With 그날 and 그 시간 as a date and a time."""
        entities, moment = whole_entities(turn, self.clock()), self.focus[0].start if self.focus else self.moment
        if any(int(year) not in _YEARS for each in entities for year in _YEAR.findall(f"{each.value} {each.date}")):
            raise DeclinedError(_TOO_FAR)
        types = {each.type for each in entities}
        if moment and "time" not in types and moment.time() != time() and cues.says(turn, cues.THAT_TIME):
            entities.insert(0, Entity("time", "그 시간", 0, 0, value=f"{moment:%H:%M}"))
        if moment and "date" not in types and cues.says(turn, cues.THAT_DAY | cues.THAT_TIME):
            entities.insert(0, Entity("date", "그날", 0, 0, value=f"{moment:%F}"))
        return entities

    def read(self, turn: Turn) -> list[Details]:
        return each_entry(turn, self.entities(turn))

    def query(self, details: Details, *, is_loose: bool = False) -> Query:
        return Query(details, self.clock().date(), is_loose)

    def find(self, query: Query, concept: str, *, past: bool = False) -> list[Entry]:
        return query.find(self.agenda, self.clock(), rings=is_alarm(concept), past=past)

    def _with_a_loose_title(self, turn: Turn, details: Details) -> Details:
        """A title that the form missed must still narrow the search: 다음 주 회의 다 지워 is not the whole week."""
        if "content" in details:
            return details
        for word in (each.form for each in reversed(loose_nouns(turn)) if len(each.form) > 1):
            narrowed = details.copy()
            narrowed.update([Entity("content", word)])
            if any(word in entry.title for entry in self.find(self.query(narrowed), turn.concept or "")):
                return narrowed
        return details

    def sought(self, turn: Turn, entities: Sequence[Entity] | None = None) -> list[Details]:
        own = from_their_start(turn, self.entities(turn) if entities is None else entities)
        own = with_known_titles(turn, own, self.agenda.words["content"])
        return [self._with_a_loose_title(turn, details) for details in each_entry(turn, own)]

    def current(self, entries: Sequence[Entry]) -> list[Entry]:
        """Those of them that the calendar still has, as it has them now."""
        uids = {entry.uid for entry in entries}
        series = [each for each in self.agenda.series if each.uid in uids] if uids else []
        if {entry.series for entry in entries} <= set(series):
            return list(entries)
        now = (
            (entry, found)
            for entry in entries
            for own in series
            if own.uid == entry.uid
            for found in own.between(entry.start, entry.start + DAY)
        )
        return [found for entry, found in now if found == entry]

    def clash(self, entries: Sequence[Entry], replaced: Sequence[Entry] = ()) -> Phrase:
        agenda, own = self.agenda, {entry.series for entry in replaced}
        timed = [entry for entry in entries if not entry.is_alarm and not entry.is_all_day]
        during = dict.fromkeys(other for entry in timed for other in agenda.between(entry.start, entry.end))
        others = [other for other in during if not (other.is_alarm or other.is_all_day or other.series in own)]
        overlap = Phrase("{0:과} 겹쳐요.", "That overlaps with {0}.")
        return overlap(phrases.listed(others, self.clock())) if others else Phrase()

    def commit(self, draft: Draft, what: Phrase, written: Sequence[Entry]) -> None:
        self.calendar.apply(edits := draft.edits)
        self.calendar.history.append(Step(what, edits))
        self.unsaid, self.has_just_added = [], not any(edit.before for edit in edits.values())
        series = [each for each in self.agenda.series if each.uid in edits]
        found = (each for entry in written for own in series for each in own.between(entry.start, entry.start + DAY))
        starts = {entry.start for entry in written}
        self.focus = list(dict.fromkeys(each for each in found if each.start in starts))
