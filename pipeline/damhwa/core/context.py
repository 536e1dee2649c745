"""What the dialogue so far says about the next turn."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from damhwa.core.turns import NO_CONCEPT, Entity, Hypothesis, SemanticForm, Turn, dialogues, field_of, task_of

_REMEMBERED_ENTITIES = 12
_YES_OR_NO = ("ask-if", "ask-confirm")


@dataclass(frozen=True)
class Context:
    prompt: str = ""
    """The system's words just before."""
    previous: SemanticForm | None = None
    """The form of the turn just before, whoever spoke it."""
    system_spoke: bool = False
    question: SemanticForm | None = None
    """The system turn that the user is answering. "Say that again" leaves the one before it open."""
    task: str = NO_CONCEPT
    """The last table and operation that came up."""
    attempt: Turn | None = None
    """After "say that again": the user's turn that is to be repeated."""
    last_user: Turn | None = None
    mentioned: tuple[Entity, ...] = ()

    def after(self, turn: Turn, *, asks_to_repeat: bool = False) -> "Context":
        """The context once `turn` is said. One without a form, such as silence, changes nothing."""
        if (form := turn.form) is None:
            return self
        trusted = () if turn.status == "unsure" else form.entities  # a mishearing must not invite itself again
        common = replace(
            self,
            previous=form,
            task=self.task if form.concept == NO_CONCEPT else task_of(form.concept),
            mentioned=(*self.mentioned, *trusted)[-_REMEMBERED_ENTITIES:],
        )
        if turn.speaker == "user":
            # The question stays for a "say that again", unless the system never spoke between two user turns.
            question = self.question if self.system_spoke else None
            return replace(common, prompt="", system_spoke=False, question=question, attempt=None, last_user=turn)
        if asks_to_repeat:
            attempt = self.last_user or Turn()
            understood = tuple(entity for entity in self.mentioned if entity not in (attempt.entities or ()))
            return replace(common, prompt=turn.text or "", system_spoke=True, attempt=attempt, mentioned=understood)
        return replace(common, prompt=turn.text or "", system_spoke=True, question=form, attempt=None)

    def last_system_turn(self) -> "Context":
        """With nothing before it: all the context that the paper has."""
        return Context(self.prompt, self.previous, True, self.previous) if self.system_spoke else Context()

    @property
    def is_repeat(self) -> bool:
        return self.attempt is not None

    @property
    def open_question(self) -> SemanticForm | None:
        return self.question if self.system_spoke else None

    @property
    def is_asked(self) -> bool:
        return self.open_question is not None and self.open_question.speech_act.startswith("ask")

    @property
    def continued_text(self) -> str | None:
        """The user's words just before, where the system has not spoken since."""
        return self.last_user.text if self.last_user and not self.system_spoke else None

    @property
    def recent_words(self) -> str:
        """The entities that came up, and the last two turns; but nothing of a turn that may have been misheard."""
        entities = ", ".join(dict.fromkeys(entity.text for entity in self.mentioned))
        own = self.last_user.text if self.last_user and self.last_user.status != "unsure" else None
        turns = () if self.is_repeat else (own, self.prompt)
        return " ".join(filter(None, (entities and f"{entities}.", *turns)))

    @property
    def asked_field(self) -> str:
        """The field whose value the system is waiting for."""
        question = self.open_question
        return field_of(question.concept) if question and question.speech_act == "ask-ref" else ""

    @property
    def expects_yes_or_no(self) -> bool:
        return self.open_question is not None and self.open_question.speech_act in _YES_OR_NO

    @property
    def earlier_attempts(self) -> tuple[Hypothesis, ...]:
        if self.attempt is None or not self.attempt.text:
            return ()
        return self.attempt.hypotheses or (Hypothesis(self.attempt.text),)


def in_context(turns: Sequence[Turn]) -> Iterator[tuple[Turn, Context]]:
    """Each turn of a tagged corpus, with the context before it."""
    lasts = {positions[-1] for positions in dialogues(turns)}
    going_on: dict[object, Context] = {}
    for position, turn in enumerate(turns):
        context = going_on.pop((turn.origin, turn.dialogue), None) or Context()
        yield turn, context
        if position not in lasts:
            going_on[turn.origin, turn.dialogue] = context.after(turn, asks_to_repeat=turn.is_marked("repeat"))
