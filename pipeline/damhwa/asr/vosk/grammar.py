"""The language model as a graph of tokens."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from damhwa.asr.ngram import BEGIN, BITS, NGrams, find, suffix
from damhwa.asr.vosk.class_lm import ANY, ClassLM
from damhwa.asr.vosk.fst import Fst, links
from damhwa.asr.vosk.phones import JOINED
from damhwa.asr.vosk.tokens import sayable_words

# The acoustic model is weak, so the language model counts for more than Kaldi's usual 1.
_LANGUAGE_WEIGHT, _TOKEN_COST = 1.6, 0.5
_UNKNOWN_SHARE = 0.05  # of the tokens that no history predicts
_SPELLED_SHARE, _ANOTHER_SYLLABLE = 0.15, 0.6  # of the unknown words
_LISTED_SHARE = 0.5  # of a class, for the user's own names


class Grammar:
    def __init__(self, class_lm: ClassLM, state: str, names: Mapping[str, Sequence[str]]) -> None:
        self._labels = {"<eps>": 0}
        self._links: list[np.ndarray] = []
        self._state_count = 0

        # Whatever follows a class depends on the class alone, so the graph needs only one copy of each.
        model = class_lm.sentences[state]
        entries = {
            name: self._new_states(1) for name in (*class_lm.classes, ANY) if name in model.tokens or name == ANY
        }
        final = self._new_states(1)
        first = self._add_model(model, {"</s>": final} | entries)
        for name, entry in entries.items():
            after = first + (model.tokens.index(name) if name in model.tokens else 0)
            if name == ANY:
                self._add(first, entry, -math.log(_UNKNOWN_SHARE))
                self._add_unknown_words(class_lm, entry, after)
                continue
            self._add_model(class_lm.classes[name], {"</s>": after}, entry)
            listed = names.get(name.strip("<>"), ())
            for text in listed:
                self._add_path(entry, after, sayable_words(text), math.log((len(listed) + 20) / _LISTED_SHARE))
        self.tokens = list(self._labels)
        self.fst = Fst(first + BEGIN, np.arange(self._state_count) == final, np.concatenate(self._links))

    def _new_states(self, count: int) -> int:
        self._state_count += count
        return self._state_count - count

    def _labels_of(self, tokens: Sequence[str]) -> np.ndarray:
        return np.array(
            [0 if token[0] == "<" else self._labels.setdefault(token, len(self._labels)) for token in tokens]
        )

    def _add(self, origin: ArrayLike, to: ArrayLike, cost: ArrayLike, label: ArrayLike = 0) -> None:
        self._links.append(
            links(origin, to, _LANGUAGE_WEIGHT * np.asarray(cost) + _TOKEN_COST * (np.asarray(label) > 0), 0, label)
        )

    def _add_path(self, origin: int, to: int, tokens: list[str], cost: float) -> None:
        if tokens:
            first = self._new_states(len(tokens) - 1)
            states = [origin, *range(first, first + len(tokens) - 1), to]
            self._add(states[:-1], states[1:], [cost] + [0] * (len(tokens) - 1), self._labels_of(tokens))

    def _add_model(self, model: NGrams, jumps: Mapping[str, int], entry: int | None = None) -> int:
        """Add a state for each history, and return the first: no history. Token i's state is i further on.

        A class starts at `entry`, without backing off, since an empty class would be a loop that hears nothing.
        """
        histories = np.unique(np.concatenate([model.keys[0], *(keys >> np.uint64(BITS) for keys in model.keys[1:])]))
        first = self._new_states(len(histories))
        labels, jump = self._labels_of(model.tokens), np.array([jumps.get(token, -1) for token in model.tokens])

        def state_after(keys: np.ndarray, longest: int) -> np.ndarray:
            states = np.full(len(keys), first)
            for length in range(1, longest + 1):
                at, known = find(histories, suffix(keys, length))
                states = np.where(known, first + at, states)
            return states

        for level, (keys, probabilities) in enumerate(zip(model.keys, model.probabilities, strict=True)):
            token = suffix(keys, 1).astype(int)
            origin = first + find(histories, keys >> np.uint64(BITS))[0]
            if entry is not None:
                origin[origin == first + BEGIN] = entry
            to = np.where(jump[token] >= 0, jump[token], state_after(keys, min(level + 1, len(model.keys) - 1)))
            is_real = (labels[token] > 0) | (jump[token] >= 0)
            self._add(origin[is_real], to[is_real], -probabilities[is_real], labels[token][is_real])
            if level < len(model.backoffs):
                at, is_history = find(histories, keys)
                is_history &= keys > 0
                self._add(
                    first + at[is_history], state_after(keys[is_history], level), -model.backoffs[level][is_history]
                )
        return first

    def _add_unknown_words(self, class_lm: ClassLM, origin: int, to: int) -> None:
        """Common Korean words, and syllables to spell any other."""
        words, syllables = class_lm.words, class_lm.syllables

        def costs(weights: Mapping[str, float], share: float) -> np.ndarray:
            return np.asarray(-np.log(share * np.array(list(weights.values())) / sum(weights.values())))

        spelled = self._new_states(1)
        self._add(origin, to, costs(words, 1 - _SPELLED_SHARE), self._labels_of(list(words)))
        self._add(origin, spelled, costs(syllables, _SPELLED_SHARE), self._labels_of(list(syllables)))
        self._add(
            spelled,
            spelled,
            costs(syllables, _ANOTHER_SYLLABLE),
            self._labels_of([JOINED + syllable for syllable in syllables]),
        )
        self._add(spelled, to, -math.log(1 - _ANOTHER_SYLLABLE))
