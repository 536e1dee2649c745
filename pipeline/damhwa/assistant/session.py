"""The assistant: each turn heard in the light of its own last question, and answered."""

import logging
import re
from dataclasses import replace
from datetime import date, datetime, time, tzinfo

from tzlocal import get_localzone

from damhwa.assistant import phrases
from damhwa.assistant.calendar.agenda import Agenda
from damhwa.assistant.calendar.file import CalendarFile, ConflictError
from damhwa.assistant.talk import DroppedError, Reply, Task, says
from damhwa.assistant.tasks import Tasks
from damhwa.core.turns import NO_CONCEPT, Turn, field_of, task_of
from damhwa.inference.conversation import Conversation
from damhwa.inference.pipeline import Pipeline
from damhwa.runtime.clock import Clock
from damhwa.runtime.errors import InputError, UsageError
from damhwa.service.session import Exchange, Session

log = logging.getLogger(__name__)

_UNDO = r"되돌[려리릴]|실행 ?취소|원래대로|복구 ?(해|하|시켜|좀|부탁|\W*$)|되살[려리릴]|방금 ?(한 ?)?(거|것) ?취소"
_CALL_OFF = r"^\W*((아니|아니야|아|그냥)\W+)*(취소|그만|됐어|관둬)\w{0,3}( ?(줘|주세요))?\W*$"
_CORRECTION = r"^\W*(아+\W+)?(아니|아뇨|아냐)|(?<!지)(?<!지 )말고|아니[라고]"
_MOST_QUESTIONS_IN_VAIN = 3


def local_zone() -> tzinfo:
    try:
        return get_localzone()
    except (LookupError, ValueError):
        raise UsageError(
            "the system's time zone has no name that calendars know; set TZ, as in TZ=Asia/Seoul"
        ) from None


def has_assistant(pipeline: Pipeline) -> bool:
    return pipeline.model.settings.domain == "schedule"


