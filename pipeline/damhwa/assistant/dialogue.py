"""Which task each turn belongs to, and what happens to the one that was under way."""

import logging
from dataclasses import replace

from damhwa.assistant import cues, questions
from damhwa.assistant.additions import add
from damhwa.assistant.calendar.document import ConflictError
from damhwa.assistant.calendar.draft import InexpressibleError, undoing
from damhwa.assistant.changes import amend, clear, modify
from damhwa.assistant.consent import is_consent
from damhwa.assistant.planner import Planner
from damhwa.assistant.reading import requests_of
from damhwa.assistant.removals import delete
from damhwa.assistant.talk import DeclinedError, DroppedError, Reply, Task, confirm
from damhwa.assistant.titles import as_a_title
from damhwa.assistant.wording import Phrase, joined
from damhwa.core.turns import NO_CONCEPT, Turn, field_of, task_of
from damhwa.runtime.errors import InputError

log = logging.getLogger(__name__)

_MOST_QUESTIONS_IN_VAIN = 3
_WRITING = {"add": add, "modify": modify, "delete": delete}
_ASKING = ("request", "ask-ref", "ask-if")
_NOT_MY_SUBJECT = Phrase("그건 도와드릴 수 없어요.", "I cannot help with that.")
_LEFT = Phrase("하던 일은 그만둘게요.", "I am leaving the earlier request.")
_NOTHING_PENDING = Phrase(
    "확인을 기다리는 일이 없어서 아무것도 바꾸지 않았어요.", "Nothing was waiting for a yes, so I changed nothing."
)
_FAILURES = {
    DroppedError: Phrase("네, 그만둘게요.", "All right, I will leave it."),
    ConflictError: Phrase(
        "그사이 다른 프로그램이 일정을 바꿔서 그대로 두었어요.",
        "Another program has changed it meanwhile, so I left it.",
    ),
    InexpressibleError: Phrase(
        "이 일정의 반복 규칙으로는 그렇게 바꿀 수 없어서 그대로 두었어요.",
        "Its repetition rule cannot be changed in that way, so I left it.",
    ),
}
_UNWRITABLE = Phrase(
    "달력 파일을 쓸 수 없어서 아무것도 바꾸지 않았어요.", "I cannot use the calendar file, so I changed nothing."
)


def _operation(turn: Turn) -> str:
    return task_of(turn.concept or NO_CONCEPT).partition("-")[2]


def _wants_undo(turn: Turn) -> bool:
    has_when = any(each.type in ("date", "time") for each in turn.entities or ())
    return cues.says(turn, cues.UNDO) and not cues.says(turn, cues.FORBIDDING) and not has_when


def _is_a_new_addition(turn: Turn, question: Reply) -> bool:
    """A whole request, with a subject and a day of its own, corrects nothing: merged, the two would be nobody's."""
    entities = turn.entities or ()
    titles = [each.text for each in entities if each.type == "content"]
    has_own_subject = (
        any(title not in question.words.korean for title in titles) if titles else cues.says(turn, cues.TABLE)
    )
    is_whole = (
        turn.speech_act == "request" and _operation(turn) == "add" and any(each.type == "date" for each in entities)
    )
    is_read_back = question.act == "ask-confirm" and task_of(question.concept).endswith("add")
    return is_read_back and is_whole and has_own_subject and not cues.says(turn, cues.TAKING_BACK)


def _small_talk(turn: Turn) -> Reply:
    if turn.speech_act == "confirm" or is_consent(replace(turn, status="ok"), "", NO_CONCEPT):
        return Reply(_NOTHING_PENDING, "inform", NO_CONCEPT)
    if turn.speech_act == "greeting":
        return Reply(Phrase("안녕하세요. 무엇을 도와드릴까요?", "Hello. How can I help?"), "opening", NO_CONCEPT)
    if turn.speech_act == "expressive":
        return Reply(Phrase("네, 필요하면 또 불러 주세요.", "Call me whenever you need."), "expressive", NO_CONCEPT)
    if turn.speech_act in ("accept", "reject"):
        return Reply(Phrase("네.", "All right."), "accept", NO_CONCEPT)
    scope = Phrase(
        "저는 일정과 알람, 날짜와 시간을 도와드릴 수 있어요.", "I can help with events, alarms, the date and the time."
    )
    return Reply(scope, "inform", NO_CONCEPT)


