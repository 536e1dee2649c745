"""The paper's equations 1 and 2, with the dialogue's state in place of the one turn before."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from damhwa.core.context import Context
from damhwa.core.turns import NO_CONCEPT, SemanticForm, task_of
from damhwa.korean.lexicon import Lexicon
from damhwa.korean.morphemes import analyse
from damhwa.korean.text import letters
from damhwa.runtime.numerics import log_softmax
from damhwa.slu.entities import Dictionary, EntityRecognizer, Span, entity_at
from damhwa.slu.features import question_features, sentence_features, word_feature
from damhwa.slu.linear import Classifiers
from damhwa.slu.priors import Priors, answered_turn
from damhwa.slu.samples import MOVE, Example, Sample, concept_labels, labels_of, move_label
from damhwa.slu.utterance import Utterance
from damhwa.slu.variation import with_new_names

_PART_WEIGHTS = {"concept": 0.5, "task": 1.0, "field": 0.5}
_UNKNOWN_PAST = 0.3  # a turn with nothing before it may open a dialogue, or come from the middle of one
_CLEARLY = 0.97
_UNASKED = 5.0
_MOVE_SHARE, _MOVE_WEIGHT = 0.2, 0.5
_UNKNOWN_TAG = -8.0
_SURPRISE = 0.02  # the share of turns that take no notice of the dialogue
_PRIOR_IN_CLASSIFIERS = 0.7  # they have learned how common each tag is, which the state's prior would count again
_REPEATED_CONCEPT = 2.0
_OTHER_SUBJECT = -0.7  # its examples are the most varied, so wording that is merely new would drift to it


@dataclass(frozen=True)
class Opinion:
    """Another classifier's view of a text."""

    log_chances: Callable[[Sequence[str]], Mapping[str, Mapping[str, float]]]
    """From the open question's features, by classifier and class."""
    weight: float
    """Its share, beside the SVMs'."""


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
    turns, labels, features = [sample.turn for sample in samples], labels_of(samples), []
    if turns[0].speaker == "system":
        del labels[MOVE]  # a system's words are mostly answers to what came before
        labels["repeat"] = ["yes" if turn.is_marked("repeat") else "no" for turn in turns]
    for sample in samples:
        spans = sample.spans if sample.is_fully_marked else entities.find(sample.utterance, sample.context.asked_field)
        features.append([*sentence_features(sample.utterance, spans), *sample.question])
    return Classifiers.fit(features, labels, [turn.source for turn in turns], [sample.weight for sample in samples])


def _move_columns(model: Classifiers) -> np.ndarray:
    """By act and concept; -1 for a pair that training never had."""
    columns = {label: at for at, label in enumerate(model.classes.get(MOVE, ()))}
    acts, concepts = model.classes["act"], model.classes["concept"]
    return np.array([[columns.get(move_label(act, concept), -1) for concept in concepts] for act in acts])


def _names_something(utterance: Utterance) -> bool:
    return any(morpheme.tag in ("NNG", "NNP") for morpheme in utterance.analysis.morphemes)


