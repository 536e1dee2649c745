"""Deleting entries."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from damhwa.assistant import cues, phrases
from damhwa.assistant.calendar.document import ConflictError
from damhwa.assistant.calendar.draft import Draft, Scope
from damhwa.assistant.calendar.entry import DAY, Entry
from damhwa.assistant.changes import silence
from damhwa.assistant.choosing import CHOOSING_AGAIN, ask_scope, choose, said_scope
from damhwa.assistant.details import Details
from damhwa.assistant.planner import Planner
from damhwa.assistant.search import spared_in
from damhwa.assistant.talk import Reply, Task, confirm
from damhwa.assistant.wording import Phrase, joined
from damhwa.core.turns import Turn, task_of

_MOST_READ_BACK = 8
Doomed = dict[Entry, Scope]


def _is_unreadable(entry: Entry) -> bool:
    return entry.series is not None and not entry.series.is_sound


def _without_the_past(scope: Scope) -> Scope:
    """What has already taken place stays."""
    return Scope.FROM_NOW if scope is Scope.ALL else scope


def _choose(planner: Planner, turn: Turn, sought: Sequence[Details], passed_over: Sequence[Entry]) -> Task[Doomed]:
    doomed: Doomed = {}
    for details in sought:
        was_listed = len(planner.focus) > 1 and not details and cues.says(turn, cues.POINTER)
        entries = yield from choose(planner, turn, details, passed_over)
        for entry in entries:
            if _is_unreadable(entry):
                doomed[entry] = Scope.ALL
            elif was_listed or (len(entries) > 1 and "start" not in details and planner.query(details).days):
                doomed[entry] = Scope.ONE
            else:
                scope = yield from ask_scope(planner, turn, details, entry, Phrase("삭제할까요", "delete"))
                doomed[entry] = _without_the_past(scope)
    firsts = {entry.series: entry for entry in reversed(doomed) if doomed[entry] is not Scope.ONE}
    return {entry: scope for entry, scope in doomed.items() if firsts.get(entry.series, entry) is entry}


def _summary(doomed: Doomed, now: datetime) -> Phrase:
    named = [phrases.described(entry, now, as_series=scope is not Scope.ONE) for entry, scope in doomed.items()]
    what = phrases.and_more(joined(named[:_MOST_READ_BACK]), len(named) - _MOST_READ_BACK)
    if Scope.ALL in doomed.values():
        return Phrase("{0:을} 반복까지 모두", "{0}, with all its repetitions")(what)
    if Scope.FROM_NOW in doomed.values():
        return Phrase("{0:을} 앞으로 모두", "{0}, from then on")(what)
    return Phrase("{0:을} 모두" if len(named) > 1 else "{0:을}", "{0}")(what)


def delete(planner: Planner, turn: Turn) -> Task[Reply]:
    turn = spared_in(turn)
    task, sought, passed_over = task_of(turn.concept or ""), planner.sought(turn), list[Entry]()
    doomed = yield from _choose(planner, turn, sought, passed_over)
    first = next(iter(doomed))
    if len(doomed) == 1 and any(first.leads) and cues.says(turn, cues.REMINDING | cues.cue("알람")):
        return (yield from silence(planner, turn, first))
    while True:
        if {entry.series for entry in doomed} - set(planner.agenda.series):
            raise ConflictError("the entry has changed during the questions")
        draft, what = Draft(planner.agenda), _summary(doomed, planner.clock())
        for entry, scope in doomed.items():
            draft.remove(entry, scope)
        answer = yield from confirm(
            Phrase("{0} 삭제할까요?", "Shall I delete {0}?")(what), task, list(doomed), CHOOSING_AGAIN
        )
        if not answer:
            planner.commit(draft, Phrase("{0} 삭제한 것", "deleting {0}")(what), [])
            planner.moment = next(iter(doomed)).start
            return Reply(Phrase("{0} 삭제했어요.", "I have deleted {0}.")(what), "accept", task)
        answer = spared_in(replace(answer, concept=task))
        more = planner.read(answer)
        if more[0] or more[0].ruled_out:
            sought = [_corrected(planner, sought[0], each, task) for each in more]
            doomed = yield from _choose(planner, turn, sought, ())
        elif cues.says(answer, cues.ANOTHER):
            passed_over += doomed
            doomed = yield from _choose(planner, turn, sought, passed_over)
        elif said := said_scope(answer):
            doomed |= {entry: _without_the_past(said) for entry in doomed if entry.recurrence_id}


def as_an_ending(planner: Planner, turn: Turn) -> Turn | None:
    """요가는 3월까지만 할게 deletes the occurrences after March."""
    entities, details = turn.entities or (), planner.read(turn)[0]
    dates = [each for each in entities if each.type == "date"]
    if len(dates) != 1 or "time" in details or "content" not in details or not cues.says(turn, cues.STOPPING):
        return None
    last = Details.of([replace(dates[0], role="until")]).bound("until")
    found = planner.find(planner.query(details.without("date", "until")), "timetable")
    if not last or not any(entry.rule for entry in found):
        return None
    since = replace(dates[0], role="start", value=str(last + DAY), alternatives=())
    return replace(
        turn, concept="timetable-delete", entities=tuple(since if each in dates else each for each in entities)
    )


def _corrected(planner: Planner, sought: Details, more: Details, task: str) -> Details:
    """What was said before still holds, if any entry fits both."""
    both = sought.copy()
    both.update([*more.entities.values(), *more.ruled_out])
    return both if planner.find(planner.query(both), task) else more
