"""The assistant: each turn heard in the light of its own last question, and answered."""

import logging
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from damhwa.assistant import phrases, search
from damhwa.assistant.calendar.file import ScratchCalendar
from damhwa.assistant.calendar.lines import Component
from damhwa.assistant.dialogue import Dialogue
from damhwa.assistant.planner import Planner
from damhwa.assistant.talk import Reply
from damhwa.assistant.wording import Phrase, joined, quoted
from damhwa.core.turns import NO_CONCEPT, Turn
from damhwa.inference.conversation import Conversation
from damhwa.inference.pipeline import Pipeline
from damhwa.runtime.clock import Clock
from damhwa.runtime.errors import InputError, UsageError
from damhwa.service.session import Exchange, Session
from damhwa.slu.names import Names

log = logging.getLogger(__name__)

# A spoken task with less confidence is asked for again. Above it, reading the task back costs the user less.
_WORTH_READING_BACK = 0.1
_SAY_AGAIN = Phrase("다시 한번 말씀해 주세요.", "Please say that again.")
_UNREADABLE = Phrase(
    "달력의 {0} 일정은 날짜나 반복 규칙을 읽을 수 없어서 다 보여 드리지 못해요.",
    "I cannot read the dates or the repetition of {0}, so I cannot show all of it.",
)


def has_assistant(pipeline: Pipeline) -> bool:
    return pipeline.model.settings.domain == "schedule"


class Assistant(Session):
    def __init__(
        self, pipeline: Pipeline, calendar: ScratchCalendar, clock: Clock = datetime.now, *, word_times: bool = False
    ) -> None:
        if not has_assistant(pipeline):
            raise UsageError("the assistant needs a model of the schedule domain")
        super().__init__(pipeline, clock, word_times=word_times)
        self.planner = Planner(calendar, clock)
        self._dialogue = Dialogue(self.planner)
        self._words: dict[str, frozenset[str]] = {}
        self._named_faults: set[Component] = set()
        self._was_asked_again, self._rang_until = False, clock()
        search.prepare(calendar.read(), clock())

    def _listening(self) -> Conversation:
        """With the time as it is now, and the calendar's words as personal words."""
        with suppress(InputError, OSError):  # the task that needs the calendar will say so
            if (words := self.planner.agenda.words) != self._words:
                pipeline = replace(self._pipeline, names=self._pipeline.names | Names(words))
                renamed = pipeline.conversation(word_times=self._conversation.word_times)
                renamed.context = self._conversation.context
                self._conversation, self._words = renamed, words
        return super()._listening()

    def ringing(self) -> list[Phrase]:
        """What to say for the alarms that have gone off since the last call."""
        since, self._rang_until = self._rang_until, self.clock()
        try:
            entries = self.planner.agenda.ringing(since, self._rang_until)
        except (InputError, OSError):  # another program may be half way through writing the file
            self._rang_until = since
            return []
        return [phrases.ringing(entry, since) for entry in entries]

    def _new_faults(self) -> Phrase:
        """Each event that cannot be read in full is named once."""
        try:
            faulty = {each.events[0].component: each.title for each in self.planner.agenda.series if not each.is_sound}
        except (InputError, OSError):
            return Phrase()
        titles = [title or "제목 없는" for component, title in faulty.items() if component not in self._named_faults]
        self._named_faults |= faulty.keys()
        if not titles:
            return Phrase()
        log.warning("The calendar has events whose dates or repetition cannot be read: %s", titles)
        named, more = joined(map(quoted, titles[: phrases.MOST_LISTED])), len(titles) - phrases.MOST_LISTED
        return _UNREADABLE(Phrase("{0} 외 {1}건의", "{0} and {1} more")(named, more) if more > 0 else named)

    def _should_ask_again(self, heard: Turn) -> bool:
        is_a_task = heard.concept != NO_CONCEPT and (heard.confidence or 0) >= _WORTH_READING_BACK and not heard.message
        return heard.status == "unsure" and not is_a_task and not self._was_asked_again

    def _exchange(self, heard: Turn, *, is_spoken: bool) -> Exchange:
        if heard.status == "no-speech":
            return Exchange(heard)
        if heard.form is None or (is_spoken and self._should_ask_again(heard)):
            concept = (self._dialogue.question or heard).concept or NO_CONCEPT
            reply = Reply(_SAY_AGAIN, "ask-ref", concept, asks_to_repeat=True)
        else:
            reply = self._dialogue.answer(heard)
            reply = replace(reply, words=self._new_faults() + reply.words)
        self._was_asked_again = reply.asks_to_repeat
        said = self._conversation.system(reply.words.korean, reply.form, asks_to_repeat=reply.asks_to_repeat)
        english = reply.words.english[:1].upper() + reply.words.english[1:]
        about = {"day": f"{self.planner.focus[0].start:%F}"} if self.planner.focus else {}
        return Exchange(heard, replace(said, extra={"english": english, **about}))
