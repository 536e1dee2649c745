"""The task that is under way, the requests that wait behind it, and the beginning of each."""

import logging
from dataclasses import replace

from damhwa.assistant import intents, questions
from damhwa.assistant.additions import add
from damhwa.assistant.calendar.document import ConflictError
from damhwa.assistant.calendar.draft import InexpressibleError
from damhwa.assistant.changes import amend, clear, modify
from damhwa.assistant.consent import is_consent
from damhwa.assistant.intents import Relation, operation_of
from damhwa.assistant.parts import requests_of
from damhwa.assistant.planner import Planner
from damhwa.assistant.removals import as_an_ending, delete
from damhwa.assistant.talk import DeclinedError, DroppedError, Reply, Task, agrees
from damhwa.assistant.undo import undo
from damhwa.assistant.wording import Phrase, joined
from damhwa.core.turns import NO_CONCEPT, Turn, task_of
from damhwa.runtime.errors import InputError

log = logging.getLogger(__name__)

_MOST_QUESTIONS_IN_VAIN = 3
_TASKS = {"add": add, "modify": modify, "delete": delete}
_NOT_MY_SUBJECT = Phrase("그건 도와드릴 수 없어요.", "I cannot help with that.")
_LEFT = Phrase("하던 일은 그만둘게요.", "I am leaving the earlier request.")
_ALL_RIGHT = Phrase("네.", "All right.")
_DROPPED = Phrase("네, 그만둘게요.", "All right, I will leave it.")
_KEPT = Phrase("네, 그대로 둘게요.", "All right, I will leave it as it is.")
_GIVEN_UP = Phrase(
    "죄송해요, 알아듣지 못했어요. 처음부터 다시 해 볼게요.", "Sorry, I did not understand. Let us start again."
)
_NOTHING_PENDING = Phrase(
    "확인을 기다리는 일이 없어서 아무것도 바꾸지 않았어요.", "Nothing was waiting for a yes, so I changed nothing."
)
_CONFLICT = Phrase(
    "그사이 다른 프로그램이 일정을 바꿔서 그대로 두었어요.", "Another program has changed it meanwhile, so I left it."
)
_INEXPRESSIBLE = Phrase(
    "이 일정의 반복 규칙으로는 그렇게 바꿀 수 없어서 그대로 두었어요.",
    "Its repetition rule cannot be changed in that way, so I left it.",
)
_UNWRITABLE = Phrase(
    "달력 파일을 쓸 수 없어서 아무것도 바꾸지 않았어요.", "I cannot use the calendar file, so I changed nothing."
)
_MY_SUBJECTS = Phrase(
    "저는 일정과 알람, 날짜와 시간을 도와드릴 수 있어요.", "I can help with events, alarms, the date and the time."
)


def _small_talk(turn: Turn, *, follows_a_write: bool = False) -> Reply:
    if turn.speech_act == "confirm" or is_consent(replace(turn, status="ok"), "", NO_CONCEPT):
        return (
            Reply(_ALL_RIGHT, "accept", NO_CONCEPT)
            if follows_a_write
            else Reply(_NOTHING_PENDING, "inform", NO_CONCEPT)
        )
    if turn.speech_act == "greeting":
        return Reply(Phrase("안녕하세요. 무엇을 도와드릴까요?", "Hello. How can I help?"), "opening", NO_CONCEPT)
    if turn.speech_act == "expressive":
        return Reply(Phrase("네, 필요하면 또 불러 주세요.", "Call me whenever you need."), "expressive", NO_CONCEPT)
    if turn.speech_act in ("accept", "reject"):
        return Reply(_ALL_RIGHT, "accept", NO_CONCEPT)
    return Reply(_MY_SUBJECTS, "inform", NO_CONCEPT)


def _without_writing(planner: Planner, turn: Turn) -> Reply | None:
    """The reply to a question or a prohibition."""
    if planner.focus and intents.wants_the_rest(turn, has_more=bool(planner.unsaid)):
        return questions.the_rest(planner)
    if not (turn.concept or "").startswith(("timetable", "alarm")):
        turn = questions.about_a_title(planner, turn) or turn
    if intents.only_wonders(turn):
        turn = replace(turn, concept="timetable-search")
    concept = turn.concept or NO_CONCEPT
    if concept.startswith("clock"):
        return questions.tell_clock(turn, planner.clock())
    if concept != NO_CONCEPT and intents.forbids(turn):
        return Reply(_KEPT, "accept", task_of(concept))
    return (
        questions.search(planner, turn) if operation_of(concept) == "search" and turn.speech_act != "accept" else None
    )


