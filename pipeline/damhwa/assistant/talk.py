"""The moves that every task is made of. A task is a generator: it yields a reply, and is sent the user's answer."""

import re
from collections.abc import Generator
from dataclasses import dataclass
from typing import TypeVar

from damhwa.core.turns import Entity, SemanticForm, Turn
from damhwa.korean.digits import write_digits

_Value = TypeVar("_Value")
# The classifier takes any mumble after a question for a yes. Consent must be in the words too.
_YES = r"(^|\W)(응|네|예|어|넵|웅|그래|그럼|그러자|좋|맞|오케이|물론|당연|부탁|그렇게|해|삭제|등록|변경|지워|바꿔)"
LEAVE_IT = r"지 ?마|됐어|놔 ?[둬두]|(그냥|그대로) ?[둬두]|말자"
_NO = LEAVE_IT + r"|아니|아뇨|말고|말아|(^|\W)안(\W|[돼해할])|않|싫|잠[깐시]|글쎄|모르|어[떡떻디느떤제]|네 ?시|\?"


@dataclass(frozen=True)
class Reply:
    text: str
    act: str
    concept: str
    entities: tuple[Entity, ...] = ()
    asks_to_repeat: bool = False

    @property
    def form(self) -> SemanticForm:
        return SemanticForm(self.act, self.concept, self.entities)


Task = Generator[Reply, Turn, _Value]


class DroppedError(Exception):
    """The user has called the task off."""


def says(turn: Turn, pattern: str) -> bool:
    return bool(re.search(pattern, turn.text or ""))


def _has_words(text: str, words: str) -> bool:
    """2시 is not in 12시."""
    return bool(re.search(r"(?<!\d)" + re.escape(write_digits(words).replace(" ", "")), text.replace(" ", "")))


def confirm(question: str, concept: str) -> Task[tuple[Entity, ...] | None]:
    """None for a clear yes; else the values that the answer corrects. A bare no drops the task."""
    while True:
        answer = yield Reply(question, "ask-confirm", concept)
        # A value that the question itself has is no correction: 응, 내일 회의 지워 줘.
        new = tuple(entity for entity in answer.entities or () if not _has_words(question, entity.text))
        is_yes = (
            answer.speech_act == "confirm" and answer.status == "ok" and says(answer, _YES) and not says(answer, _NO)
        )
        if is_yes and not new:
            return None
        if new:
            return new
        if answer.speech_act == "reject":
            raise DroppedError
        question = "네 또는 아니요로 답해 주세요. " + question.rpartition("답해 주세요. ")[2]
