"""What a domain taught the encoder: its classifiers, its letters' tags, and any changes to the published weights."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from damhwa.runtime.numerics import log_softmax
from damhwa.slu.encoder.tokens import TokenizedText

_CHANGE = "change."


@dataclass(frozen=True)
class Heads:
    classes: dict[str, list[str]]
    questions: list[str]
    """The features of the open question, whose weights follow those of the mean state, before the intercept's."""
    sentence: np.ndarray
    labels: list[str] = field(default_factory=list)
    """The letters' tags. Only an encoder that was fine-tuned has any."""
    letter: np.ndarray = field(default_factory=lambda: np.zeros(0))
    """By a letter's place in its token, the state's channel, and the tag."""
    letter_biases: np.ndarray = field(default_factory=lambda: np.zeros(0))
    """By the question's feature, and then the intercept."""
    changes: Mapping[str, np.ndarray] = field(default_factory=dict)

    def asked(self, question: Sequence[str]) -> np.ndarray:
        return np.array([*(name in question for name in self.questions), 1], np.float32)

    def log_chances(self, states: np.ndarray, question: Sequence[str]) -> dict[str, dict[str, float]]:
        scores = np.r_[states.mean(axis=0), self.asked(question)] @ self.sentence
        own_scores = np.split(scores, np.cumsum([len(names) for names in self.classes.values()])[:-1])
        return {
            name: dict(zip(names, log_softmax(own).tolist(), strict=True))
            for (name, names), own in zip(self.classes.items(), own_scores, strict=True)
        }

    def letter_log_chances(self, states: np.ndarray, tokens: TokenizedText, question: Sequence[str]) -> np.ndarray:
        by_place, (token, from_start, from_end) = states @ self.letter, tokens.letters.T
        scores = by_place[from_start, token] + by_place[from_end, token]
        return log_softmax(scores + self.asked(question) @ self.letter_biases)

    def arrays(self) -> dict[str, np.ndarray]:
        names = json.dumps({"classes": self.classes, "questions": self.questions, "labels": self.labels})
        weights = {"sentence": self.sentence, "letter": self.letter, "letter_biases": self.letter_biases}
        weights |= {_CHANGE + name: change for name, change in self.changes.items()}
        return {"names": np.array(names.encode())} | {name: array.astype(np.float16) for name, array in weights.items()}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "Heads":
        names = json.loads(arrays["names"].item())
        sentence, letter, biases = (arrays[name].astype(np.float32) for name in ("sentence", "letter", "letter_biases"))
        changes = {name.removeprefix(_CHANGE): arrays[name] for name in arrays if name.startswith(_CHANGE)}
        return cls(names["classes"], names["questions"], sentence, names["labels"], letter, biases, changes)
