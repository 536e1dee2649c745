"""Which entries the user means."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime, time, timedelta, tzinfo

from damhwa.assistant import phrases
from damhwa.assistant.calendar.agenda import Agenda, Entry
from damhwa.assistant.calendar.file import CalendarFile, ConflictError
from damhwa.assistant.details import Details
from damhwa.assistant.phrases import attach
from damhwa.assistant.talk import LEAVE_IT, DroppedError, Reply, Task, says
from damhwa.core.turns import Entity, Turn, task_of

DAY, _YEAR = timedelta(days=1), timedelta(days=366)
POINTER = "그 ?(약속|일정|알람|거|것)|방금"
_ALL = r"(^| )(다|전부|모두|모든|전체|싹)( |$)|앞으로"
_LAST = "마지막|뒤의|나중"
_ORDINALS = ("첫 ?(번째|째)|처음|1번|앞의", "두 ?번째|둘째|2번", "세 ?번째|셋째|3번", "네 ?번째|넷째|4번")


def is_alarm(concept: str) -> bool:
    return concept.startswith("alarm")


def noun(concept: str) -> str:
    return "알람" if is_alarm(concept) else "일정"


def mentions(entries: Sequence[Entry]) -> tuple[Entity, ...]:
    words = (
        (kind, text)
        for entry in entries[: phrases.MOST_LISTED]
        for kind, text in (("content", entry.title), ("place", entry.place), ("person", entry.person))
    )
    return tuple(Entity(kind, text) for kind, text in words if text and text not in ("약속", "알람"))


class Finder:
    def __init__(self, file: CalendarFile, zone: tzinfo, clock: Callable[[], datetime]) -> None:
        self._file, self._clock, self._agenda = file, clock, Agenda(file.read(), zone)
        self.focus: list[Entry] = []
        """What 그 약속 means: the entries that came up last."""

    @property
    def agenda(self) -> Agenda:
        if (calendar := self._file.read()) is not self._agenda.calendar:
            self._agenda = replace(self._agenda, calendar=calendar)
        return self._agenda

    def pointed(self, turn: Turn, details: Details) -> Details:
        if self.focus and "date" not in details.entities and says(turn, "그 ?날"):
            details.update([Entity("date", "그날", value=self.focus[0].start.date().isoformat())])
        return details

    def find(self, details: Details, concept: str, *, past: bool = False) -> list[Entry]:
        """With no day named, a series counts once: by its next occurrence, or its last if the question looks back."""
        now, days = self._clock(), details.days
        if days:
            span = datetime.combine(days[0], time()), datetime.combine(days[1], time()) + DAY
        else:
            span = (now - _YEAR, now) if past else (datetime.combine(now, time()), now + _YEAR)
        found = [e for e in self.agenda.between(*span) if e.is_alarm == is_alarm(concept) and details.fits(e)]
        found = list(filter(details.is_spelled_in, found)) or found
        if days:
            return found
        nearest_last = found if past else sorted(found, key=lambda entry: (entry.end < now, entry.start), reverse=True)
        return sorted({entry.uid: entry for entry in nearest_last}.values(), key=lambda e: e.start, reverse=past)

    def _is_current(self, entry: Entry) -> bool:
        return entry in self.agenda.between(entry.start, entry.start + DAY)

    def in_focus(self, concept: str) -> list[Entry]:
        return [entry for entry in self.focus if entry.is_alarm == is_alarm(concept) and self._is_current(entry)]

    def _which(self, found: Sequence[Entry], task: str) -> Reply:
        question = f"어떤 {noun(task)}인가요?"
        if not found:
            question = f"그런 {attach(noun(task), '은')} 찾지 못했어요. {question}"
        elif len(found) <= phrases.MOST_LISTED:
            question = f"{phrases.listed(found, self._clock())} 중에 어느 것인가요?"
        return Reply(question, "ask-ref", task, mentions(found))

    def choose(self, turn: Turn, details: Details, *, may_be_many: bool) -> Task[tuple[list[Entry], bool]]:
        """The entry that the user means, or several if they ask for all; and whether they were named by their days."""
        task, wants_all = task_of(turn.concept or ""), may_be_many and says(turn, _ALL)
        is_pointed = not details and (not wants_all or not says(turn, "일정|알람|스케줄|달력") or says(turn, POINTER))
        focused = list(filter(details.fits, self.in_focus(task))) if is_pointed else []
        found = focused or self.find(details, task)
        while len(found) != 1 and not (found and wants_all):
            answer = yield self._which(found, task)
            more, wants_all = Details.of(answer.entities or ()), may_be_many and says(answer, _ALL)
            positions = list(zip(_ORDINALS, found, strict=False))
            if found:
                positions.append((_LAST, found[-1]))
            if chosen := [entry for pattern, entry in positions if says(answer, pattern) and not more.days]:
                found = chosen[:1]
            elif more:
                details.update(more.entities.values())
                found = list(filter(more.fits, found)) or self.find(details, task) or self.find(more, task)
        if not all(map(self._is_current, found[: phrases.MOST_LISTED])):
            raise ConflictError("the entry has changed during the questions")
        self.focus = found
        return found, bool(details.days or focused)

    def means_series(self, turn: Turn, details: Details, entry: Entry, verb: str) -> Task[bool]:
        if not entry.recurrence_id or (details.days and not says(turn, "앞으로")):
            return False
        if details.rule or says(turn, _ALL + "|반복"):
            return True
        task = task_of(turn.concept or "")
        question = f"반복되는 {noun(task)}이에요. {phrases.day(entry.start, self._clock())} 한 번만 {verb}?"
        while True:
            answer = yield Reply(question, "ask-if", task)
            if says(answer, LEAVE_IT):
                raise DroppedError
            if says(answer, _ALL + "|번만") or answer.speech_act in ("confirm", "reject"):
                return says(answer, _ALL) or (answer.speech_act == "reject" and not says(answer, "번만"))
