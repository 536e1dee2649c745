"""Linear SVMs over named features, with probabilities."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from damhwa.runtime.numerics import log_softmax

_LEAST_COUNT, _PHRASINGS_FOR_ONE_MORE = 3, 8000
_CALIBRATION_SHARE = 5
_SLACK_COST = 0.3


def _margins(matrix: Any, labels: np.ndarray, weights: np.ndarray, class_count: int, tolerance: float) -> np.ndarray:
    """Weights by feature and class, the intercepts last. A class without examples loses to every other."""
    from sklearn.svm import LinearSVC

    table = np.zeros((matrix.shape[1] + 1, class_count), np.float32)
    table[-1] = -2
    if len(present := np.unique(labels)) == 1:
        table[-1, present] = 1
    else:
        svm = LinearSVC(C=_SLACK_COST, dual=True, tol=tolerance, max_iter=2000, random_state=0).fit(
            matrix, labels, weights
        )
        columns = np.c_[svm.coef_, svm.intercept_].T
        table[:, present] = np.c_[-columns, columns] if len(present) == 2 else columns
    return table


def _temperature(margins: np.ndarray, labels: np.ndarray) -> float:
    scales = np.arange(1, 8, 0.25)
    return float(max(scales, key=lambda scale: log_softmax(scale * margins)[np.arange(len(labels)), labels].sum()))


def _common_features(examples: Sequence[Sequence[str]], sources: Sequence[int]) -> list[str]:
    """Among many phrasings, what only one or two have is mostly noise, and would make the model far larger."""
    by_source: dict[int, set[str]] = defaultdict(set)
    for source, example in zip(sources, examples, strict=True):
        by_source[source].update(example)
    phrasings = Counter(feature for own in by_source.values() for feature in own)
    counts = Counter(feature for example in examples for feature in example)
    fewest = 1 + len(by_source) // _PHRASINGS_FOR_ONE_MORE
    return sorted(name for name, count in counts.items() if count >= _LEAST_COUNT and phrasings[name] >= fewest)


@dataclass(frozen=True)
class Classifiers:
    """Several classifiers that read the same features."""

    features: list[str]
    classes: dict[str, list[str]]
    weights: np.ndarray

    @classmethod
    def fit(
        cls,
        examples: Sequence[Sequence[str]],
        labels: Mapping[str, Sequence[str]],
        sources: Sequence[int],
        importance: Sequence[float] | float = 1,
    ) -> "Classifiers":
        """Margins become probabilities by a softmax, scaled on sources (templates) that a trial SVM did not see."""
        from scipy.sparse import csr_matrix

        features = _common_features(examples, sources)
        index = {feature: at for at, feature in enumerate(features)}
        rows = [[index[feature] for feature in example if feature in index] for example in examples]
        lengths = np.array([len(row) for row in rows])
        columns = np.array([column for row in rows for column in row], np.int32)
        matrix = csr_matrix(
            (np.repeat(_scale(lengths), lengths), columns, np.r_[0, np.cumsum(lengths)].astype(np.int32)),
            (len(rows), len(features)),
        )
        _, source_of, repeats = np.unique(sources, return_inverse=True, return_counts=True)
        weights = repeats[source_of] ** -0.5 * np.asarray(importance)
        weights /= weights.mean()
        is_trial = np.asarray(sources) % _CALIBRATION_SHARE == 0

        classes, tables = {}, []
        for name, column in labels.items():
            names, numbered = np.unique(column, return_inverse=True)
            classes[name], scale = names.tolist(), 3.0
            if is_trial.any() and not is_trial.all():
                trial = _margins(matrix[~is_trial], numbered[~is_trial], weights[~is_trial], len(names), 0.3)
                scale = _temperature(matrix[is_trial] @ trial[:-1] + trial[-1], numbered[is_trial])
            tables.append(scale * _margins(matrix, numbered, weights, len(names), 0.05))
        # Rounded as they will be stored, so that a saved model gives the same results.
        return cls(features, classes, (np.round(np.hstack(tables) * 64) / 64).astype(np.float32))

    @cached_property
    def _index(self) -> dict[str, int]:
        return {feature: at for at, feature in enumerate(self.features)}

    def has(self, feature: str) -> bool:
        return feature in self._index

    def log_probabilities(self, example: Sequence[str]) -> dict[str, np.ndarray]:
        rows = [at for at in map(self._index.get, example) if at is not None]
        margins = _scale(len(rows)) * self.weights[rows].sum(axis=0) + self.weights[-1]
        # Margins are small, so nothing overflows.
        sizes = [len(classes) for classes in self.classes.values()]
        starts = [0, *accumulate(sizes)]
        logs = margins - np.log(np.add.reduceat(np.exp(margins, dtype=float), starts[:-1])).repeat(sizes)
        return {name: logs[start:end] for name, (start, end) in zip(self.classes, pairwise(starts), strict=True)}

    def likeliest(self, example: Sequence[str], name: str) -> str:
        return self.classes[name][self.log_probabilities(example)[name].argmax()]

    def arrays(self) -> dict[str, np.ndarray]:
        classes = {f"classes.{name}": np.array(names) for name, names in self.classes.items()}
        return {
            "features": np.array("\n".join(self.features).encode()),
            "weights": (self.weights.T * 64).astype(np.int16),
            **classes,
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "Classifiers":
        classes = {key.removeprefix("classes."): arrays[key].tolist() for key in arrays if key.startswith("classes.")}
        weights = np.ascontiguousarray(arrays["weights"].T, np.float32) / 64
        return cls(arrays["features"].item().decode().split("\n"), classes, weights)


def _scale(feature_count: Any) -> Any:
    """Long turns have many features; this keeps their margins near those of short ones."""
    return np.maximum(feature_count, 1) ** -0.25
