"""Recognizers: sound in, n-best lists out."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from damhwa.core.turns import Hypothesis
from damhwa.korean.text import letters

if TYPE_CHECKING:
    from damhwa.audio import Samples

N_BEST = 10
GENERAL = "general"
"""The dialogue state that expects nothing in particular."""
SUGGESTED = "suggested"
"""A hypothesis's field, where its recognizer only scored the text: one of these three."""
RESCORED, PROMPTED, SPLICED = "rescored", "prompted", "spliced"
PROMPTED_SCORE = "prompted_score"
"""A hypothesis's field: its log score once its recognizer has read the domain's words and the dialogue."""
KOREAN_SCORE = "korean_score"
"""A hypothesis's field: the log chance that the speech is Korean, where its recognizer can tell."""
LANGUAGE = "language"
"""A hypothesis's field, where it is not Korean."""


@dataclass(frozen=True)
class Biasing:
    """What a recognizer may expect of the next turn."""

    state: str = GENERAL
    prompt: str = ""
    words: tuple[str, ...] = ()
    rivals: tuple[str, ...] = ()
    """Texts from elsewhere, to be scored beside its own. The first is spliced with its best too."""
    word_times: bool = False
    """Whether times are wanted, for a recognizer to which they cost something."""


class Recognizer(Protocol):
    def recognize(self, samples: "Samples", biasing: Biasing) -> list[Hypothesis]:
        """Hypotheses that differ in their letters, best first; none if nothing was understood."""


def distinct(hypotheses: Iterable[Hypothesis]) -> list[Hypothesis]:
    """The best of each spelling, spacing and punctuation aside."""
    best: dict[str, Hypothesis] = {}
    for hypothesis in hypotheses:
        if key := letters(hypothesis.text):
            best.setdefault(key, hypothesis)
        if len(best) == N_BEST:
            break
    return list(best.values())
