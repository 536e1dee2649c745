"""The library's front door: audio, text or n-best lists in, results out."""

import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from pathlib import Path

from damhwa.asr.registry import AUTO
from damhwa.asr.whisper.folder import whisper_name
from damhwa.audio import RATE
from damhwa.audio.reading import Audio
from damhwa.core.turns import Hypothesis, Turn
from damhwa.inference.cascade import Listener
from damhwa.inference.conversation import Conversation
from damhwa.inference.engines import Engines
from damhwa.inference.model import Model
from damhwa.korean.morphemes import kiwi
from damhwa.rerank.ranker import DISCOURSE
from damhwa.runtime.workers import cores
from damhwa.slu.names import Names

NamesLike = Names | Mapping[str, Iterable[str]] | str | Path


class Pipeline(Listener):
    """Each call stands alone; `conversation` keeps a history. Threads may share a pipeline, but not a conversation."""

    @classmethod
    def load(
        cls,
        model: str | Path | None = None,
        *,
        engine: str = AUTO,
        reranker: str = DISCOURSE,
        names: NamesLike | None = None,
        threads: int | None = None,
        whisper: str | None = None,
    ) -> "Pipeline":
        """`names` is a file, or words by entity type. The recognizers load when they are first needed."""
        threading.Thread(target=kiwi).start()
        loaded = Model.load(model)
        if isinstance(names, str | Path):
            names = Names.read(names, loaded.settings.kinds)
        elif not isinstance(names, Names):
            names = Names(names)
        engines = Engines(loaded, names, threads or min(4, cores()), whisper_name(whisper, loaded.settings.whisper))
        return cls(loaded, engines, engine, reranker, names)

    def conversation(self, *, now: datetime | None = None, prompt: str | None = None) -> Conversation:
        conversation = Conversation(self, now)
        if prompt:
            conversation.system(prompt)
        return conversation

    def transcribe(
        self, audio: Audio, *, prompt: str | None = None, now: datetime | None = None, rate: int = RATE
    ) -> Turn:
        """One turn: a path, an open file, or samples at `rate`. For long recordings there is `segments`."""
        return self.conversation(now=now, prompt=prompt).transcribe(audio, rate=rate)

    def segments(
        self, audio: Audio, *, prompt: str | None = None, now: datetime | None = None, rate: int = RATE
    ) -> Iterator[Turn]:
        """A recording of any length, streamed and cut at its pauses."""
        return self.conversation(now=now, prompt=prompt).segments(audio, rate=rate)

    def understand(self, text: str, *, prompt: str | None = None, now: datetime | None = None) -> Turn:
        return self.conversation(now=now, prompt=prompt).understand(text)

    def rerank(
        self, hypotheses: Sequence[Hypothesis | str], *, prompt: str | None = None, now: datetime | None = None
    ) -> Turn:
        return self.conversation(now=now, prompt=prompt).rerank(hypotheses)
