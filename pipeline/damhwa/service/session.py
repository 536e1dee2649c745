"""A conversation that goes on in real time, for a caller or at a terminal."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from damhwa.core.turns import Hypothesis, Turn
from damhwa.inference.clips import Clip
from damhwa.inference.conversation import Conversation
from damhwa.inference.pipeline import Pipeline
from damhwa.runtime.clock import Clock


@dataclass(frozen=True)
class Exchange:
    heard: Turn
    reply: Turn | None = None
    """None where nothing was said, or the caller's own system replies."""


class Session:
    """It only listens. An assistant is a session that replies too."""

    def __init__(self, pipeline: Pipeline, clock: Clock = datetime.now, *, word_times: bool = False) -> None:
        self._pipeline, self.clock = pipeline, clock
        self._conversation = pipeline.conversation(word_times=word_times)

    def _listening(self) -> Conversation:
        self._conversation.now = self.clock()
        return self._conversation

    def _exchange(self, heard: Turn, *, is_spoken: bool) -> Exchange:
        return Exchange(heard)

    def hear(self, clip: Clip) -> Exchange:
        return self._exchange(self._listening().hear(clip), is_spoken=True)

    def read(self, text: str) -> Exchange:
        return self._exchange(self._listening().understand(text), is_spoken=False)

    def rerank(self, hypotheses: Sequence[Hypothesis]) -> Exchange:
        return self._exchange(self._listening().rerank(hypotheses), is_spoken=True)

    def partial(self, clip: Clip) -> str:
        return self._conversation.partial_text(clip)

    def system(self, said: Turn, *, asks_to_repeat: bool | None = None) -> Turn:
        """Add what the caller's own system said. The tags that it lacks are found from its words."""
        conversation, text = self._listening(), said.text or ""
        given = {"speech_act": said.speech_act, "concept": said.concept, "entities": said.entities}
        tags = {name: tag for name, tag in given.items() if tag is not None}
        form = replace(conversation.system_form(text), **tags) if tags else None  # type: ignore[arg-type]
        return conversation.system(text, form, asks_to_repeat=asks_to_repeat)
