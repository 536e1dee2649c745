"""The paper's own SLU: equations 1 and 2 as printed, and a dictionary for the entities."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from damhwa.core.context import Context
from damhwa.core.turns import NO_CONCEPT, SemanticForm
from damhwa.slu.entities import Dictionary, Span, entity_at
from damhwa.slu.features import word_feature
from damhwa.slu.linear import Classifiers
from damhwa.slu.priors import Priors
from damhwa.slu.samples import Sample
from damhwa.slu.utterance import Utterance

_CONTENT_TAGS = ("N", "V", "M", "IC", "XR", "SL")


def _features(utterance: Utterance) -> list[str]:
    """Content words with their POS, and the POS bigrams of all words."""
    morphemes = utterance.analysis.morphemes
    words = [word_feature(each) for each in morphemes if each.tag.startswith(_CONTENT_TAGS)]
    bigrams = [f"t{a} {b}" for a, b in pairwise(["^", *(each.tag for each in morphemes), "$"])]
    return list(dict.fromkeys(words + bigrams))


def _longest_matches(dictionary: Dictionary, utterance: Utterance) -> list[Span]:
    """Left to right, and never a part of a morpheme."""
    starts = {each.start for each in utterance.analysis.morphemes}
    ends = {each.end for each in utterance.analysis.morphemes}
    spans: list[Span] = []
    for span in dictionary.every_match(utterance.letters):
        if span.start in starts and span.end in ends and (not spans or span.start >= spans[-1].end):
            spans.append(span)
    return spans


def _joined(spans: Sequence[Span]) -> list[Span]:
    """다음 주 and 토요일 are one date: no dictionary holds every pair."""
    joined: list[Span] = []
    for span in spans:
        follows = joined and (joined[-1].type, joined[-1].end) == (span.type, span.start)
        joined.append(span._replace(start=joined.pop().start) if follows else span)
    return joined


def _fit_dictionary(samples: Sequence[Sample]) -> Dictionary:
    """Each value under its commonest type, unless its letters are more often no entity at all."""
    types: dict[str, Counter[str]] = defaultdict(Counter)
    for sample in samples:
        for kind, start, end in sample.spans:
            types[sample.utterance.letters[start:end]][kind] += 1
    everything, unmarked = Dictionary({"": types}), Counter[str]()
    for sample in samples:
        for _, start, end in _longest_matches(everything, sample.utterance):
            if not any(span.start < end and start < span.end for span in sample.spans):
                unmarked[sample.utterance.letters[start:end]] += 1
    values = defaultdict(list)
    for text, counts in types.items():
        if counts.total() >= unmarked[text]:
            values[counts.most_common(1)[0][0]].append(text)
    return Dictionary(values)


@dataclass(frozen=True)
class PaperParser:
    classifiers: Classifiers
    values: dict[str, list[str]]
    priors: Priors

    @classmethod
    def fit(cls, samples: Sequence[Sample], priors: Priors) -> "PaperParser":
        """From users' turns."""
        turns = [sample.turn for sample in samples]
        classifiers = Classifiers.fit(
            [_features(sample.utterance) for sample in samples],
            {"act": [turn.speech_act or "" for turn in turns], "concept": [turn.concept or "" for turn in turns]},
            [turn.source for turn in turns],
            [sample.weight for sample in samples],
        )
        return cls(classifiers, _fit_dictionary([each for each in samples if each.is_fully_marked]).values, priors)

    @cached_property
    def _dictionary(self) -> Dictionary:
        return Dictionary(self.values)

    def _likeliest(self, table: str, log_chances: np.ndarray, context: Context) -> str:
        tags = self.classifiers.classes[table]
        log_priors = [self.priors.tag_term(table, tag, context) for tag in tags]
        return tags[int(np.argmax(log_chances + log_priors))]

    def form(self, text: str, context: Context) -> SemanticForm:
        utterance = Utterance(text)
        log_chances = self.classifiers.log_probabilities(_features(utterance))
        act, concept = (self._likeliest(table, log_chances[table], context) for table in ("act", "concept"))
        spans = () if concept == NO_CONCEPT else _joined(_longest_matches(self._dictionary, utterance))
        return SemanticForm(act, concept, tuple(entity_at(utterance, span) for span in spans))
