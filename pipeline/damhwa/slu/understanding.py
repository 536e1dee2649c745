"""The whole form of the words that were chosen, and the chance that it is right.

The parser alone is quick enough for every hypothesis. This adds the encoder, the turn's parts and its entities' roles.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from damhwa.core.context import Context
from damhwa.core.turns import NO_CONCEPT, Part, SemanticForm
from damhwa.korean.chat import spelled_out
from damhwa.korean.text import letters
from damhwa.runtime.numerics import log_softmax
from damhwa.slu.accounting import Leftovers, leftovers
from damhwa.slu.calibration import chance, logit
from damhwa.slu.edges import Edges
from damhwa.slu.entities import Dictionary, Span, likeliest_tags, spans_of
from damhwa.slu.features import question_features
from damhwa.slu.linear import Classifiers
from damhwa.slu.parser import Opinion, SemanticParser
from damhwa.slu.parts import split
from damhwa.slu.roles import with_roles
from damhwa.slu.utterance import Utterance
from damhwa.slu.values import RESOLVERS, has_value

if TYPE_CHECKING:
    from damhwa.slu.encoder.running import TextEncoder

SVM, FROZEN, TUNED = "svm", "frozen", "tuned"
_ENCODER_SHARE = {FROZEN: 0.35, TUNED: 0.7}
_ENCODER_SHARE_OF_TAGS = 0.7
_ASKED_FOR = 2.0  # a name is not favoured so: a gathering may answer "with whom?"
_LEAST_CHANCE = 1e-4
_WITH_LEFTOVERS = 0.5  # the most confidence that a form can have if it leaves something of the text out


class Understanding(NamedTuple):
    form: SemanticForm
    signs: dict[str, float]
    """What bears on whether it is right."""
    tag_chance: float
    """Of its acts and concepts alone."""
    ceiling: float


class _Request(NamedTuple):
    part: Part
    tag_chance: float
    letter_chance: float
    text_score: float
    leftovers: Leftovers
    is_disputed: bool


def reader_name(encoder: "TextEncoder | None") -> str:
    if encoder is None:
        return SVM
    return TUNED if encoder.heads.labels else FROZEN


@dataclass(frozen=True)
class Understander:
    parser: SemanticParser
    kinds: Mapping[str, str]
    roles: Classifiers | None = None
    splitter: Classifiers | None = None
    frame_words: frozenset[str] | None = None
    form_chances: Mapping[str, dict[str, float]] = field(default_factory=dict)
    """The confidence's weights, by the reader's name. A model of format 1 has none."""

    @cached_property
    def _edges(self) -> Edges:
        return Edges(self.kinds, self.parser.entities.dictionary)

    def _spans(
        self, chances: np.ndarray, utterance: Utterance, theirs: Mapping[str, np.ndarray], asked: str
    ) -> tuple[list[Span], float]:
        """From the CRF's chances and the encoder's logs for each label; and the least sure letter's chance."""
        labels, logs = self.parser.entities.labels, np.log(chances + _LEAST_CHANCE)
        if theirs:
            others = np.column_stack([theirs.get(label, logs[:, at]) for at, label in enumerate(labels)])
            # Where the two name different types, their product would favour no entity at all.
            is_asked_for = np.array([label[1:] == asked and self.kinds.get(asked) in RESOLVERS for label in labels])
            logs = log_softmax(logs + _ENCODER_SHARE_OF_TAGS * (others - logs) + _ASKED_FOR * is_asked_for)
        tags = likeliest_tags(logs, labels, utterance)
        least_sure = math.exp(logs[range(len(tags)), tags].min())
        return spans_of([labels[tag] for tag in tags], utterance.letters), least_sure

    def _request(
        self, text: str, context: Context, personal: Dictionary | None, encoder: "TextEncoder | None"
    ) -> _Request:
        utterance, opinion, theirs = Utterance(text), None, {}
        if encoder and (encoded := encoder.encode(text)):
            heads = encoder.heads
            opinion = Opinion(partial(heads.log_chances, encoded.states), _ENCODER_SHARE[reader_name(encoder)])
            if heads.labels:
                logs = heads.letter_log_chances(encoded.states, encoded.tokens, question_features(context))
                theirs = dict(zip(heads.labels, logs.T, strict=True))
        chances = self.parser.entities.chances(utterance, context.asked_field, personal)
        spans, letter_chance = self._spans(chances, utterance, theirs, context.asked_field)
        parse = self.parser.classify(utterance, spans, context, opinion)
        act, concept = parse.form.speech_act, parse.form.concept
        entities = () if concept == NO_CONCEPT else self._edges.mended(parse.form.entities, text)
        if self.roles and entities:
            entities = with_roles(self.roles, entities, utterance, act, concept)
        part = Part(act, concept, entities, text)
        is_disputed = bool(opinion) and self.parser.parse(text, context, personal=personal).form.key != parse.form.key
        return _Request(
            part,
            parse.confidence,
            1 if concept == NO_CONCEPT else min(1, letter_chance),
            parse.text_score,
            leftovers(text, part, self.kinds, self.frame_words),
            is_disputed,
        )

    def _signs(self, requests: Sequence[_Request], left: Leftovers) -> dict[str, float]:
        entities = [entity for request in requests for entity in request.part.entities]
        valued = [each for each in entities if self.kinds.get(each.type) in RESOLVERS and each.role != "before"]
        names = [each for each in entities if self.kinds.get(each.type) not in RESOLVERS]
        return {
            "tags": logit(math.prod(request.tag_chance for request in requests)),
            "letters": logit(min(request.letter_chance for request in requests)),
            "words alone": min(request.text_score for request in requests),
            "disputed": any(request.is_disputed for request in requests),
            "other subject": requests[0].part.concept == NO_CONCEPT,
            "length": math.log(1 + sum(len(letters(request.part.text or "")) for request in requests)),
            "invalid values": sum(not has_value(self.kinds[entity.type], entity.text) for entity in valued),
            "unknown names": sum(not self.parser.knows(Utterance(entity.text).letters) for entity in names),
            **{f"left {name}": min(count, 2) for name, count in left._asdict().items()},
        }

    def understand(
        self, text: str, context: Context, personal: Dictionary | None = None, encoder: "TextEncoder | None" = None
    ) -> Understanding:
        """`text` must have letters, or be a word in chat's shorthand."""
        words = spelled_out(text)
        bounds, split_chance = split(self.splitter, words, self.parser)
        requests = [self._request(words[start:end], context, personal, encoder) for start, end in bounds]
        if len(requests) > 1 and any(request.part.concept == NO_CONCEPT for request in requests):
            bounds, requests = [(0, len(words))], [self._request(words, context, personal, encoder)]
        parts = []
        for request, (start, _) in zip(requests, bounds, strict=True):
            entities = request.part.entities if words == text else ()  # shorthand has no place for one
            parts.append(replace(request.part, entities=tuple(entity.moved_by(start) for entity in entities)))
        left = Leftovers(*np.sum([request.leftovers for request in requests], axis=0).tolist())
        return Understanding(
            SemanticForm.of_parts(parts),
            self._signs(requests, left) | {"split": logit(split_chance)},
            math.prod(request.tag_chance for request in requests),
            _WITH_LEFTOVERS if any(left) else 1,
        )

    def confidence(self, understanding: Understanding, encoder: "TextEncoder | None") -> float:
        weights = self.form_chances.get(reader_name(encoder))
        return min(understanding.ceiling, chance(weights, understanding.signs) if weights else understanding.tag_chance)