def _undo(planner: Planner) -> Task[Reply]:
    history, task = planner.calendar.history, "timetable-modify"
    if not history:
        return Reply(Phrase("되돌릴 것이 없어요.", "There is nothing to undo."), "inform", task)
    step = history[-1]
    if (yield from confirm(Phrase("{0}을 되돌릴까요?", "Shall I undo {0}?")(step.what), task)) or step not in history:
        raise DroppedError
    try:
        planner.calendar.apply(undoing(step.edits, planner.agenda))
    except ConflictError:  # for good, unlike a full disk
        history.remove(step)
        raise
    history.remove(step)
    planner.focus = []
    return Reply(Phrase("되돌렸어요.", "I have undone it."), "accept", task)


class Dialogue:
    """It takes turns that have been understood, so it needs no model."""

    def __init__(self, planner: Planner) -> None:
        self.planner = planner
        self.question: Reply | None = None
        self._task: Task[Reply] | None = None
        self._waiting: list[Turn] = []
        """The rest of a turn's requests."""
        self._in_vain, self._has_just_written = 0, False

    def answer(self, heard: Turn) -> Reply:
        """Each request in its order, as far as the first that needs an answer."""
        first, *others = requests_of(heard)
        replies = [self._attempt(first)]
        self._waiting += others
        while self._waiting and not self._task:
            replies.append(self._attempt(self._waiting.pop(0)))
        return replace(replies[-1], words=joined((reply.words for reply in replies), " "))

    def _attempt(self, turn: Turn) -> Reply:
        task = task_of((self.question and self.question.concept) or turn.concept or NO_CONCEPT)
        try:
            return (
                self._continue(turn, self._task, self.question) if self._task and self.question else self._begin(turn)
            )
        except DroppedError:
            # The user has said no once, so what follows is read back.
            self._waiting = [replace(each, status="unsure") for each in self._waiting]
            return self._ending(Reply(_FAILURES[DroppedError], "accept", task))
        except (ConflictError, InexpressibleError) as error:
            return self._ending(Reply(_FAILURES[type(error)], "inform", task))
        except DeclinedError as error:
            return self._ending(Reply(error.reason, "reject", task))
        except (InputError, OSError) as error:
            log.error("%s", error)
            return self._ending(Reply(_UNWRITABLE, "inform", task))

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
        is_aside = is_unanswered and answer and answer.concept == NO_CONCEPT and answer.speech_act in _ASKING
        self._in_vain = self._in_vain + (not is_aside) if is_unanswered else 0
        if self._in_vain == _MOST_QUESTIONS_IN_VAIN:
            self._waiting.clear()
            sorry = Phrase(
                "죄송해요, 알아듣지 못했어요. 처음부터 다시 해 볼게요.",
                "Sorry, I did not understand. Let us start again.",
            )
            return self._ending(Reply(sorry, "expressive", NO_CONCEPT))
        self._task, self.question = task, question
        return replace(question, words=_NOT_MY_SUBJECT + question.words) if is_aside else question

    def _continue(self, turn: Turn, task: Task[Reply], question: Reply) -> Reply:
        if question.act == "ask-confirm" and is_consent(turn, question.words.korean, question.concept):
            return self._step(task, turn)
        # 취소해 줘 is a yes to "shall I delete it?" in one sense and a no in another, so it is the safe one.
        if cues.says_only(turn, cues.CALLING_OFF):
            self._waiting.clear()
            raise DroppedError
        if field_of(question.concept) == "content" and as_a_title(turn):
            return self._step(task, turn)
        is_forbidding = turn.speech_act == "reject" and cues.says(turn, cues.FORBIDDING | cues.CALLING_OFF)
        is_bare_no = turn.speech_act == "reject" and not turn.entities and field_of(question.concept)
        if question.act == "ask-ref" and (is_bare_no or (is_forbidding and not cues.says(turn, cues.ALL_DAY))):
            raise DroppedError
        if (_wants_undo(turn) and question.act != "ask-confirm") or _is_a_new_addition(turn, question):
            return self._leave_for(turn, question)
        is_another_task = task_of(turn.concept or NO_CONCEPT) not in (task_of(question.concept), NO_CONCEPT)
        if _operation(turn) != "add" and task_of(question.concept).endswith(f"-{_operation(turn)}"):
            is_another_task &= cues.says(turn, cues.TABLE)  # 30분 당겨 줘 could be about either table
        if not is_another_task or turn.speech_act not in _ASKING or self._may_answer(turn, question):
            return self._step(task, turn)
        if _operation(turn) == "search":
            focus, aside = self.planner.focus, self._begin(turn)
            self.planner.focus = focus
            return replace(question, words=aside.words + question.words)
        return self._leave_for(turn, question)

    def _leave_for(self, turn: Turn, question: Reply) -> Reply:
        """The turn may have been an answer after all, so what it asks for is read back."""
        self._waiting.clear()
        self._ending(question)
        reply = self._begin(replace(turn, status="unsure"))
        return replace(reply, words=_LEFT + reply.words)

    def _may_answer(self, turn: Turn, question: Reply) -> bool:
        """Values with no verb begin no task. At an addition's read-back, 4시로 바꿔 줘 corrects it."""
        if (
            turn.entities
            and turn.speech_act == "request"
            and not any(each.tag[0] in "VX" for each in cues.outside(turn))
        ):
            return True
        names_no_entry = not any(each.type == "content" and each.role != "to" for each in turn.entities or ())
        return task_of(question.concept).endswith("add") and _operation(turn) == "modify" and names_no_entry

    def _amends(self, turn: Turn) -> bool:
        """Right after writing: 장소는 강남역이야, or 아니 4시."""
        offered = [each for each in turn.entities or () if each.role not in ("not", "from", "before")]
        if not self._has_just_written or not offered or cues.says(turn, cues.FORBIDDING):
            return False
        own_titles = " ".join(entry.title for entry in self.planner.focus)
        names_another = any(each.type == "content" and each.text not in own_titles for each in offered)
        takes_back = cues.says(turn, cues.TAKING_BACK) and _operation(turn) not in ("delete", "search")
        if turn.speech_act == "reject" or takes_back:
            return not names_another or len(offered) == 1
        return _operation(turn) == "add" and len(offered) == 1 and bool(field_of(turn.concept or ""))

    def _begin(self, turn: Turn) -> Reply:
        planner, concept, act, operation = self.planner, turn.concept or NO_CONCEPT, turn.speech_act, _operation(turn)
        is_forbidding = act == "reject" and (cues.says(turn, cues.FORBIDDING) or not cues.says(turn, cues.TAKING_BACK))
        if _wants_undo(turn) or (
            cues.says_only(turn, cues.cue("취소")) and (self._has_just_written or not planner.focus)
        ):
            return self._step(_undo(planner))
        if self._amends(turn):
            return self._step(amend(planner, turn))
        self._has_just_written &= operation not in ("search", *_WRITING)
        wants_more = not turn.entities and operation not in _WRITING and cues.says(turn, cues.THE_REST)
        if (
            wants_more
            and planner.focus
            and (planner.unsaid or operation == "search" or cues.says(turn, cues.cue("나머지")))
        ):
            return questions.the_rest(planner)
        if not operation or concept.startswith("clock"):
            turn = questions.about_a_title(planner, turn) or turn
        if (turn.concept or "").startswith("clock"):
            return questions.tell_clock(turn, planner.clock())
        if operation and is_forbidding:
            return Reply(
                Phrase("네, 그대로 둘게요.", "All right, I will leave it as it is."), "accept", task_of(concept)
            )
        if _operation(turn) == "search" and act != "accept":
            return questions.search(planner, turn)
        if operation == "delete" and field_of(concept) in ("place", "person") and act == "request":
            return self._step(clear(planner, turn, field_of(concept)))
        if operation in _WRITING and (act not in ("confirm", "accept", "reject") or turn.entities):
            return self._step(_WRITING[operation](planner, turn))
        return _small_talk(turn)
