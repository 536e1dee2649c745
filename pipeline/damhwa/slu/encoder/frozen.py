"""Classifiers on an encoder that stays as it is. This needs no PyTorch."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from damhwa.slu.encoder.heads import Heads
from damhwa.slu.encoder.running import Transformer
from damhwa.slu.samples import Sample, labels_of

_SAMPLES_A_PHRASING, _MOST_SAMPLES = 3, 16_000
_INVERSE_PENALTY = 0.02
_QUESTION_SCALE = 8  # so that these few features weigh against the state's hundreds


def _weights(rows: np.ndarray, labels: Sequence[str], importance: np.ndarray) -> np.ndarray:
    from sklearn.linear_model import LogisticRegression

    if len(set(labels)) == 1:
        return np.zeros((rows.shape[1] + 1, 1))
    fitted = LogisticRegression(C=_INVERSE_PENALTY, tol=1e-3, max_iter=300).fit(rows, labels, importance)
    columns = np.c_[fitted.coef_, fitted.intercept_].T
    return np.c_[-columns, columns] / 2 if len(fitted.classes_) == 2 else columns


def fit_frozen(samples: Sequence[Sample], changes: Mapping[str, np.ndarray]) -> Heads:
    seen, transformer, kept, means = Counter[int](), Transformer(changes), list[Sample](), []
    for sample in samples:
        is_wanted = seen[sample.turn.source] < _SAMPLES_A_PHRASING and len(kept) < _MOST_SAMPLES
        if is_wanted and (encoded := transformer.encode(sample.utterance.text)):
            seen[sample.turn.source] += 1
            kept.append(sample)
            means.append(encoded.states.mean(axis=0))
    questions = sorted({name for sample in kept for name in sample.question})
    rows = np.c_[means, [[name in sample.question for name in questions] for sample in kept]]
    centre = rows.mean(axis=0)
    scale = np.r_[
        np.full(len(means[0]), 1 / np.std(means - centre[: len(means[0])])), [_QUESTION_SCALE] * len(questions)
    ]
    importance = np.array([sample.weight / seen[sample.turn.source] for sample in kept])
    labels, scaled = labels_of(kept), ((rows - centre) * scale).astype(np.float32)
    fitted = np.hstack([_weights(scaled, column, importance / importance.mean()) for column in labels.values()])
    weights = fitted[:-1] * scale[:, None]
    classes = {name: sorted(set(column)) for name, column in labels.items()}
    return Heads(classes, questions, np.vstack([weights, fitted[-1] - centre @ weights]), changes=changes)
