"""Which engines hear a clip: the fast one, and the careful one where that may be wrong."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from damhwa.asr import Biasing
from damhwa.asr.registry import AUTO, CASCADE
from damhwa.audio import RATE
from damhwa.audio.speech import speech_span
from damhwa.core.context import Context
from damhwa.core.turns import NO_CONCEPT, Hypothesis
from damhwa.inference.clips import Clip
from damhwa.inference.engines import Engines
from damhwa.inference.model import Model
from damhwa.inference.reranker import Reranker, rivals_of
from damhwa.rerank.ranking import Ranking
from damhwa.rerank.registry import CONTEXT_FREE

FAST, CAREFUL = CASCADE
# Below this chance that Vosk's words or their form are right, `auto` asks Whisper too. Higher is surer, and slower.
VOSK_SUFFICES, _VOSK_SUFFICES_ALONE = 0.55, 0.8
_LONGEST_FOR_VOSK = 10  # seconds; it is never sure of a longer turn
_FEWEST_LETTERS_IN_NOISE = 4  # Vosk finds a yes or a no in any beep


class Recognition(NamedTuple):
    hypotheses: Sequence[Hypothesis] = ()
    ranking: Ranking | None = None
    is_speech: bool = False
    """With no ranking: whether someone spoke, and was not understood."""


@dataclass(frozen=True)
class Cascade:
    model: Model
    engines: Engines
    engine: str
    reranker: Reranker
    word_times: bool = False

    @property
    def threads(self) -> int:
        return self.engines.threads

    def partial_text(self, clip: Clip, context: Context) -> str:
        """Vosk's first choice for a turn that is still being spoken."""
        if self.engine != FAST and not (self.engine == AUTO and self.engines.has(FAST)):
            return ""
        heard = self.engines.recognize(FAST, clip, self.reranker.biasing(context))
        return heard[0].text if heard else ""

    def warm_up(self) -> None:
        clip = Clip(np.random.default_rng(0).standard_normal(RATE // 2, np.float32), is_trimmed=True)
        speech_span(clip.samples)
        for name in filter(self.engines.has, CASCADE) if self.engine == AUTO else [self.engine]:
            for state in self.model.settings.states:
                self.engines.recognize(name, clip, Biasing(state))
        self.reranker.rank([Hypothesis("내일 세 시")], Context())

    def _preferred_engine(self, clip: Clip, context: Context) -> str:
        if self.engine != AUTO:
            return self.engine
        before = context.continued_text
        goes_on_another_subject = before is not None and not self.model.is_own_subject(before)
        is_long = clip.speech is not None and len(clip.speech) > _LONGEST_FOR_VOSK * RATE
        return CAREFUL if clip.is_narrowband or is_long or goes_on_another_subject else FAST

    def _first_engine(self, clip: Clip, context: Context) -> str:
        preferred = self._preferred_engine(clip, context)
        if self.engine != AUTO or self.engines.has(preferred):
            return preferred
        other = CAREFUL if preferred == FAST else FAST
        return other if self.engines.has(other) else preferred

    def prepare(self, clip: Clip, latest: Context) -> None:
        """Do now, on any thread, what a later turn will probably need: Vosk's list for one that follows no question.

        It loads no engine, as Ctrl-C can leave an import lock held, and a thread that imports would wait for ever.
        """
        if self.engines.is_loaded(FAST) and self._preferred_engine(clip, latest) == FAST:
            self.engines.recognize(FAST, clip, Biasing(word_times=self.word_times))

    def _is_own_subject(self, ranking: Ranking) -> bool:
        return self.model.is_own_subject(ranking.winner.text)

    def _is_sure(self, ranking: Ranking, least: float = VOSK_SUFFICES) -> bool:
        return self._is_own_subject(ranking) and min(ranking.text_confidence, ranking.confidence) >= least

    def _suffices(self, ranking: Ranking, context: Context) -> bool:
        """Vosk turns any speech into the domain's words, so a turn that answers nothing must plainly be a task."""
        if context.system_spoke:
            return self._is_sure(ranking)
        return ranking.form.concept != NO_CONCEPT and self._is_sure(ranking, _VOSK_SUFFICES_ALONE)

    def _unchecked(self, clip: Clip, heard: list[Hypothesis], ranking: Ranking | None) -> Recognition:
        """Vosk's result, with nothing to confirm it. It forces any sound into the words that it has."""
        if ranking is None:
            return Recognition(is_speech=clip.is_distinct)
        if not clip.is_distinct:
            is_credible = self._is_sure(ranking) and len(ranking.winner.letters) >= _FEWEST_LETTERS_IN_NOISE
            return Recognition(heard, ranking) if is_credible else Recognition()
        if not self._is_own_subject(ranking):
            return Recognition(heard, ranking.no_surer_than(VOSK_SUFFICES))
        if ranking.form.concept == NO_CONCEPT:  # wrong words have that form too
            return Recognition(heard, ranking.no_surer_than(ranking.text_confidence))
        return Recognition(heard, ranking)

    def _second_opinion(
        self, clip: Clip, heard: list[Hypothesis], judged: Ranking | None, context: Context
    ) -> Recognition:
        biasing = self.reranker.biasing(context)
        biasing = replace(biasing, words=self.reranker.likely_names(judged), rivals=rivals_of(heard) + biasing.rivals)
        if more := self.engines.recognize(CAREFUL, clip, biasing):
            pooled = [*more, *heard]
            return Recognition(pooled, self.reranker.rank(pooled, context))
        if not clip.is_distinct:
            return Recognition()
        ranking = self.reranker.rank(heard, context)
        return Recognition(heard, ranking and ranking.no_surer_than(VOSK_SUFFICES), is_speech=True)

    def recognize(self, clip: Clip, context: Context) -> Recognition:
        """The lists that the engine setting calls for, and their ranking."""
        if clip.speech is None:
            return Recognition()
        first = self._first_engine(clip, context)
        heard = self.engines.recognize(first, clip, replace(self.reranker.biasing(context), word_times=self.word_times))
        ranking = judged = self.reranker.rank(heard, context)
        if first != FAST:
            return Recognition(heard, ranking, clip.is_distinct)
        if not self.reranker.is_learned:  # those are compared on the same lists, so one judge decides for all
            judged = replace(self.reranker, name=CONTEXT_FREE).rank(heard, context)
        if clip.is_distinct and judged and self._suffices(judged, context):
            return Recognition(heard, ranking)
        if self.engine == AUTO and self.engines.has(CAREFUL):
            return self._second_opinion(clip, heard, judged, context)
        return self._unchecked(clip, heard, ranking)
