"""One of a model's rerankers, with a user's personal words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from damhwa.asr import Biasing
from damhwa.core.context import Context
from damhwa.core.turns import Hypothesis
from damhwa.inference.model import Model, graph_state
from damhwa.rerank.candidates import (
    MOST_EARLIER,
    OTHER,
    all_candidates,
    heard_candidates,
    is_foreign,
    kind_of,
    lists_by_family,
)
from damhwa.rerank.ranker import LEFT_OUT
from damhwa.rerank.ranking import Ranking, rank
from damhwa.rerank.registry import CONTEXT_FREE
from damhwa.slu.names import Names

_MOST_RIVALS = 6
_MOST_PROMPT_WORDS = 8


def rivals_of(heard: Sequence[Hypothesis]) -> tuple[str, ...]:
    """The texts that the careful engine scores beside its own."""
    return tuple(hypothesis.text for hypothesis in heard[:_MOST_RIVALS])


def biasing_for(context: Context, kinds: Mapping[str, str]) -> Biasing:
    return Biasing(graph_state(context, kinds), context.recent_words)


@dataclass(frozen=True)
class Reranker:
    model: Model
    name: str
    names: Names

    @property
    def is_learned(self) -> bool:
        return self.name in LEFT_OUT

    def _uses(self, group: str) -> bool:
        return self.is_learned and group not in LEFT_OUT[self.name]

    def _earlier_attempts(self, context: Context) -> Sequence[Hypothesis]:
        return context.earlier_attempts[:MOST_EARLIER] if self._uses("history") else ()

    def rank(self, hypotheses: Sequence[Hypothesis], context: Context) -> Ranking | None:
        """None where there is nothing in Korean to choose from."""
        if not hypotheses or is_foreign(hypotheses[0]):
            return None
        lists, settings = lists_by_family(hypotheses), self.model.settings
        if kind_of(lists) not in settings.pools:
            lists = {OTHER: list(hypotheses)}
        if self.is_learned:
            repairs = self.names if self._uses("personal") else Names()
            candidates = all_candidates(lists, self._earlier_attempts(context), repairs)
        else:
            candidates = heard_candidates(lists)
        pool = self.model.extractor.extract(lists, candidates, context, self.names)
        return rank(pool, self.name, settings.pools[pool.kind], settings.paper)

    def biasing(self, context: Context) -> Biasing:
        """What it would have the recognizers expect."""
        if not self.is_learned or self.name == CONTEXT_FREE:
            return Biasing()
        expected = biasing_for(context, self.model.settings.kinds)
        return replace(expected, rivals=rivals_of(self._earlier_attempts(context)))

    def likely_names(self, ranking: Ranking | None) -> tuple[str, ...]:
        """Whisper's prompt has room for a few names: those that Vosk may have heard."""
        texts = [candidate.text for candidate in ranking.pool.candidates] if ranking else []
        likely = [name for name in self.names.by_sound.values() if any(name in text for text in texts)]
        return tuple(likely[:_MOST_PROMPT_WORDS])
