"""A model's understanding of a user's words, with its encoder where that is wanted and can be had."""

from dataclasses import dataclass
from typing import NamedTuple

from damhwa.core.context import Context
from damhwa.core.turns import SemanticForm
from damhwa.inference.engines import Engines
from damhwa.inference.model import Model
from damhwa.rerank.ranking import Ranking
from damhwa.slu.names import Names


class Meaning(NamedTuple):
    form: SemanticForm
    confidence: float


@dataclass(frozen=True)
class Reader:
    model: Model
    engines: Engines
    names: Names
    uses_encoder: bool

    def read(self, text: str, context: Context, ranking: Ranking | None = None) -> Meaning:
        """`ranking` chose the text, if it was heard."""
        understander, encoder = self.model.understander, self.engines.encoder() if self.uses_encoder else None
        found = understander.understand(text, context, self.names.dictionary if self.names else None, encoder)
        confidence = understander.confidence(found, encoder)
        if ranking is None:
            return Meaning(found.form, confidence)
        if ranking.hearing_confidence is None:  # a model of format 1 has one chance for both
            return Meaning(found.form, min(ranking.confidence, ranking.ceiling, found.ceiling))
        return Meaning(found.form, min(confidence * ranking.hearing_confidence, ranking.ceiling))
