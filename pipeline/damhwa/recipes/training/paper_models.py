"""Models 1 to 4 are trained on each recognizer's own lists, in the turns' true contexts."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial

import numpy as np

from damhwa.asr.registry import ENGINES
from damhwa.core.context import Context
from damhwa.core.turns import Hypothesis, SemanticForm, Turn
from damhwa.rerank.candidates import OTHER, first_list, is_foreign, lists_by_family
from damhwa.rerank.features import FeatureExtractor
from damhwa.rerank.paper import JudgedList, PaperRanker, margins_behind, recognizer_of
from damhwa.slu.names import Names
from damhwa.slu.paper import PaperParser
from damhwa.slu.samples import Example

FormOf = Callable[[str, Context], SemanticForm]
TermsOf = Callable[[SemanticForm, Context], tuple[float, float, float]]
Judged = list[tuple[str, JudgedList]]
"""Each list with its recognizer."""

_FEWEST_LISTS = 200


def own_lists(turn: Turn) -> Iterator[list[Hypothesis]]:
    by_engine = defaultdict(list)
    for hypothesis in turn.hypotheses or ():
        if not is_foreign(hypothesis):
            by_engine[hypothesis.engine if hypothesis.engine in ENGINES else OTHER].append(hypothesis)
    return filter(None, (first_list(lists_by_family(own)) for own in by_engine.values()))


def _as_another_recognizer_s(lists: Sequence[list[Hypothesis]], dice: random.Random) -> list[Hypothesis]:
    has_scores = dice.random() < 0.5
    return [Hypothesis(each.text, each.score if has_scores else None) for each in dice.choice(lists)]


def judged_lists(examples: Iterable[Example], form_of: FormOf, terms_of: TermsOf) -> Judged:
    found, dice = [], random.Random(0)
    for turn, context in examples:
        wanted = turn.form and turn.form.key
        lists = list(own_lists(turn))
        if lists and OTHER not in map(recognizer_of, lists):
            lists.append(_as_another_recognizer_s(lists, dice))
        for heard in lists:
            forms = [form_of(each.text, context) for each in heard]
            judged = JudgedList(
                np.array([terms_of(form, context) for form in forms]),
                margins_behind(heard),
                context.is_asked,
                np.array([form.key == wanted for form in forms]),
            )
            found.append((recognizer_of(heard), judged))
    return found


def judged_by_damhwa(examples: Iterable[Example], extractor: FeatureExtractor) -> Judged:
    def form_of(text: str, context: Context) -> SemanticForm:
        return extractor.parser.parse(text, context).form

    return judged_lists(examples, form_of, partial(extractor.paper_terms, names=Names()))


def judged_by_the_paper(examples: Iterable[Example], parser: PaperParser) -> Judged:
    pairs = ((turn, context.last_system_turn()) for turn, context in examples)
    return judged_lists(pairs, parser.form, parser.priors.paper_terms)


def fit_rankers(
    judged: Sequence[tuple[str, JudgedList]], built_in: Mapping[str, PaperRanker]
) -> dict[str, PaperRanker]:
    """A recognizer with too few lists keeps the built-in window and weights."""
    by_recognizer = defaultdict(list)
    for name, own in judged:
        by_recognizer[name].append(own)
    learned = {name: PaperRanker.fit(own) for name, own in sorted(by_recognizer.items()) if len(own) >= _FEWEST_LISTS}
    return {**built_in, **learned}
