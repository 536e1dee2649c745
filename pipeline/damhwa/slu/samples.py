"""The examples that the SLU learns from: clean turns, the recognizer's versions of them, and made-up names."""

import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from rapidfuzz.distance import Levenshtein

from damhwa.core.context import Context
from damhwa.core.turns import NO_CONCEPT, Turn
from damhwa.slu.entities import Span
from damhwa.slu.utterance import Utterance, carry_over

Example = tuple[Turn, Context]

_EXAMPLES_A_PHRASING = {"user": 6, "system": 4}
_LEAST_ASKED_FOR = 40  # examples of a tag pair, however few its phrasings
_MOST_HEARD_ERRORS = 0.3  # of its letters; a hypothesis that is worse has lost the meaning
_RENAMED_SHARE = 0.2


@dataclass(frozen=True)
class Sample:
    turn: Turn
    context: Context
    utterance: Utterance
    spans: list[Span]
    lost_entities: bool = False

    @property
    def is_fully_marked(self) -> bool:
        """A turn on another subject has dates and names too, but they are not marked."""
        return self.turn.concept != NO_CONCEPT and not self.lost_entities


def _spans(turn: Turn, utterance: Utterance) -> list[Span]:
    places = ((entity.type, utterance.span_of(entity.text, entity.start)) for entity in turn.entities or ())
    return sorted((Span(kind, *place) for kind, place in places if place), key=lambda span: span.start)


def _as_heard(sample: Sample, heard: Utterance) -> Sample:
    """With the entities that the recognizer got right."""
    kept = []
    for kind, start, end in sample.spans:
        if moved := carry_over((start, end), sample.utterance.letters, heard.letters):
            kept.append(Span(kind, *moved))
    return replace(sample, utterance=heard, spans=kept, lost_entities=len(kept) < len(sample.spans))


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
        # Vosk writes no question marks, so half of the questions have none.
        clean = Utterance(turn.text.rstrip("?") if turn.speaker == "user" and dice.random() < 0.5 else turn.text)
        if not clean.letters:
            continue
        sample = Sample(turn, context, clean, _spans(turn, clean))
        if is_wanted:
            yield sample
        if turn.hypotheses:
            heard = Utterance(turn.hypotheses[0].text)
            if 0 < Levenshtein.normalized_distance(clean.letters, heard.letters) <= _MOST_HEARD_ERRORS:
                yield _as_heard(sample, heard)


def with_new_names(samples: Sequence[Sample], syllables: Mapping[str, str]) -> Iterator[Sample]:
    """Some samples with a name that no list has, so that the tagger learns from the words around it.

    `syllables` has those that each type's names are made of.
    """
    dice, every = random.Random(0), sorted(set("".join(syllables.values())))
    for sample in samples:
        spans = [span for span in sample.spans if span.type in syllables and span.end - span.start > 1]
        if not spans or dice.random() > _RENAMED_SHARE:
            yield sample
            continue
        kind, start, end = dice.choice(spans)
        letters = list(sample.utterance.letters)
        # The last syllable often tells the type, as 역 does; and it decides the particle.
        keeps_last = dice.random() < 0.6
        for at in range(start, end - 1 if keeps_last else end):
            letters[at] = dice.choice(syllables[kind] if dice.random() < 0.7 else every)
        yield replace(sample, utterance=Utterance("".join(letters)))
