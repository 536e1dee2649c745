"""Models 1 to 4 of Kang, Kim and Seo (2014): equations 3 and 4."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from damhwa.asr import N_BEST
from damhwa.asr.registry import STOCK_VOSK
from damhwa.core.turns import Hypothesis
from damhwa.rerank.candidates import OTHER, family
from damhwa.rerank.registry import FIRST_CHOICE, MODEL1, MODEL2, MODEL3, MODEL4

TERMS = ("P(SA|p.SA)", "P(CS|p.CS)", "P(NE|p.SA,p.CS)")
Weights = tuple[float, float, float]
FIXED_WEIGHTS: dict[str, Weights] = {FIRST_CHOICE: (0, 0, 0), MODEL1: (1, 1, 0), MODEL2: (0, 0, 1), MODEL3: (1, 1, 1)}

_DEPTHS, _MARGINS = (2, 3, 5, N_BEST), (0.5, 1, 2, 4, 8)


def recognizer_of(heard: Sequence[Hypothesis]) -> str:
    """Whose scale a list's scores are on. Stock Vosk's is known here, though no learned ranker has weights for it."""
    if all(each.engine == STOCK_VOSK and each.score is not None for each in heard):
        return STOCK_VOSK
    families = set(map(family, heard))
    return families.pop() if len(families) == 1 else OTHER


def margins_behind(heard: Sequence[Hypothesis]) -> np.ndarray:
    """How far each is behind the first. Another recognizer's order counts too, as its scores may say little."""
    are_comparable = all(each.score is not None and each.engine == heard[0].engine for each in heard)
    scores = np.array([each.score if are_comparable else 0 for each in heard], float)
    least = np.log1p(np.arange(len(heard))) if recognizer_of(heard) == OTHER else 0
    return np.asarray(np.maximum(scores[0] - scores, least))


@dataclass(frozen=True)
class Window:
    """The part of a list that the models choose from. They ignore the sound, so it must be what that leaves open."""

    depth: int
    margin: float

    def holds(self, margins: np.ndarray) -> np.ndarray:
        return np.asarray((np.arange(len(margins)) < self.depth) & (margins <= self.margin))


WHOLE_LIST = Window(N_BEST, math.inf)
_NARROWEST_FIRST = (Window(1, 0), *(Window(depth, margin) for margin, depth in product(_MARGINS, _DEPTHS)))


@dataclass(frozen=True)
class TermedList:
    """One recognizer's hypotheses for a turn, as the models see them."""

    terms: np.ndarray
    margins: np.ndarray
    is_answer: bool


@dataclass(frozen=True)
class JudgedList(TermedList):
    form_is_right: np.ndarray


def fit_weights(lists: Iterable[tuple[np.ndarray, np.ndarray]]) -> Weights:
    """Model 4: a linear SVM that tells correct hypotheses from incorrect ones by their three log terms.

    Each list is its hypotheses' terms, and which are correct. Terms count from their list's mean, or the SVM would
    learn which turns are easy, and not which hypothesis is right.
    """
    from sklearn.svm import LinearSVC

    mixed = [(terms - terms.mean(axis=0), is_correct) for terms, is_correct in lists if 0 < is_correct.mean() < 1]
    if not mixed:
        return FIXED_WEIGHTS[MODEL3]
    svm = LinearSVC(class_weight="balanced", dual=False).fit(*map(np.concatenate, zip(*mixed, strict=True)))
    first, second, third = svm.coef_[0].round(5).tolist()
    return first, second, third


@dataclass(frozen=True)
class PaperRanker:
    """Models 1 to 4, for one recognizer's lists."""

    weights: Weights
    """Model 4's."""
    after_a_question: Window = WHOLE_LIST
    otherwise: Window = WHOLE_LIST

    @classmethod
    def from_plain(cls, plain: Mapping[str, Any]) -> "PaperRanker":
        first, second, third = plain["weights"]
        return cls((first, second, third), Window(**plain["after_a_question"]), Window(**plain["otherwise"]))

    @classmethod
    def fit(cls, lists: Sequence[JudgedList]) -> "PaperRanker":
        return cls.with_best_windows(fit_weights((each.terms, each.form_is_right) for each in lists), lists)

    @classmethod
    def with_best_windows(cls, weights: Weights, lists: Sequence[JudgedList]) -> "PaperRanker":
        def surest(own: Sequence[JudgedList]) -> Window:
            return max(_NARROWEST_FIRST, key=lambda window: cls(weights, window, window)._sure_gain(own))

        answers, others = ([each for each in lists if each.is_answer == wanted] for wanted in (True, False))
        return cls(weights, surest(answers), surest(others))

    def _sure_gain(self, lists: Sequence[JudgedList]) -> float:
        """The forms that Model 4 fixes, less those that it breaks, less one standard error."""
        changes = [int(each.form_is_right[self.choice(MODEL4, each)]) - int(each.form_is_right[0]) for each in lists]
        return sum(changes) - math.sqrt(np.count_nonzero(changes))

    def is_open(self, heard: TermedList) -> np.ndarray:
        return (self.after_a_question if heard.is_answer else self.otherwise).holds(heard.margins)

    def weighted(self, model: str, terms: np.ndarray) -> np.ndarray:
        return np.asarray(terms * (self.weights if model == MODEL4 else FIXED_WEIGHTS[model]))

    def choice(self, model: str, heard: TermedList) -> int:
        """Ties go to the recognizer's order."""
        scores = self.weighted(model, heard.terms).sum(axis=1).round(9)
        return int(np.where(self.is_open(heard), scores, -np.inf).argmax())


def ranker_for(heard: Sequence[Hypothesis], rankers: Mapping[str, PaperRanker]) -> PaperRanker:
    return rankers.get(recognizer_of(heard), rankers[OTHER])
