"""The examples that the SLU learns from: clean turns, their requests apart, and the recognizer's versions of them."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from rapidfuzz.distance import Levenshtein

from damhwa.core.context import Context
from damhwa.core.turns import NO_CONCEPT, Entity, Turn, field_of, task_of
from damhwa.slu.entities import Span
from damhwa.slu.features import question_features
from damhwa.slu.utterance import Utterance, carry_over

Example = tuple[Turn, Context]

MOVE = "move"
_EXAMPLES_A_PHRASING = {"user": 6, "system": 12}
_LEAST_ASKED_FOR = 40  # examples of a tag pair, however few its phrasings
_MOST_HEARD_ERRORS = 0.3  # of its letters; a hypothesis that is worse has lost the meaning
_SHARE_WITHOUT_QUESTION = 0.25  # so that an answer is known by its words too


@dataclass(frozen=True)
class Sample:
    turn: Turn
    context: Context
    utterance: Utterance
    spans: list[Span]
    question: Sequence[str] = ()
    """What the classifiers are told of the open question."""
    lost_entities: bool = False
    weight: float = 1

    @property
    def is_fully_marked(self) -> bool:
        """A turn on another subject has dates and names too, but they are not marked."""
        return self.turn.concept != NO_CONCEPT and not self.lost_entities


def concept_labels(concept: str) -> dict[str, str]:
    """A concept is also classified by its parts, each of which has far more examples than the whole."""
    return {"concept": concept, "task": task_of(concept), "field": field_of(concept)}


def move_label(act: str, concept: str) -> str:
    """Apart, the act of a prohibition on another subject and the concept of one on ours would make a request."""
    return f"{act} {task_of(concept)}"


def labels_of(samples: Sequence[Sample]) -> dict[str, list[str]]:
    tags = [(each.turn.speech_act or "", each.turn.concept or "") for each in samples]
    rows = [{"act": act, **concept_labels(concept), MOVE: move_label(act, concept)} for act, concept in tags]
    return {name: [row[name] for row in rows] for name in rows[0]}


def located(entities: Sequence[Entity], utterance: Utterance) -> dict[Span, Entity]:
    places = ((entity, utterance.span_of(entity.text, entity.start)) for entity in entities)
    found = [(Span(entity.type, *place), entity) for entity, place in places if place]
    return dict(sorted(found, key=lambda pair: pair[0].start))


def _as_heard(sample: Sample, heard: Utterance) -> Sample:
    """With the entities that the recognizer got right."""
    kept = []
    for kind, start, end in sample.spans:
        if moved := carry_over((start, end), sample.utterance.letters, heard.letters):
            kept.append(Span(kind, *moved))
    return replace(sample, utterance=heard, spans=kept, lost_entities=len(kept) < len(sample.spans))


def sample_of(turn: Turn, context: Context, dice: random.Random) -> Sample:
    text = turn.text or ""
    # Vosk writes no question marks, so half of the questions have none.
    utterance = Utterance(text.rstrip("?") if turn.speaker == "user" and dice.random() < 0.5 else text)
    question = question_features(context) if dice.random() > _SHARE_WITHOUT_QUESTION else []
    return Sample(turn, context, utterance, list(located(turn.entities or (), utterance)), question)


def samples_of(examples: Sequence[Example]) -> Iterator[Sample]:
    """A few turns of each phrasing, and what the recognizer made of each turn that was spoken."""
    dice, phrasings, tags = random.Random(0), Counter[object](), Counter[object]()
    for turn, context in examples:
        pair = (turn.speaker, turn.speech_act, turn.concept)
        phrasings[turn.source] += 1
        tags[pair] += 1
        is_wanted = phrasings[turn.source] <= _EXAMPLES_A_PHRASING[turn.speaker] or tags[pair] <= _LEAST_ASKED_FOR
        if not turn.text or not (is_wanted or turn.hypotheses):
            continue
        sample = sample_of(turn, context, dice)
        if not sample.utterance.letters:
            continue
        if is_wanted:
            yield sample
            parts = (sample_of(part, context, dice) for part in turn.requests_apart())
            yield from (part for part in parts if part.utterance.letters)
        if turn.hypotheses:
            heard = Utterance(turn.hypotheses[0].text)
            if 0 < Levenshtein.normalized_distance(sample.utterance.letters, heard.letters) <= _MOST_HEARD_ERRORS:
                yield _as_heard(sample, heard)
