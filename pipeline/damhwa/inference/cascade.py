"""Which engines hear a turn, and which of their texts wins."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from damhwa.asr import Biasing
from damhwa.asr.registry import AUTO, CASCADE, ENGINES
from damhwa.audio import RATE
from damhwa.audio.speech import speech_in
from damhwa.core.context import Context
from damhwa.core.turns import NO_CONCEPT, Hypothesis
from damhwa.inference.engines import Clip, Engines
from damhwa.inference.model import Model, dialogue_state
from damhwa.rerank.candidates import (
    MOST_EARLIER,
    OTHER,
    all_candidates,
    heard_candidates,
    is_foreign,
    kind_of,
    lists_by_family,
)
from damhwa.rerank.choice import RERANKERS, Choice, choose
from damhwa.rerank.ranker import CONTEXT_FREE, DISCOURSE, LEFT_OUT
from damhwa.runtime.errors import UsageError
from damhwa.slu.names import Names

FAST, CAREFUL = CASCADE
# Below this chance that Vosk's words or their form are right, `auto` asks Whisper too. Higher is surer, and slower.
VOSK_SUFFICES, _VOSK_SUFFICES_ALONE = 0.45, 0.8
_LONGEST_FOR_VOSK = 10  # seconds; it is never sure of a longer turn
_MOST_RIVALS = 6
_MOST_PROMPT_WORDS = 8
_FEWEST_LETTERS_IN_NOISE = 4  # Vosk finds a yes or a no in any beep


class Hearing(NamedTuple):
    hypotheses: Sequence[Hypothesis] = ()
    choice: Choice | None = None
    is_speech: bool = False
    """With no choice: whether someone spoke, and was not understood."""


@dataclass(frozen=True)
class Listener:
    model: Model
    engines: Engines
    engine: str = AUTO
    reranker: str = DISCOURSE
    names: Names = field(default_factory=Names)

    def __post_init__(self) -> None:
        if self.engine not in (AUTO, *ENGINES):
            raise UsageError(f"there is no engine {self.engine!r}; choose from {', '.join((AUTO, *ENGINES))}")
        if self.reranker not in (*RERANKERS, *LEFT_OUT):
            raise UsageError(f"there is no reranker {self.reranker!r}; choose from {', '.join(RERANKERS)}")

    def _uses(self, group: str) -> bool:
        return self.reranker in LEFT_OUT and group not in LEFT_OUT[self.reranker]

    def choose(self, hypotheses: Sequence[Hypothesis], context: Context) -> Choice | None:
        if not hypotheses or is_foreign(hypotheses[0]):
            return None
        lists, settings = lists_by_family(hypotheses), self.model.settings
        if kind_of(lists) not in settings.pools:
            lists = {OTHER: list(hypotheses)}
        if self.reranker in LEFT_OUT:
            earlier = context.earlier_attempts if self._uses("history") else ()
            candidates = all_candidates(lists, earlier, self.names if self._uses("personal") else Names())
        else:
            candidates = heard_candidates(lists)
        pool = self.model.describer.describe(lists, candidates, context, self.names)
        return choose(pool, self.reranker, settings.pools[pool.kind], settings.model4)

    def biasing(self, context: Context) -> Biasing:
        if self.reranker not in LEFT_OUT or self.reranker == CONTEXT_FREE:
            return Biasing()
        earlier = context.earlier_attempts[:MOST_EARLIER] if self._uses("history") else ()
        return replace(biasing_for(context, self.model.settings.kinds), rivals=rivals_of(earlier))

    def glimpse(self, clip: Clip, context: Context) -> str:
        """Vosk's first choice for a turn that is still being spoken."""
        if self.engine != FAST and not (self.engine == AUTO and self.engines.has(FAST)):
            return ""
        heard = self.engines.recognize(FAST, clip, self.biasing(context))
        return heard[0].text if heard else ""

    def warm_up(self) -> None:
        """Load all that a turn may need, so that the first one is as quick as the rest."""
        clip = Clip(np.random.default_rng(0).standard_normal(RATE // 2, np.float32), is_trimmed=True)
        speech_in(clip.samples)
        for name in filter(self.engines.has, CASCADE) if self.engine == AUTO else [self.engine]:
            for state in self.model.settings.states:
                self.engines.recognize(name, clip, Biasing(state))
        self.choose([Hypothesis("내일 세 시")], Context())

    def _is_beyond_the_fast_engine(self, clip: Clip, context: Context) -> bool:
        before = context.last_user.text if context.last_user and not context.system_spoke else None
        goes_on_another_subject = before is not None and not self.model.describer.is_own_subject(before)
        is_long = clip.speech is not None and len(clip.speech) > _LONGEST_FOR_VOSK * RATE
        return clip.is_narrowband or is_long or goes_on_another_subject

    def _first_engine(self, clip: Clip, context: Context) -> str:
        if self.engine != AUTO:
            return self.engine
        first, second = (CAREFUL, FAST) if self._is_beyond_the_fast_engine(clip, context) else (FAST, CAREFUL)
        return first if self.engines.has(first) or not self.engines.has(second) else second

    def prepare(self, clip: Clip, latest: Context) -> None:
        """Do now what a later turn will probably need: Vosk's list for one that follows no question."""
        if self._first_engine(clip, latest) == FAST:
            self.engines.recognize(FAST, clip, Biasing())

    def _is_own_subject(self, choice: Choice) -> bool:
        return self.model.describer.is_own_subject(choice.winner.text)

    def _is_sure(self, choice: Choice | None, least: float = VOSK_SUFFICES) -> bool:
        return bool(choice and self._is_own_subject(choice) and min(choice.text_confidence, choice.confidence) >= least)

    def _suffices(self, choice: Choice | None, context: Context) -> bool:
        """Vosk turns any speech into the domain's words, so a turn that answers nothing must plainly be a task."""
        if context.system_spoke:
            return self._is_sure(choice)
        return bool(choice and choice.form.concept != NO_CONCEPT and self._is_sure(choice, _VOSK_SUFFICES_ALONE))

    def _unchecked(self, clip: Clip, heard: list[Hypothesis], choice: Choice | None) -> Hearing:
        """Vosk's result, with nothing to confirm it. It forces any sound into the words that it has."""
        if choice is None:
            return Hearing(is_speech=clip.is_distinct)
        if not clip.is_distinct:
            is_credible = self._is_sure(choice) and len(choice.winner.letters) >= _FEWEST_LETTERS_IN_NOISE
            return Hearing(heard, choice) if is_credible else Hearing()
        if not self._is_own_subject(choice):
            return Hearing(heard, choice.no_surer_than(VOSK_SUFFICES))
        if choice.form.concept == NO_CONCEPT:  # wrong words have that form too
            return Hearing(heard, choice.no_surer_than(choice.text_confidence))
        return Hearing(heard, choice)

    def _second_opinion(self, clip: Clip, heard: list[Hypothesis], judged: Choice | None, context: Context) -> Hearing:
        biasing = self.biasing(context)
        biasing = replace(biasing, words=_likely_names(self.names, judged), rivals=rivals_of(heard) + biasing.rivals)
        if more := self.engines.recognize(CAREFUL, clip, biasing):
            return Hearing([*more, *heard], self.choose([*more, *heard], context))
        if not clip.is_distinct:
            return Hearing()
        choice = self.choose(heard, context)
        return Hearing(heard, choice and choice.no_surer_than(VOSK_SUFFICES), True)

    def hear(self, clip: Clip, context: Context) -> Hearing:
        """The lists that the engine setting calls for, and the choice from them."""
        if clip.speech is None:
            return Hearing()
        first = self._first_engine(clip, context)
        heard = self.engines.recognize(first, clip, self.biasing(context))
        choice = self.choose(heard, context)
        if first != FAST:
            return Hearing(heard, choice, clip.is_distinct)
        # The rerankers that do not steer are compared on the same lists, so one of them decides for all.
        judged = choice if self.reranker in LEFT_OUT else replace(self, reranker=CONTEXT_FREE).choose(heard, context)
        if clip.is_distinct and self._suffices(judged, context):
            return Hearing(heard, choice)
        if self.engine == AUTO and self.engines.has(CAREFUL):
            return self._second_opinion(clip, heard, judged, context)
        return self._unchecked(clip, heard, choice)


def rivals_of(heard: Sequence[Hypothesis]) -> tuple[str, ...]:
    """The texts that the careful engine scores beside its own."""
    return tuple(hypothesis.text for hypothesis in heard[:_MOST_RIVALS])


def biasing_for(context: Context, kinds: Mapping[str, str]) -> Biasing:
    """Whisper reads a question, or a recording's last segment. Other system turns only tempt it to repeat them."""
    question = context.open_question
    if question and question.speech_act.startswith("ask") and not context.is_repeat:
        return Biasing(dialogue_state(context, kinds), context.prompt)
    before = context.last_user.text if context.last_user and not context.system_spoke else None
    return Biasing(dialogue_state(context, kinds), before or "")


def _likely_names(names: Names, choice: Choice | None) -> tuple[str, ...]:
    """Whisper's prompt has room for a few names: those that Vosk may have heard."""
    texts = [candidate.text for candidate in choice.pool.candidates] if choice else []
    return tuple(name for name in names.by_sound.values() if any(name in text for text in texts))[:_MOST_PROMPT_WORDS]
