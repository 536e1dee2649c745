"""Interpolated Kneser-Ney n-grams, held in back-off form as sorted arrays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from damhwa.runtime.errors import InputError

BITS = 16
"""An n-gram's key is its token ids side by side, the latest lowest."""
LAST = (1 << BITS) - 1
BEGIN, END, UNKNOWN = 1, 2, 3
_DISCOUNT = 0.9
_SPECIAL = ["<none>", "<s>", "</s>", "<unk>"]

Keys = NDArray[np.uint64]


def find(keys: NDArray[np.integer], wanted: NDArray[np.integer]) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """Where each wanted key is in the sorted `keys`, and whether it is there."""
    if not len(keys):
        return np.zeros(len(wanted), np.intp), np.zeros(len(wanted), bool)
    at = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
    return at, keys[at] == wanted


def suffix(keys: Keys, length: int) -> Keys:
    return keys & np.uint64((1 << BITS * length) - 1)


def _windows(sentences: Sequence[Sequence[int]], order: int) -> tuple[Keys, NDArray[np.intp]]:
    """The n-gram that ends at each token and at each sentence's end, and its sentence. Zeros pad the start."""
    lead = [0] * (order - 2) + [BEGIN]
    ids = np.array([token for sentence in sentences for token in (*lead, *sentence, END)], np.uint64)
    keys = ids.copy()
    for back in range(1, order):
        keys[back:] |= ids[:-back] << np.uint64(BITS * back)
    return keys[ids > BEGIN], np.repeat(np.arange(len(sentences)), [len(sentence) + 1 for sentence in sentences])


@dataclass(frozen=True)
class NGrams:
    """Index k of each list holds the (k+1)-grams. Probabilities and back-off weights are natural logs."""

    tokens: list[str]
    keys: list[Keys]
    probabilities: list[NDArray[np.float32]]
    backoffs: list[NDArray[np.float32]]

    @classmethod
    def fit(
        cls,
        sentences: Sequence[Sequence[str]],
        order: int,
        sources: Sequence[int] | None = None,
        weights: Sequence[float] | None = None,
        damping: float = 0.5,
    ) -> "NGrams":
        """Sentences from one source, such as one template, say little that is new: their counts are damped."""
        tokens = _SPECIAL + sorted({token for sentence in sentences for token in sentence})
        if len(tokens) > LAST:
            raise InputError(f"the text has more than {LAST} different words")
        ids = {token: index for index, token in enumerate(tokens)}
        windows, sentence_of = _windows([[ids[token] for token in sentence] for sentence in sentences], order)
        longest, gram_of = np.unique(windows, return_inverse=True)
        source_of = np.unique(np.arange(len(sentences)) if sources is None else sources, return_inverse=True)[1]
        pairs, pair_of, repeats = np.unique(
            gram_of * len(sentences) + source_of[sentence_of], return_inverse=True, return_counts=True
        )
        weight = np.bincount(pair_of, None if weights is None else np.asarray(weights)[sentence_of]) / repeats
        counts = np.bincount(pairs // len(sentences), weight * repeats**damping)

        levels: list[tuple[Keys, np.ndarray]] = []
        for length in range(order, 0, -1):
            is_full = longest >> np.uint64(BITS * (length - 1)) > 0
            levels.insert(0, (longest[is_full], counts[is_full]))
            # A shorter n-gram counts the contexts that it continues; one at a sentence's start keeps its count.
            longest, shorter_of = np.unique(suffix(longest, length - 1), return_inverse=True)
            counts = np.bincount(shorter_of, np.where(is_full, counts.clip(max=1) * counts.clip(min=1) ** 0.25, counts))

        unigrams = np.full(len(tokens), 0.01)
        unigrams[levels[0][0]] += levels[0][1]
        keys, probabilities, backoffs = [np.arange(len(tokens), dtype=np.uint64)], [unigrams / unigrams.sum()], []
        for length, (grams, counts) in enumerate(levels[1:], 1):
            history = find(keys[-1], grams >> np.uint64(BITS))[0]
            taken = _DISCOUNT * counts.clip(max=1) * counts.clip(1, 3) ** 0.5
            totals = np.bincount(history, counts, len(keys[-1]))
            backoff = np.divide(
                np.bincount(history, taken, len(totals)), totals, np.ones(len(totals)), where=totals > 0
            )
            lower = probabilities[-1][find(keys[-1], suffix(grams, length))[0]]
            probabilities.append((counts - taken) / totals[history] + backoff[history] * lower)
            keys.append(grams)
            backoffs.append(backoff)
        logs = [[np.log(level).astype(np.float32) for level in part] for part in (probabilities, backoffs)]
        return cls(tokens, keys, *logs)

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {token: index for index, token in enumerate(self.tokens)}

    def token_scores(self, sentences: Sequence[Sequence[str]]) -> tuple[np.ndarray, NDArray[np.intp]]:
        """The log probability of each token and sentence end, and the sentence that it belongs to."""
        numbered = [[self._ids.get(token, UNKNOWN) for token in sentence] for sentence in sentences]
        windows, sentence_of = _windows(numbered, len(self.keys))
        scores = self.probabilities[0][suffix(windows, 1)]
        for level in range(1, len(self.keys)):
            if len(self.keys[level]):
                grams = suffix(windows, level + 1)
                is_full = grams >> np.uint64(BITS * level) > 0
                at, known = find(self.keys[level], grams)
                history, has_history = find(self.keys[level - 1], grams >> np.uint64(BITS))
                backed_off = scores + self.backoffs[level - 1][history] * (has_history & is_full)
                scores = np.where(known, self.probabilities[level][at], backed_off)
        return scores, sentence_of

    def arrays(self, name: str) -> dict[str, np.ndarray]:
        # Differences of sorted keys, and half-precision logs, compress to a third of the size.
        keys = [np.diff(level, prepend=np.uint64(0)) for level in self.keys]
        logs = [level.astype(np.float16) for level in (*self.probabilities, *self.backoffs)]
        return {
            f"{name}.tokens": np.array("\n".join(self.tokens).encode()),
            f"{name}.sizes": np.array([len(level) for level in keys]),
            f"{name}.keys": np.concatenate(keys),
            f"{name}.logs": np.concatenate(logs),
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray], name: str) -> "NGrams":
        sizes = arrays[f"{name}.sizes"].tolist()
        keys = [np.cumsum(level) for level in np.split(arrays[f"{name}.keys"], np.cumsum(sizes)[:-1])]
        logs = np.split(arrays[f"{name}.logs"].astype(np.float32), np.cumsum(sizes + sizes[:-1])[:-1])
        return cls(arrays[f"{name}.tokens"].item().decode().split("\n"), keys, logs[: len(sizes)], logs[len(sizes) :])
