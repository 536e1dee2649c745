"""What tends to follow what: the tag probabilities of the paper's equations 1 to 4."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from damhwa.core.context import Context
from damhwa.core.turns import NO_CONCEPT, SemanticForm, task_of

_START = "start"
_STRENGTH = 8  # how many observations the more general estimate is worth
NO_ENTITY = 0.01
"""The entity term without any, and its least: losing an entity is never rewarded."""
_SAME, _TASK = "=same", "=task"


def paper_conditions(context: Context) -> dict[str, list[str]]:
    """For each of the three terms of equation 3, what it is conditioned on, the most general first."""
    act, concept = (context.previous.speech_act, context.previous.concept) if context.previous else (_START, _START)
    return {"act": ["", act], "concept": ["", concept], "types": ["", act, f"{act} {concept}"]}


def answered_turn(context: Context, speaker: str) -> SemanticForm | None:
    """The turn that the next one follows on. After "say that again" it is still the one before that."""
    return context.open_question if speaker == "user" else context.previous


def _relative(concept: str, before: SemanticForm) -> str:
    """Most turns keep the concept before them, whichever it is. Counted so, that carries over to rare concepts."""
    if before.concept == NO_CONCEPT:
        return concept
    if concept == before.concept:
        return _SAME
    task = task_of(before.concept)
    return concept.replace(task, _TASK, 1) if task_of(concept) == task else concept


def _paper_outcomes(form: SemanticForm) -> dict[str, str]:
    return {"act": form.speech_act, "concept": form.concept, "types": "+".join(sorted(form.entity_types))}


def _by_single_type(by_set: dict[str, int]) -> dict[str, int]:
    counts = Counter[str]()
    for types, count in by_set.items():
        counts.update(dict.fromkeys(filter(None, types.split("+")), count))
    return counts


def _pair_conditions(speaker: str, before: tuple[str, ...] | None) -> list[str]:
    """The most general first. `before` is an act and a concept, or empty at the start, or None for anywhere."""
    if before is None:
        return [speaker]
    if not before:
        return [speaker, f"{speaker} {_START}"]
    act, concept = before
    return [speaker, f"{speaker} {act}", f"{speaker} {act} {concept}"]


@dataclass(frozen=True)
class Priors:
    counts: dict[str, dict[str, dict[str, int]]]
    """By table, condition and outcome."""

    @classmethod
    def fit(cls, examples: Iterable[tuple[Context, str, SemanticForm]]) -> "Priors":
        counts: dict[str, dict[str, dict[str, int]]] = defaultdict(lambda: defaultdict(Counter))
        for context, speaker, form in examples:
            before, pair = answered_turn(context, speaker), f"{form.speech_act} {form.concept}"
            if before:
                anywhere, after_act, after_pair = _pair_conditions(speaker, (before.speech_act, before.concept))
                relative_pair = f"{form.speech_act} {_relative(form.concept, before)}"
                seen = {anywhere: pair, after_pair: pair, after_act: relative_pair}
            else:
                seen = dict.fromkeys(_pair_conditions(speaker, ()), pair)
            for condition, outcome in seen.items():
                counts["pair"][condition][outcome] += 1
            if speaker == "user":
                outcomes = _paper_outcomes(form)
                for table, conditions in paper_conditions(context).items():
                    for condition in conditions:
                        counts[table][condition][outcomes[table]] += 1
        return cls({table: {key: dict(row) for key, row in rows.items()} for table, rows in counts.items()})

    @cached_property
    def _tables(self) -> dict[str, dict[str, dict[str, int]]]:
        return self.counts | {"type": {key: _by_single_type(row) for key, row in self.counts["types"].items()}}

    @cached_property
    def _totals(self) -> dict[tuple[str, str], int]:
        return {(table, key): sum(row.values()) for table, rows in self._tables.items() for key, row in rows.items()}

    def probability(self, table: str, conditions: Sequence[str], outcome: str) -> float:
        """Each condition's counts, smoothed with the estimate from the more general one before it."""
        estimate = 1e-3
        for condition in conditions:
            if row := self._tables[table].get(condition):
                estimate = (row.get(outcome, 0) + _STRENGTH * estimate) / (self._totals[table, condition] + _STRENGTH)
        return estimate

    def type_chance(self, kind: str, context: Context) -> float:
        """That an entity in the next turn is of this type."""
        return self.probability("type", paper_conditions(context)["types"], kind)

    def tag_term(self, table: str, tag: str, context: Context) -> float:
        """log P(SA|p.SA) for the table `act`, and log P(CS|p.CS) for `concept`."""
        return math.log(self.probability(table, paper_conditions(context)[table], tag))

    def paper_terms(self, form: SemanticForm, context: Context) -> tuple[float, float, float]:
        """log P(SA|p.SA), log P(CS|p.CS) and log P(NE type|p.SA, p.CS), the last for the likeliest of its types."""
        entity = max((self.type_chance(kind, context) for kind in form.entity_types), default=0)
        act, concept = self.tag_term("act", form.speech_act, context), self.tag_term("concept", form.concept, context)
        return act, concept, math.log(max(entity, NO_ENTITY))

    def pairs(
        self, acts: Sequence[str], concepts: Sequence[str], speaker: str, before: tuple[str, ...] | None
    ) -> np.ndarray:
        """P(SA, CS) by act and concept: after the pair `before`, at the start (an empty tuple), or anywhere (None)."""
        last = before[1] if before else NO_CONCEPT
        estimate = np.full((len(acts), len(concepts)), 1 / len(acts) / len(concepts))
        for condition in _pair_conditions(speaker, before):
            seen = np.zeros_like(estimate)
            for pair, count in self.counts["pair"].get(condition, {}).items():
                act, concept = pair.split(" ", 1)
                concept = concept.replace(_SAME, last).replace(_TASK, task_of(last))
                if act in acts and concept in concepts:
                    seen[acts.index(act), concepts.index(concept)] += count
            estimate = (seen + _STRENGTH * estimate) / (seen.sum() + _STRENGTH)
        return estimate
