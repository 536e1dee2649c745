"""The paper's equations 1 and 2, with the dialogue's state in place of the one turn before."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from damhwa.core.context import Context
from damhwa.core.turns import NO_CONCEPT, Entity, SemanticForm, field_of, task_of
from damhwa.korean.lexicon import Lexicon
from damhwa.runtime.numerics import log_softmax
from damhwa.slu.entities import Dictionary, EntityRecognizer, Span
from damhwa.slu.features import question_features, sentence_features
from damhwa.slu.linear import Classifiers
from damhwa.slu.priors import Priors, answered_turn
from damhwa.slu.samples import Example, Sample, samples_of, with_new_names
from damhwa.slu.utterance import Utterance

_PART_WEIGHTS = {"concept": 0.5, "task": 1.0, "field": 0.5}
_UNKNOWN_PAST = 0.3  # a turn with nothing before it may open a dialogue, or come from the middle of one
_CLEARLY = 0.97
_ONE_WITHOUT_QUESTION = 4  # in so many samples, so that an answer is known by its words too
_UNASKED = 5.0
_SURPRISE = 0.02  # the share of turns that take no notice of the dialogue
_PRIOR_IN_CLASSIFIERS = 0.7  # they have learned how common each tag is, which the state's prior would count again
_REPEATED_CONCEPT = 2.0
_OTHER_SUBJECT = -0.7  # its examples are the most varied, so wording that is merely new would drift to it


def _parts(concept: str) -> dict[str, str]:
    """A concept is also classified by its parts, each of which has far more examples than the whole."""
    return {"concept": concept, "task": task_of(concept), "field": field_of(concept)}


@dataclass(frozen=True)
class Parse:
    form: SemanticForm
    spans: tuple[Span, ...]
    confidence: float
    """The probability of the act and concept, in context."""
    text_score: float
    """How clearly the words alone point to some act and concept, as a log."""
    fit: float
    """How well the words' possible meanings suit the dialogue's state, as a log."""


def _fit_classifiers(samples: Sequence[Sample], entities: EntityRecognizer) -> Classifiers:
    """For one speaker."""
    turns, features = [sample.turn for sample in samples], []
    labels = {"act": [turn.speech_act or "" for turn in turns]}
    labels |= {part: [_parts(turn.concept or "")[part] for turn in turns] for part in _PART_WEIGHTS}
    if turns[0].speaker == "system":
        labels["repeat"] = ["yes" if turn.is_marked("repeat") else "no" for turn in turns]
    for number, sample in enumerate(samples):
        spans = sample.spans if sample.is_fully_marked else entities.find(sample.utterance, sample.context.asked_field)
        question = question_features(sample.context) if number % _ONE_WITHOUT_QUESTION else []
        features.append(sentence_features(sample.utterance, spans) + question)
    return Classifiers.fit(features, labels, [turn.source for turn in turns])


def _entity(utterance: Utterance, span: Span) -> Entity:
    start, end = utterance.places[span.start][0], utterance.places[span.end - 1][1]
    return Entity(span.type, utterance.text[start:end], start, end)


class SemanticParser:
    def __init__(
        self, classifiers: dict[str, Classifiers], entities: EntityRecognizer, priors: Priors, lexicon: Lexicon
    ) -> None:
        self._lexicon = lexicon
        self.classifiers, self.entities, self.priors = classifiers, entities, priors
        self._prior = lru_cache(1024)(self._prior_after)
        self._words = lru_cache(512)(self._read_words)
        self._columns = {
            speaker: {
                part: [model.classes[part].index(_parts(concept)[part]) for concept in model.classes["concept"]]
                for part in _parts("")
            }
            for speaker, model in classifiers.items()
        }

    @classmethod
    def fit(cls, examples: Sequence[Example], name_types: Collection[str], lexicon: Lexicon) -> "SemanticParser":
        """Learn from tagged turns, each with its context. Those with hypotheses also teach the recognizer's slips."""
        values = defaultdict(set)
        for entity in {entity.key: entity for turn, _ in examples for entity in turn.entities or ()}.values():
            values[entity.type].add(Utterance(entity.text).letters)
        samples = list(samples_of(examples))
        syllables = {kind: "".join(sorted(values[kind])) for kind in name_types if values.get(kind)}
        marked = list(with_new_names([sample for sample in samples if sample.is_fully_marked], syllables))
        entities = EntityRecognizer.fit(
            [(s.utterance, s.spans, s.context.asked_field) for s in marked or samples], values
        )
        by_speaker = defaultdict(list)
        for sample in samples:
            by_speaker[str(sample.turn.speaker)].append(sample)
        classifiers = {speaker: _fit_classifiers(own, entities) for speaker, own in sorted(by_speaker.items())}
        priors = Priors.fit((context, turn.speaker, turn.form) for turn, context in examples if turn.form)
        return cls(classifiers, entities, priors, lexicon)

    def _prior_after(self, speaker: str, before: tuple[str, ...]) -> tuple[np.ndarray, np.ndarray]:
        classes = self.classifiers[speaker].classes
        anywhere, here = (
            self.priors.pairs(classes["act"], classes["concept"], speaker, state) for state in (None, before)
        )
        is_task = np.array(classes["concept"]) != NO_CONCEPT
        counted = _PRIOR_IN_CLASSIFIERS * np.log(anywhere + 1e-3) - _OTHER_SUBJECT * ~is_task
        if not before:  # a yes or no takes its question's concept, and there is no question
            counted += _UNASKED * np.outer(np.isin(classes["act"], self._lexicon.reacting_acts), is_task)
        unexpected = _SURPRISE if before else _UNKNOWN_PAST
        return np.log(here + unexpected * anywhere) - counted, np.log(anywhere) - counted

    def _read_words(
        self, text: str, asked: str, personal: Dictionary | None
    ) -> tuple[Utterance, list[Span], list[str]]:
        utterance = Utterance(text)
        spans = self.entities.find(utterance, asked, personal.matches(utterance.letters) if personal else ())
        return utterance, spans, sentence_features(utterance, spans)

    def _evidence(self, speaker: str, features: list[str]) -> np.ndarray:
        """log P(SA|F) + log P(CS|F), by act and concept."""
        scores = self.classifiers[speaker].log_probabilities(features)
        concept = sum(_PART_WEIGHTS[part] * scores[part][columns] for part, columns in self._columns[speaker].items())
        return np.asarray(scores["act"][:, None] + concept)

    def _changes_subject(self, scores_alone: np.ndarray, open_task: str) -> bool:
        """Whether the words alone clearly bring up another task.

        Answers are so much more common after a question that the prior would turn any words into one.
        """
        classes = self.classifiers["user"].classes
        chances = np.exp(log_softmax(scores_alone.ravel())).reshape(scores_alone.shape)
        by_task = np.bincount(self._columns["user"]["task"], chances.sum(axis=0))
        is_initiative = chances[np.isin(classes["act"], self._lexicon.opening_acts)].sum() > 0.5
        return bool(is_initiative and by_task.max() > _CLEARLY and classes["task"][by_task.argmax()] != open_task)

    def parse(self, text: str, context: Context, speaker: str = "user", personal: Dictionary | None = None) -> Parse:
        speaker = speaker if speaker in self.classifiers else "user"
        utterance, spans, features = self._words(text, context.asked_field, personal)
        before = answered_turn(context, speaker)
        here, anywhere = self._prior(speaker, (before.speech_act, before.concept) if before else ())
        classes = self.classifiers[speaker].classes
        alone = self._evidence(speaker, features)
        question = question_features(context)
        scores = (self._evidence(speaker, features + question) if question else alone) + here
        if context.is_repeat and context.previous and context.previous.concept in classes["concept"]:
            scores[:, classes["concept"].index(context.previous.concept)] += _REPEATED_CONCEPT
        is_asked = speaker == "user" and before and before.speech_act.startswith("ask")
        if before and is_asked and self._changes_subject(alone + anywhere, task_of(before.concept)):
            is_opening = np.isin(classes["act"], self._lexicon.opening_acts)
            scores = np.where(is_opening[:, None], alone + anywhere, -np.inf)
        best = int(scores.argmax())
        row, column = divmod(best, scores.shape[1])
        act, concept = classes["act"][row], classes["concept"][column]
        kept = () if concept == NO_CONCEPT else tuple(spans)
        form = SemanticForm(act, concept, tuple(_entity(utterance, span) for span in kept))
        confidence = float(np.exp(log_softmax(scores.ravel())[best]))
        text_score = float((alone + anywhere).max())
        return Parse(form, kept, confidence, text_score, fit=float(scores.max()) - text_score)

    def knows(self, letters: str) -> bool:
        """Whether training had an entity with these letters."""
        return letters in self.entities.dictionary.types

    def asks_to_repeat(self, text: str) -> bool:
        """Whether a system turn is a "say that again"."""
        if not (model := self.classifiers.get("system")):
            return False
        _, _, features = self._words(text, "", None)
        likeliest = model.log_probabilities(features)["repeat"].argmax()
        return model.classes["repeat"][likeliest] == "yes"
