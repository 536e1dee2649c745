"""The moves that every task is made of. A task is a generator: it yields a reply, and is sent the user's answer."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from damhwa.assistant import cues
from damhwa.assistant.calendar.entry import Entry
from damhwa.assistant.consent import has_new_values, is_consent
from damhwa.assistant.wording import Phrase
from damhwa.core.turns import Entity, SemanticForm, Turn

_Value = TypeVar("_Value")
_SURE_ENOUGH_TO_WRITE = 0.75  # higher reads more additions back, and writes fewer wrong ones
_YES_OR_NO = Phrase("네 또는 아니요로 답해 주세요.", "Please answer yes or no.")


@dataclass(frozen=True)
class Reply:
    words: Phrase
    act: str
    concept: str
    entities: tuple[Entity, ...] = ()
    asks_to_repeat: bool = False
    proposed: tuple[Entry, ...] = ()
    """What a yes would write or delete."""

    @property
    def form(self) -> SemanticForm:
        return SemanticForm(self.act, self.concept, self.entities)


Task = Generator[Reply, Turn, _Value]


class DroppedError(Exception):
    """The user has called the task off."""


class DeclinedError(Exception):
    """What was asked for cannot be done."""

    def __init__(self, reason: Phrase) -> None:
        self.reason = reason


def is_sure(turn: Turn) -> bool:
    """A form that leaves a value, a negation or a content word of its text out is never `ok`."""
    return turn.status == "ok" and (turn.confidence or 0) >= _SURE_ENOUGH_TO_WRITE


def agrees(answer: Turn, question: Reply) -> bool:
    return is_consent(answer, question.words.korean, question.concept, question.proposed)


def confirm(
    words: Phrase, concept: str, proposed: Sequence[Entry] = (), correcting: cues.CueWords = frozenset()
) -> Task[Turn | None]:
    """None for a clear yes; else an answer with other values, or with a `correcting` cue. A bare no drops the task."""
    answer = yield (question := Reply(words, "ask-confirm", concept, proposed=tuple(proposed)))
    while not agrees(answer, question):
        is_aside = (answer.speech_act or "").startswith("ask") or cues.is_a_remark(answer)
        is_forbidding = answer.speech_act == "reject" and cues.says(answer, cues.FORBIDDING)
        has_news = has_new_values(answer, proposed) or cues.says(answer, correcting)
        if has_news and not is_aside and not is_forbidding:
            return answer
        if answer.speech_act == "reject":
            raise DroppedError
        answer = yield replace(question, words=_YES_OR_NO + words)
    return None
