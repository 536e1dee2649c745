"""Which engines hear a turn, and which of their texts wins."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from damhwa.asr import Steering
from damhwa.audio import RATE
from damhwa.audio.speech import speech_in
from damhwa.context import Context
from damhwa.dialogue import Hypothesis
from damhwa.engines import ENGINES, QUICK_VOSK, Clip, Engines
from damhwa.errors import UsageError
from damhwa.model import Model, dialogue_state
from damhwa.names import Names
from damhwa.rerank.candidates import VOSK, WHISPER, all_candidates, heard_candidates, lists_by_family
from damhwa.rerank.choice import RERANKERS, Choice, choose
from damhwa.rerank.ranker import CONTEXT_FREE, DISCOURSE, LEFT_OUT

# Below this chance that Vosk's words or their form are right, `auto` asks Whisper too. Higher is surer, and slower.
VOSK_SUFFICES = 0.45
# Below this, Vosk's words are only a fit to noise, unless Whisper hears words too.
_MERE_NOISE = 0.02
_NOISE_SCORE = 35  # Vosk alone must also score below this for each second; speech scores 40 to 85
_MOST_PROMPT_WORDS = 8


@dataclass(frozen=True)
class Listener:
    model: Model
    engines: Engines
    engine: str = "auto"
    reranker: str = DISCOURSE
    names: Names = field(default_factory=Names)

    def __post_init__(self) -> None:
        if self.engine not in ENGINES:
            raise UsageError(f"there is no engine {self.engine!r}; choose from {', '.join(ENGINES)}")
        if self.reranker not in (*RERANKERS, *LEFT_OUT):
            raise UsageError(f"there is no reranker {self.reranker!r}; choose from {', '.join(RERANKERS)}")

    def _recognize(self, name: str, clip: Clip, steering: Steering) -> list[Hypothesis]:
        return self.engines.recognize(QUICK_VOSK if self.engine == VOSK else name, clip, steering)

    def _uses(self, group: str) -> bool:
        return self.reranker in LEFT_OUT and group not in LEFT_OUT[self.reranker]

    def choose(self, hypotheses: Sequence[Hypothesis], context: Context) -> Choice | None:
        if not hypotheses:
            return None
        lists, settings = lists_by_family(hypotheses), self.model.settings
        if self.reranker in LEFT_OUT:
            earlier = context.earlier_attempts if self._uses("history") else ()
            candidates = all_candidates(lists, earlier, self.names if self._uses("personal") else Names())
        else:
            candidates = heard_candidates(lists)
        pool = self.model.describer.describe(lists, candidates, context, self.names)
        return choose(pool, self.reranker, settings.pools[pool.kind], settings.model4)

    def steering(self, context: Context) -> Steering:
        if self.reranker not in LEFT_OUT or self.reranker == CONTEXT_FREE:
            return Steering()
        return steering_for(context, self.model.settings.kinds)

    def glimpse(self, clip: Clip, context: Context) -> str:
        """Vosk's first choice for a turn that is still being spoken."""
        if self.engine != VOSK and not (self.engine == "auto" and self.engines.has(VOSK)):
            return ""
        heard = self._recognize(VOSK, clip, self.steering(context))
        return heard[0].text if heard else ""

    def warm_up(self) -> None:
        """Load all that a turn may need, so that the first one is as quick as the rest."""
        clip = Clip(np.random.default_rng(0).standard_normal(RATE // 2, np.float32), is_trimmed=True)
        speech_in(clip.samples)
        for name in filter(self.engines.has, (VOSK, WHISPER)) if self.engine == "auto" else [self.engine]:
            for state in self.model.settings.states:
                self._recognize(name, clip, Steering(state))
        self.choose([Hypothesis("내일 세 시")], Context())

    def _first_engine(self, clip: Clip) -> str:
        if self.engine != "auto":
            return self.engine
        has_vosk = not (clip.is_narrowband and self.engines.has(WHISPER)) and self.engines.has(VOSK)
        return VOSK if has_vosk or not self.engines.has(WHISPER) else WHISPER

    def prepare(self, clip: Clip) -> None:
        """Do now what needs no context: Vosk's list for a turn that follows no question."""
        if self._first_engine(clip) == VOSK:
            self._recognize(VOSK, clip, Steering())

    def hear(self, clip: Clip, context: Context) -> tuple[list[Hypothesis], Choice | None]:
        """The lists that the engine setting calls for, and the choice from them."""
        steering, engines = self.steering(context), self.engines
        if clip.speech is None:
            return [], None
        first = self._first_engine(clip)
        heard = self._recognize(first, clip, steering)
        choice = self.choose(heard, context)
        if first != VOSK:
            return heard, choice
        # The rerankers that do not steer are compared on the same lists, so one of them decides for all.
        judged = choice if self.reranker in LEFT_OUT else replace(self, reranker=CONTEXT_FREE).choose(heard, context)
        sureness = judged.text_confidence if judged else 0
        is_doubtful = not judged or min(sureness, judged.confidence) < VOSK_SUFFICES
        if self.engine == "auto" and is_doubtful and engines.has(WHISPER):
            words = _likely_names(self.names, judged)
            if more := self._recognize(WHISPER, clip, replace(steering, words=words)):
                return [*more, *heard], self.choose([*more, *heard], context)
        elif heard and heard[0].extra["mean_score"] >= _NOISE_SCORE:
            return heard, choice
        return (heard, choice) if sureness > _MERE_NOISE else ([], None)


def steering_for(context: Context, kinds: Mapping[str, str]) -> Steering:
    """Whisper reads a question, or a recording's last segment. Other system turns only tempt it to repeat them."""
    question = context.open_question
    if question and question.speech_act.startswith("ask") and not context.is_repeat:
        return Steering(dialogue_state(context, kinds), context.prompt)
    before = context.last_user.text if context.last_user and not context.system_spoke else None
    return Steering(dialogue_state(context, kinds), before or "")


def _likely_names(names: Names, choice: Choice | None) -> tuple[str, ...]:
    """Whisper's prompt has room for a few names: those that Vosk may have heard."""
    texts = [candidate.text for candidate in choice.pool.candidates] if choice else []
    return tuple(name for name in names.by_sound.values() if any(name in text for text in texts))[:_MOST_PROMPT_WORDS]
