"""Recognizers: sound in, n-best lists out."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol

from damhwa.audio import Samples
from damhwa.dialogue import Hypothesis
from damhwa.korean.text import letters

N_BEST = 10
GENERAL = "general"
"""The dialogue state that expects nothing in particular."""


@dataclass(frozen=True)
class Steering:
    """What a recognizer may expect of the next turn."""

    state: str = GENERAL
    prompt: str = ""
    words: tuple[str, ...] = ()


class Recognizer(Protocol):
    def recognize(self, samples: Samples, steering: Steering) -> list[Hypothesis]:
        """Hypotheses that differ in their letters, best first; none if nothing was said."""


def distinct(hypotheses: Iterable[Hypothesis]) -> list[Hypothesis]:
    """The best of each spelling, spacing and punctuation aside."""
    best: dict[str, Hypothesis] = {}
    for hypothesis in hypotheses:
        if key := letters(hypothesis.text):
            best.setdefault(key, hypothesis)
        if len(best) == N_BEST:
            break
    return list(best.values())
