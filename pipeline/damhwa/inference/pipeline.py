"""The library's front door: audio, text or n-best lists in, results out."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from damhwa.asr.registry import AUTO, ENGINES, STOCK_VOSK, VOSK
from damhwa.asr.whisper.folder import whisper_name
from damhwa.audio import RATE
from damhwa.audio.reading import Audio
from damhwa.core.turns import Hypothesis, Turn
from damhwa.inference.cascade import Cascade
from damhwa.inference.conversation import Conversation
from damhwa.inference.engines import Engines
from damhwa.inference.model import Model
from damhwa.inference.reader import Reader
from damhwa.inference.reranker import Reranker
from damhwa.korean.morphemes import load_kiwi_meanwhile
from damhwa.rerank.ranker import ABLATIONS
from damhwa.rerank.registry import DISCOURSE, RERANKERS
from damhwa.runtime.errors import UsageError
from damhwa.runtime.workers import cores
from damhwa.slu.names import Names

NamesLike = Names | Mapping[str, Iterable[str]] | str | Path


@dataclass(frozen=True)
class Pipeline:
    """Each call stands alone; `conversation` keeps a history. Threads may share a pipeline, but not a conversation."""

    model: Model = field(repr=False)
    engines: Engines = field(repr=False)
    engine: str = AUTO
    reranker: str = DISCOURSE
    names: Names = field(default_factory=Names, repr=False)

    def __post_init__(self) -> None:
        if self.engine not in (AUTO, *ENGINES):
            raise UsageError(f"there is no engine {self.engine!r}; choose from {', '.join((AUTO, *ENGINES))}")
        if self.reranker not in (*RERANKERS, *ABLATIONS):
            raise UsageError(f"there is no reranker {self.reranker!r}; choose from {', '.join(RERANKERS)}")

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
        load_kiwi_meanwhile()
        loaded = Model.load(model)
        if isinstance(names, str | Path):
            names = Names.read(names, loaded.settings.kinds, loaded.settings.lexicon)
        elif not isinstance(names, Names):
            names = Names(names)
        engines = Engines(loaded, names, threads or min(4, cores()), whisper_name(whisper, loaded.settings.whisper))
        return cls(loaded, engines, engine, reranker, names)

    def _cascade(self, *, word_times: bool = False) -> Cascade:
        reranker = Reranker(self.model, self.reranker, self.names)
        return Cascade(self.model, self.engines, self.engine, reranker, word_times)

    def warm_up(self) -> None:
        """Load all that a turn may need, so that the first one is as quick as the rest."""
        self._cascade().warm_up()
        self.understand("내일 세 시")

    def conversation(
        self, *, now: datetime | None = None, prompt: str | None = None, word_times: bool = False
    ) -> Conversation:
        cascade = self._cascade(word_times=word_times)
        reader = Reader(self.model, self.engines, self.names, uses_encoder=self.engine not in (VOSK, STOCK_VOSK))
        conversation = Conversation(self.model, cascade, cascade.reranker, reader, now)
        if prompt:
            conversation.system(prompt)
        return conversation

    def transcribe(
        self,
        audio: Audio,
        *,
        prompt: str | None = None,
        now: datetime | None = None,
        rate: int = RATE,
        word_times: bool = False,
    ) -> Turn:
        """One turn: a path, an open file, or samples at `rate`. For long recordings there is `segments`."""
        return self.conversation(now=now, prompt=prompt, word_times=word_times).transcribe(audio, rate=rate)

    def segments(
        self,
        audio: Audio,
        *,
        prompt: str | None = None,
        now: datetime | None = None,
        rate: int = RATE,
        word_times: bool = False,
    ) -> Iterator[Turn]:
        """A recording of any length, streamed and cut at its pauses."""
        return self.conversation(now=now, prompt=prompt, word_times=word_times).segments(audio, rate=rate)

    def understand(self, text: str, *, prompt: str | None = None, now: datetime | None = None) -> Turn:
        return self.conversation(now=now, prompt=prompt).understand(text)

    def rerank(
        self, hypotheses: Sequence[Hypothesis | str], *, prompt: str | None = None, now: datetime | None = None
    ) -> Turn:
        return self.conversation(now=now, prompt=prompt).rerank(hypotheses)