class Assistant(Session):
    def __init__(
        self, pipeline: Pipeline, calendar: CalendarFile, clock: Clock = datetime.now, *, word_times: bool = False
    ) -> None:
        if not has_assistant(pipeline):
            raise UsageError("the assistant needs a model of the schedule domain")
        super().__init__(pipeline, clock, word_times=word_times)
        self.tasks = Tasks(calendar, local_zone(), clock)
        self._named_for: Agenda | None = None
        self._task: Task[Reply] | None = None
        self._question: Reply | None = None
        self._waiting: list[Turn] = []
        """The rest of a turn's requests."""
        self._in_vain, self._was_asked_again = 0, False
        self._rang_until = clock()

    def _listening(self) -> Conversation:
        """With the time as it is now, and the calendar's words as personal words."""
        try:
            if (agenda := self.tasks.agenda) is not self._named_for:
                pipeline = replace(self._pipeline, names=self._pipeline.names | agenda.names)
                renamed = pipeline.conversation(word_times=self._conversation.word_times)
                renamed.context = self._conversation.context
                self._conversation, self._named_for = renamed, agenda
        except (InputError, OSError):
            pass  # the task that needs the calendar will say so
        return super()._listening()

    def ringing(self) -> list[str]:
        """What to say for the alarms that have gone off since the last call."""
        since, self._rang_until = self._rang_until, self.clock()
        try:
            entries = self.tasks.agenda.ringing(since, self._rang_until)
        except (InputError, OSError):  # another program may be half way through writing the file
            self._rang_until = since
            return []
        return [phrases.ringing(entry, since) for entry in entries]

    def _exchange(self, heard: Turn, *, is_spoken: bool) -> Exchange:
        if heard.status == "no-speech":
            return Exchange(heard)
        concept = heard.concept or NO_CONCEPT
        if heard.form is None or (is_spoken and heard.status == "unsure" and not self._was_asked_again):
            reply = Reply(
                "다시 한번 말씀해 주세요.",
                "ask-ref",
                self._question.concept if self._question else concept,
                asks_to_repeat=True,
            )
        else:
            reply = self._answer_all(heard)
        self._was_asked_again = reply.asks_to_repeat
        return Exchange(heard, self._conversation.system(reply.text, reply.form, asks_to_repeat=reply.asks_to_repeat))

    def _answer_all(self, heard: Turn) -> Reply:
        """Each request in its order, as far as the first that needs an answer."""
        first, *others = list(heard.requests_apart()) or [heard]
        replies = [self._attempt(first)]
        self._waiting += others
        while self._waiting and not self._task:
            replies.append(self._attempt(self._waiting.pop(0)))
        return replace(replies[-1], text=" ".join(reply.text for reply in replies))

    def _attempt(self, turn: Turn) -> Reply:
        task = task_of(turn.concept or NO_CONCEPT)
        try:
            return self._answer(turn)
        except DroppedError:
            self._waiting.clear()
            return self._ending(Reply("네, 그만둘게요.", "accept", task))
        except ConflictError:
            return self._ending(Reply("그사이 다른 프로그램이 일정을 바꿔서 그대로 두었어요.", "inform", task))
        except (InputError, OSError) as error:
            log.error("%s", error)
            return self._ending(Reply("달력 파일을 쓸 수 없어서 아무것도 바꾸지 않았어요.", "inform", task))

    def _ending(self, reply: Reply) -> Reply:
        self._task = self._question = None
        return reply

    def _step(self, task: Task[Reply], answer: Turn | None) -> Reply:
        try:
            question = task.send(answer) if answer else next(task)
        except StopIteration as finished:
            return self._ending(finished.value)
        self._in_vain = self._in_vain + 1 if answer and question == self._question else 0
        if self._in_vain == _MOST_QUESTIONS_IN_VAIN:
            self._waiting.clear()
            return self._ending(
                Reply("죄송해요, 알아듣지 못했어요. 처음부터 다시 해 볼게요.", "expressive", NO_CONCEPT)
            )
        self._task, self._question = task, question
        return question

    def _answer(self, turn: Turn) -> Reply:
        concept, act = turn.concept or NO_CONCEPT, turn.speech_act
        if self._task and (question := self._question):
            # 취소해 줘 is a yes to "shall I delete it?" in one sense and a no in another, so it is the safe one.
            if says(turn, _CALL_OFF) or (act == "reject" and question.act == "ask-ref" and not turn.entities):
                raise DroppedError
            is_other_task = task_of(concept) not in (task_of(question.concept), NO_CONCEPT)
            is_new_subject = is_other_task and act in ("request", "ask-ref", "ask-if")
            if not is_new_subject:
                return self._step(self._task, turn)
            self._task = self._question = None
            self._waiting.clear()
        if says(turn, _UNDO) or says(turn, _CALL_OFF):
            return self._step(self.tasks.undo(self._conversation.context.task), None)
        table, _, operation = task_of(concept).partition("-")
        if table == "clock":
            return self._tell_clock(turn)
        if act == "reject" and operation and not says(turn, _CORRECTION):
            return Reply("네, 그대로 둘게요.", "accept", task_of(concept))
        # Right after adding: 장소는 강남역이야, or 아니 4시.
        amends = (
            bool(turn.entities)
            and self.tasks.has_focus
            and (act == "reject" or (operation == "add" and len(turn.entities or ()) == 1 and field_of(concept)))
        )
        if amends:
            return self._step(self.tasks.amend(turn), None)
        if operation == "search" and act != "accept":
            return self.tasks.search(turn)
        if operation and act in ("request", "inform", "response"):
            begin = {"add": self.tasks.add, "modify": self.tasks.modify, "delete": self.tasks.delete}[operation]
            return self._step(begin(turn), None)
        return _small_talk(turn)

    def _tell_clock(self, turn: Turn) -> Reply:
        now, concept, entities = self.clock(), turn.concept or NO_CONCEPT, turn.entities or ()
        if any(entity.type == "place" for entity in entities):
            return Reply(
                f"다른 곳의 시간은 몰라요. 여기는 {phrases.attach(phrases.clock(now), '이에요')}.", "response", concept
            )
        if field_of(concept) == "time":
            return Reply(f"지금은 {phrases.attach(phrases.clock(now), '이에요')}.", "response", concept)
        named = next((entity for entity in entities if entity.type == "date"), None)
        if named and not re.fullmatch(r"[\d-]{10}", named.value or ""):
            return Reply(f"{phrases.attach(named.text, '이')} 며칠인지는 모르겠어요.", "response", concept)
        day = datetime.combine(date.fromisoformat(named.value), time()) if named and named.value else now
        return Reply(
            f"{phrases.attach(named.text if named else '오늘', '은')} {phrases.calendar_day(day, now)}이에요.",
            "response",
            concept,
        )


def _small_talk(turn: Turn) -> Reply:
    if turn.speech_act == "greeting":
        return Reply("안녕하세요. 무엇을 도와드릴까요?", "opening", NO_CONCEPT)
    if turn.speech_act == "expressive":
        return Reply("네, 필요하면 또 불러 주세요.", "expressive", NO_CONCEPT)
    if turn.speech_act in ("accept", "confirm", "reject"):
        return Reply("네.", "accept", NO_CONCEPT)
    return Reply("저는 일정과 알람, 날짜와 시간을 도와드릴 수 있어요.", "inform", NO_CONCEPT)