class SemanticParser:
    def __init__(
        self, classifiers: dict[str, Classifiers], entities: EntityRecognizer, priors: Priors, lexicon: Lexicon
    ) -> None:
        self.classifiers, self.entities, self.priors, self.lexicon = classifiers, entities, priors, lexicon
        self._prior = lru_cache(1024)(self._prior_after)
        self._words = lru_cache(512)(self._read_words)
        self._columns = {
            speaker: {
                part: [model.classes[part].index(concept_labels(concept)[part]) for concept in model.classes["concept"]]
                for part in concept_labels("")
            }
            for speaker, model in classifiers.items()
        }
        self._moves = {speaker: _move_columns(model) for speaker, model in classifiers.items()}

    @classmethod
    def fit(
        cls, examples: Sequence[Example], samples: Sequence[Sample], name_types: Collection[str], lexicon: Lexicon
    ) -> "SemanticParser":
        """Learn from tagged turns, each with its context. Those with hypotheses also teach the recognizer's slips."""
        values = defaultdict(set)
        for entity in {entity.key: entity for turn, _ in examples for entity in turn.entities or ()}.values():
            values[entity.type].add(Utterance(entity.text).letters)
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
        unexpected = _SURPRISE if before else _UNKNOWN_PAST
        return np.log(here + unexpected * anywhere) - counted, np.log(anywhere) - counted

    def _read_words(
        self, text: str, asked: str, personal: Dictionary | None
    ) -> tuple[Utterance, list[Span], list[str]]:
        utterance = Utterance(text)
        spans = self.entities.find(utterance, asked, personal)
        return utterance, spans, sentence_features(utterance, spans)

    def _evidence(
        self, speaker: str, features: list[str], question: list[str], opinion: Opinion | None, *, is_asked: bool
    ) -> np.ndarray:
        """log P(SA|F) + log P(CS|F), by act and concept."""
        scores = self.classifiers[speaker].log_probabilities(features + question)
        if opinion:
            for name, theirs in opinion.log_chances(question).items():
                other = np.array([theirs.get(tag, _UNKNOWN_TAG) for tag in self.classifiers[speaker].classes[name]])
                scores[name] = log_softmax((1 - opinion.weight) * scores[name] + opinion.weight * other)
        concept = sum(_PART_WEIGHTS[part] * scores[part][columns] for part, columns in self._columns[speaker].items())
        apart = scores["act"][:, None] + concept
        if is_asked or MOVE not in scores:  # an answer's words do not tell its task; format 1 has no such classifier
            return np.asarray(apart)
        together = np.r_[scores[MOVE], _UNKNOWN_TAG][self._moves[speaker]]
        return np.asarray((1 - _MOVE_SHARE) * apart + _MOVE_WEIGHT * together)

    def _changes_subject(self, scores_alone: np.ndarray, open_task: str) -> bool:
        """Whether the words alone clearly bring up another task.

        Answers are so much more common after a question that the prior would turn any words into one.
        """
        classes = self.classifiers["user"].classes
        chances = np.exp(log_softmax(scores_alone.ravel())).reshape(scores_alone.shape)
        by_task = np.bincount(self._columns["user"]["task"], chances.sum(axis=0))
        is_initiative = chances[np.isin(classes["act"], self.lexicon.opening_acts)].sum() > 0.5
        return bool(is_initiative and by_task.max() > _CLEARLY and classes["task"][by_task.argmax()] != open_task)

    def parse(self, text: str, context: Context, speaker: str = "user", personal: Dictionary | None = None) -> Parse:
        return self._parse(*self._words(text, context.asked_field, personal), context, speaker)

    def classify(self, utterance: Utterance, spans: list[Span], context: Context, opinion: Opinion | None) -> Parse:
        """A user's turn whose entities have been found."""
        return self._parse(utterance, spans, sentence_features(utterance, spans), context, "user", opinion)

    def _parse(
        self,
        utterance: Utterance,
        spans: list[Span],
        features: list[str],
        context: Context,
        speaker: str,
        opinion: Opinion | None = None,
    ) -> Parse:
        speaker = speaker if speaker in self.classifiers else "user"
        before = answered_turn(context, speaker)
        here, anywhere = self._prior(speaker, (before.speech_act, before.concept) if before else ())
        classes = self.classifiers[speaker].classes
        alone = self._evidence(speaker, features, [], opinion, is_asked=False)
        question, is_asked = question_features(context), bool(before and before.speech_act.startswith("ask"))
        scores = (self._evidence(speaker, features, question, opinion, is_asked=is_asked) if question else alone) + here
        if not before and not spans and not _names_something(utterance):
            # A bare yes or no takes its question's concept, and there is no question.
            is_task = np.array(classes["concept"]) != NO_CONCEPT
            scores -= _UNASKED * np.outer(np.isin(classes["act"], self.lexicon.reacting_acts), is_task)
        if context.is_repeat and context.previous and context.previous.concept in classes["concept"]:
            scores[:, classes["concept"].index(context.previous.concept)] += _REPEATED_CONCEPT
        if (
            before
            and is_asked
            and speaker == "user"
            and self._changes_subject(alone + anywhere, task_of(before.concept))
        ):
            is_opening = np.isin(classes["act"], self.lexicon.opening_acts)
            scores = np.where(is_opening[:, None], alone + anywhere, -np.inf)
        best = int(scores.argmax())
        row, column = divmod(best, scores.shape[1])
        act, concept = classes["act"][row], classes["concept"][column]
        kept = () if concept == NO_CONCEPT else tuple(spans)
        form = SemanticForm(act, concept, tuple(entity_at(utterance, span) for span in kept))
        confidence = float(np.exp(log_softmax(scores.ravel())[best]))
        text_score = float((alone + anywhere).max())
        return Parse(form, kept, confidence, text_score, fit=float(scores.max()) - text_score)

    def knows(self, name: str) -> bool:
        """Whether training had an entity with these letters."""
        return name in self.entities.dictionary.types

    def new_words(self, text: str) -> list[str]:
        """The letters of its Latin words, and of the nouns that training did not have."""
        morphemes = analyse(text).morphemes
        nouns = [each for each in morphemes if each.tag in ("NNG", "NNP") and len(each.form) > 1]
        new = [each for each in nouns if not self.classifiers["user"].has(word_feature(each))]
        return [letters(each.form) for each in morphemes if each.tag == "SL" or each in new]

    def asks_to_repeat(self, text: str) -> bool:
        """Whether a system turn is a "say that again"."""
        if not (model := self.classifiers.get("system")):
            return False
        _, _, features = self._words(text, "", None)
        return model.likeliest(features, "repeat") == "yes"
