"""The paper's own conditions: a general recognizer, its plain SLU, and only the system's last turn as context."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from damhwa.asr import Biasing
from damhwa.asr.registry import GENERAL_ENGINES
from damhwa.core.context import Context
from damhwa.core.turns import Hypothesis, Turn
from damhwa.inference.clips import Clip
from damhwa.inference.engines import Engines
from damhwa.inference.model import Model
from damhwa.recipes.evaluation.errors import Attempt, fewest
from damhwa.rerank.candidates import first_list, lists_by_family
from damhwa.rerank.paper import TermedList, margins_behind, ranker_for
from damhwa.rerank.registry import FIRST_CHOICE, PAPER_MODELS

ORACLE, GIVEN = "oracle", "given"


@dataclass(frozen=True)
class PaperConditions:
    model: Model
    engines: Engines

    def _by_model(self, row: Turn, hypotheses: Sequence[Hypothesis], context: Context) -> dict[str, Attempt]:
        models = (FIRST_CHOICE, *PAPER_MODELS)
        parser, heard = self.model.paper_parser, hypotheses and first_list(lists_by_family(hypotheses))
        if not heard:
            return dict.fromkeys((*models, ORACLE), Attempt.of(row, Turn()))
        forms = [parser.form(each.text, context) for each in heard]
        attempts = [
            Attempt.of(row, Turn(text=each.text).meaning(form)) for each, form in zip(heard, forms, strict=True)
        ]
        ranker = ranker_for(heard, self.model.settings.paper_conditions)
        terms = np.array([parser.priors.paper_terms(form, context) for form in forms])
        termed = TermedList(terms, margins_behind(heard), context.is_asked)
        chosen = {name: attempts[ranker.choice(name, termed)] for name in models}
        return chosen | {ORACLE: Attempt(fewest([attempt.errors for attempt in attempts]))}

    def attempts(self, row: Turn, clip: Clip | None, context: Context) -> dict[str, dict[str, Attempt]]:
        """By recognizer and model. Whisper's own texts are heard with no prompt, and only those count."""
        last_turn = context.last_system_turn()
        if clip is None:
            return {GIVEN: self._by_model(row, row.hypotheses or (), last_turn)}
        return {
            engine: self._by_model(row, self.engines.recognize(engine, clip, Biasing()), last_turn)
            for engine in filter(self.engines.has, GENERAL_ENGINES)
        }