class Dialogue:
    """It takes turns that have been understood, so it needs no model."""

    def __init__(self, planner: Planner) -> None:
        self.planner = planner
        self.question: Reply | None = None
        self._task: Task[Reply] | None = None
        self._waiting: list[Turn] = []
        self._said_in_task, self._in_vain, self._has_just_written = "", 0, False
        self._was_refused = False
        """After a no, the next addition is read back: what was misheard once may well be misheard again."""

    def answer(self, heard: Turn) -> Reply:
        """Each request in its order, as far as the first that needs an answer."""
        first, *others = requests_of(heard)
        if others and self.question and self.question.act == "ask-confirm" and agrees(first, self.question):
            first, others = heard, []  # 응 지워, 아니 옮겨 줘 is no yes
        replies = [self._attempt(first)]
        self._waiting += others
        while self._waiting and not self._task:
            replies.append(self._attempt(self._waiting.pop(0)))
        return replace(replies[-1], words=joined((reply.words for reply in replies), " "))

    def _attempt(self, turn: Turn) -> Reply:
        task = task_of((self.question or turn).concept or NO_CONCEPT)
        try:
            if self._task and self.question:
                return self._continue(turn, self._task, self.question)
            return self._begin(turn)
        except DroppedError:
            self._was_refused = True
            return self._ending(Reply(_DROPPED, "accept", task))
        except ConflictError:
            return self._ending(Reply(_CONFLICT, "inform", task))
        except InexpressibleError:
            return self._ending(Reply(_INEXPRESSIBLE, "inform", task))
        except DeclinedError as error:
            return self._ending(Reply(error.reason, "reject", task))
        except (InputError, OSError) as error:
            log.error("%s", error)
            return self._ending(Reply(_UNWRITABLE, "inform", task))
        except Exception:
            self._task, self.question, self._waiting = None, None, []  # the generator is dead
            raise

    def _ending(self, reply: Reply) -> Reply:
        self._task = self.question = None
        return reply

    def _step(self, task: Task[Reply], answer: Turn | None = None) -> Reply:
        self._has_just_written = False
        try:
            question = task.send(answer) if answer else next(task)
        except StopIteration as finished:
            self._has_just_written = finished.value.act == "accept" and bool(self.planner.focus)
            return self._ending(finished.value)
        is_unanswered = answer and self.question and question.words.korean.endswith(self.question.words.korean)
        is_aside = is_unanswered and answer and answer.concept == NO_CONCEPT
        self._in_vain = self._in_vain + (not is_aside) if is_unanswered else 0
        if self._in_vain == _MOST_QUESTIONS_IN_VAIN:
            self._waiting.clear()
            return self._ending(Reply(_GIVEN_UP, "expressive", NO_CONCEPT))
        self._task, self.question = task, question
        asks_for_more = is_aside and answer and answer.speech_act in intents.ASKING
        return replace(question, words=_NOT_MY_SUBJECT + question.words) if asks_for_more else question

    def _continue(self, turn: Turn, task: Task[Reply], question: Reply) -> Reply:
        relation = intents.relation(turn, question, self._said_in_task)
        if relation is Relation.ANSWER:
            self._said_in_task += turn.text or ""
            return self._step(task, turn)
        if relation is Relation.SIDE_QUESTION:
            aside = _without_writing(replace(self.planner), turn) or _small_talk(turn)  # the task keeps its focus
            return replace(question, words=aside.words + question.words)
        self._waiting.clear()
        if relation is Relation.CALLING_OFF:
            raise DroppedError
        self._ending(question)
        reply = self._begin(replace(turn, status="unsure"))  # it may have been an answer after all, so it is read back
        return replace(reply, words=_LEFT + reply.words)

    def _begin(self, turn: Turn) -> Reply:
        planner, operation = self.planner, operation_of(turn.concept)
        self._said_in_task = turn.text or ""
        if intents.wants_undo(turn) or (intents.only_cancels(turn) and (self._has_just_written or not planner.focus)):
            return self._step(undo(planner))
        if ending := as_an_ending(planner, turn):
            return self._step(delete(planner, ending))
        if self._has_just_written and intents.amends(turn, planner.focus):
            return self._step(amend(planner, turn))
        if reply := _without_writing(planner, turn):
            self._has_just_written = False
            return reply
        if kind := intents.field_to_clear(turn):
            return self._step(clear(planner, turn, kind))
        if operation in _TASKS and (turn.entities or turn.speech_act not in ("confirm", "accept", "reject")):
            turn, self._was_refused = replace(turn, status="unsure") if self._was_refused else turn, False
            return self._step(_TASKS[operation](planner, turn))
        return _small_talk(turn, follows_a_write=self._has_just_written)
