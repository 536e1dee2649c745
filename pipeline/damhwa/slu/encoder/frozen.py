"""Classifiers on the published encoder as it is. This needs no PyTorch."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from damhwa.slu.encoder.heads import Heads
from damhwa.slu.encoder.running import Transformer
from damhwa.slu.samples import Sample, labels_of

_SAMPLES_A_PHRASING, _MOST_SAMPLES = 2, 16_000
_INVERSE_PENALTY = 0.3


def _weights(rows: np.ndarray, labels: Sequence[str]) -> np.ndarray:
    from sklearn.linear_model import LogisticRegression

    if len(set(labels)) == 1:
        return np.zeros((rows.shape[1] + 1, 1))
    fitted = LogisticRegression(C=_INVERSE_PENALTY, tol=3e-3, max_iter=300).fit(rows, labels)
    columns = np.c_[fitted.coef_, fitted.intercept_].T
    return np.c_[-columns, columns] / 2 if len(fitted.classes_) == 2 else columns


def fit_frozen(samples: Sequence[Sample]) -> Heads:
    seen, transformer, kept, means = Counter[int](), Transformer({}), list[Sample](), []
    for sample in samples:
        seen[sample.turn.source] += 1
        is_wanted = seen[sample.turn.source] <= _SAMPLES_A_PHRASING and len(kept) < _MOST_SAMPLES
        if is_wanted and (encoded := transformer.encode(sample.utterance.text)):
            kept.append(sample)
            means.append(encoded.states.mean(axis=0))
    questions = sorted({name for sample in kept for name in sample.question})
    rows = np.c_[means, [[name in sample.question for name in questions] for sample in kept]].astype(np.float32)
    labels = labels_of(kept)
    weights = np.hstack([_weights(rows, column) for column in labels.values()])
    return Heads({name: sorted(set(column)) for name, column in labels.items()}, questions, weights)
