"""Models 1 to 4 of Kang, Kim and Seo (2014): equations 3 and 4."""

from collections.abc import Sequence

import numpy as np

from damhwa.rerank.registry import FIRST_CHOICE, MODEL1, MODEL2, MODEL3

TERMS = ("P(SA|p.SA)", "P(CS|p.CS)", "P(NE|p.SA,p.CS)")
Weights = tuple[float, float, float]
FIXED_WEIGHTS: dict[str, Weights] = {FIRST_CHOICE: (0, 0, 0), MODEL1: (1, 1, 0), MODEL2: (0, 0, 1), MODEL3: (1, 1, 1)}


def fit_weights(lists: Sequence[tuple[np.ndarray, np.ndarray]]) -> Weights:
    """Model 4: a linear SVM that tells correct hypotheses from incorrect ones by their three log terms.

    Each list is its hypotheses' terms, and which of them have the reference's semantic form.
    """
    from sklearn.svm import LinearSVC

    terms, is_correct = map(np.concatenate, zip(*lists, strict=True))
    if is_correct.all() or not is_correct.any():
        return FIXED_WEIGHTS[MODEL3]
    first, second, third = (
        LinearSVC(class_weight="balanced", dual=False).fit(terms, is_correct).coef_[0].round(5).tolist()
    )
    return first, second, third
