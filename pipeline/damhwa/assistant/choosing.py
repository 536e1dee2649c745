"""Asking which entry is meant, and how much of a series."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from damhwa.assistant import cues, phrases
from damhwa.assistant.calendar.agenda import in_order
from damhwa.assistant.calendar.document import ConflictError
from damhwa.assistant.calendar.draft import Scope
from damhwa.assistant.calendar.entry import Entry
from damhwa.assistant.calendar.rules import parts_of
from damhwa.assistant.consent import is_consent
from damhwa.assistant.cues import cue
from damhwa.assistant.details import NAMES, Details
from damhwa.assistant.planner import Planner, is_alarm, mentions, noun
from damhwa.assistant.search import Query
from damhwa.assistant.talk import DeclinedError, DroppedError, Reply, Task
from damhwa.assistant.wording import Phrase, quoted
from damhwa.core.turns import Turn, task_of
from damhwa.korean.morphemes import analyse

_POSITIONS = {
    0: cue("첫 첫째 처음 1번 일번 앞 먼저 전자 빠르 이르 가깝 위"),
    1: cue("두번째 둘째 2번 가운데 중간"),
    2: cue("세번째 셋째 3번 삼번"),
    3: cue("네번째 넷째 4번"),
    -1: cue("마지막 뒤 나중 후자 늦 끝 아래"),
}
_EVERY_ONE = cues.ALL | cue("둘/NR 셋/NR 양쪽 아무것 아무거")
CHOOSING_AGAIN = cues.ANOTHER | cues.ONLY_ONCE | cues.ALL | cue("앞으로")
"""At a confirmation, these mean other entries or other occurrences."""
_NOT_ONE_WEEKDAY = Phrase(
    "여러 요일에 반복되는 일정이라 한 요일만 따로 다룰 수는 없어요. 지우고 새로 등록해 주세요.",
    "It repeats on several weekdays, which I cannot take apart. Delete it, and add it anew.",
)
_RULING_OUT = cue("말/VV 말/VX 말고 아니 아냐 빼고 제외")


def _references(planner: Planner, answer: Turn, found: Sequence[Entry]) -> Iterator[tuple[int, list[Entry]]]:
    """Where the answer points at some of the entries, and at which."""
    words = cues.outside(answer)
    for position, wanted in _POSITIONS.items():
        if position < len(found):
            yield from ((run[0].start, [found[position]]) for run in cues.runs(words, wanted))
    yield from ((run[0].start, list(found)) for run in cues.runs(words, _EVERY_ONE))
    for entity in planner.entities(answer):
        query = planner.query(Details.of([replace(entity, role=None)]), is_loose=True)
        if not (fitting := query.best_of(found)) and entity.text.endswith("요일"):
            fitting = [entry for entry in found if entity.text in phrases.calendar_day(entry.start, entry.start).korean]
        yield entity.start or 0, fitting


def _picked(planner: Planner, answer: Turn, found: Sequence[Entry]) -> tuple[list[Entry], bool]:
    """The entries that the answer leaves, and whether it names each of them: 첫 번째 말고 두 번째."""
    references = sorted(_references(planner, answer, found), key=lambda reference: reference[0])
    negators = [run[0].start for run in cues.runs(analyse(answer.text or "").morphemes, _RULING_OUT)]
    last_no = max((at for at in negators if references and at > references[0][0]), default=-1)
    ruled_out = [set(entries) for at, entries in references if at < last_no]
    wanted = [set(entries) for at, entries in references if at > last_no]
    left = set(found) - set.intersection(*ruled_out) if ruled_out else set(found)
    is_a_list = len(wanted) > 1 and all(wanted) and not set.intersection(*wanted)
    chosen = left & (set.union(*wanted) if is_a_list else set.intersection(left, *wanted))
    return [entry for entry in found if entry in chosen], is_a_list or cues.says(answer, _EVERY_ONE)


def _which(planner: Planner, found: Sequence[Entry], task: str, sought: Details | None) -> Reply:
    """`sought` is what was asked for in vain."""
    question = Phrase("어떤 {0}인가요?", "Which {0} do you mean?")(noun(task))
    if 0 < len(found) <= phrases.MOST_LISTED:
        among = "{0} 중에 어느 것인가요?" if len(found) > 1 else "{0} 말씀이세요?"
        question = Phrase(among, "Do you mean one of these: {0}?")(phrases.listed(found, planner.clock()))
    if sought is not None:
        words = quoted(sought.word("content")) or Phrase("그런", "such")
        question = Phrase("{1} {0:은} 찾지 못했어요.", "I found no {1} {0}.")(noun(task), words) + question
    return Reply(question, "ask-ref", task, mentions(found))


def _candidates(planner: Planner, query: Query, task: str) -> list[Entry]:
    """A title is sought in the other table too."""
    found = planner.find(query, task)
    if not found and query.words:
        found = planner.find(query, "timetable" if is_alarm(task) else "alarm")
    if "start" in query.details and "until" not in query.details:  # a series counts once, from that day on
        found = sorted({entry.series: entry for entry in reversed(found)}.values(), key=in_order)
    return list(filter(query.starts_then, found)) or found


def wants_all(turn: Turn) -> bool:
    return cues.says(turn, cues.ALL) or cues.says(turn, cue("앞으로"))


def choose(planner: Planner, turn: Turn, details: Details, passed_over: Sequence[Entry] = ()) -> Task[list[Entry]]:
    """The entry that the user means, or several if they ask for them."""
    task, takes_many = task_of(turn.concept or ""), wants_all(turn) and not passed_over
    is_pointed = not details and (not takes_many or not cues.says(turn, cues.TABLE) or cues.says(turn, cues.POINTER))
    query = planner.query(details, is_loose=not takes_many)
    focused = query.best_of(planner.current(planner.focus)) if is_pointed else []
    if cues.says(turn, cues.TABLE):
        focused = [entry for entry in focused if entry.is_alarm == is_alarm(task)]
    focused = [entry for entry in focused if entry not in passed_over]
    found = focused or [entry for entry in _candidates(planner, query, task) if entry not in passed_over]
    is_named = bool(details or focused) or not passed_over
    if not found and query.days and query.words and not passed_over:  # the day's entries, in case it was misheard
        found, is_named = _candidates(planner, planner.query(details.without(*NAMES)), task), False
    sought = details if not passed_over and not (found and is_named) else None
    while not (is_named and (len(found) == 1 or (found and takes_many))):
        answer = yield _which(planner, found, task, sought)
        left, takes_many = _picked(planner, answer, found) if found else ([], wants_all(answer))
        more = planner.read(answer)[0]
        takes_many |= len(found) == 1 and is_consent(replace(answer, speech_act="confirm"), "", task)
        is_named = bool(more) or left != found or takes_many
        if more and not left:
            both = planner.query(details.merged(more, planner.clock()), is_loose=True)
            left = _candidates(planner, both, task) or _candidates(planner, planner.query(more, is_loose=True), task)
        elif not more and left == found and answer.speech_act == "reject" and not takes_many:
            raise DroppedError
        found, sought = left, more if more and not left else None
    if len(current := planner.current(found)) != len(found):
        raise ConflictError("the entry has changed during the questions")
    planner.focus = current
    return current


def said_scope(turn: Turn) -> Scope | None:
    """The last one that is not taken back: 전부 말고 이번만."""
    words = cues.outside(turn)
    last_no = max((run[0].start for run in cues.runs(words, _RULING_OUT)), default=-1)
    for scope, wanted in ((Scope.ONE, cues.ONLY_ONCE), (Scope.FROM_NOW, cues.FROM_NOW), (Scope.ALL, cues.ALL)):
        if any(run[0].start > last_no for run in cues.runs(words, wanted)):
            return scope
    return None


def ask_scope(planner: Planner, turn: Turn, details: Details, entry: Entry, verb: Phrase) -> Task[Scope]:
    """A day that is named means that day alone, unless the turn goes on from it."""
    said, task = said_scope(turn), task_of(turn.concept or "")
    if not entry.recurrence_id:
        return Scope.ONE
    named, own = (set(parts_of(rule).get("BYDAY", "").split(",")) for rule in (details.rule, entry.rule))
    names_a_weekday = details.word("date").endswith("요일") and said is Scope.FROM_NOW and len(own) > 1
    if names_a_weekday or (details.rule and named != {""} and named < own):
        raise DeclinedError(_NOT_ONE_WEEKDAY)
    if "start" in details and "until" not in details:
        return Scope.FROM_NOW
    if details.days or "until" in details:
        return Scope.FROM_NOW if cues.says(turn, cue("앞으로 부터 이후")) else Scope.ONE
    if said or details.rule:
        return said or Scope.FROM_NOW
    asking = Phrase("반복되는 {0}이에요. {1} 한 번만 {2}?", "This {0} repeats. Shall I {2} only the one on {1}?")
    question = asking(noun(task), phrases.day(entry.start, planner.clock()), verb)
    while True:
        answer = yield Reply(question, "ask-if", task)
        if said := said_scope(answer):
            return said
        if answer.speech_act == "reject" and cues.says(answer, cues.FORBIDDING | cues.CALLING_OFF):
            raise DroppedError
        if answer.speech_act == "reject":
            return Scope.FROM_NOW
        if answer.speech_act == "confirm" or is_consent(answer, question.korean, task):
            return Scope.ONE
