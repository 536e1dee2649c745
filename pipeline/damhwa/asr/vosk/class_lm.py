"""The domain's class-based language model."""

import random
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from damhwa.asr import GENERAL
from damhwa.asr.ngram import NGrams
from damhwa.asr.vosk.tokens import to_tokens
from damhwa.core.turns import Turn

ANY = "<any>"
"""The class of words that the domain has never seen."""

# Some values stay words, so that the model also knows what follows each: 영화 보러.
_CLASS_SHARE, _ANY_SHARE = 0.7, 0.1
_OTHER_STATES_WEIGHT = 0.03  # lower steers harder; this lets a clear change of subject still win
_COMMON_WORDS, _SYLLABLES = 8000, 900


def _with_classes(turn: Turn, name_types: Collection[str], dice: random.Random) -> list[str]:
    text, done, tokens = turn.text or "", 0, []
    for entity in turn.entities or ():
        start, end, throw = entity.start, entity.end, dice.random()
        if start is None or end is None or start < done or text[start - 1 : start].strip():
            continue
        if throw < _CLASS_SHARE and to_tokens(entity.text):
            tokens += to_tokens(text[done:start], joined=bool(done and text[done].isalnum()))
            tokens.append(ANY if throw < _ANY_SHARE and entity.type in name_types else f"<{entity.type}>")
            done = end
    return tokens + to_tokens(text[done:], joined=bool(done and text[done : done + 1].isalnum()))


@dataclass(frozen=True)
class ClassLM:
    sentences: dict[str, NGrams]
    """For each dialogue state. A token such as `<date>` stands for a class."""
    classes: dict[str, NGrams]
    words: dict[str, float]
    """Common Korean words by weight, and below the syllables to spell others with."""
    syllables: dict[str, float]

    @classmethod
    def fit(
        cls, turns: Sequence[Turn], states: Sequence[str], common: Mapping[str, float], name_types: Collection[str]
    ) -> "ClassLM":
        """`states` has the dialogue state of each user turn, and `common` Korean's words, the most probable first."""
        dice = random.Random(0)
        sentences, sources = [_with_classes(turn, name_types, dice) for turn in turns], [turn.source for turn in turns]
        by_state = {
            state: NGrams.fit(
                sentences, 3, sources, [1 if state in (GENERAL, own) else _OTHER_STATES_WEIGHT for own in states], 0.4
            )
            for state in sorted({GENERAL, *states})
        }
        values: dict[str, list[list[str]]] = defaultdict(list)
        for entity in (entity for turn in turns for entity in turn.entities or ()):
            if tokens := to_tokens(entity.text):
                values[f"<{entity.type}>"].append(tokens)
        classes = {name: NGrams.fit(texts, 3, [0] * len(texts), damping=0.8) for name, texts in sorted(values.items())}
        uses: dict[str, float] = defaultdict(float)
        for word, probability in islice(common.items(), 100_000):
            for syllable in word:
                uses[syllable] += probability**0.5
        words = dict(islice(((word, weight) for word, weight in common.items() if len(word) > 1), _COMMON_WORDS))
        return cls(by_state, classes, words, dict(Counter(uses).most_common(_SYLLABLES)))

    def arrays(self) -> dict[str, np.ndarray]:
        models = self.sentences | self.classes
        arrays = {key: array for name, model in models.items() for key, array in model.arrays(name).items()}
        for name, weights in (("words", self.words), ("syllables", self.syllables)):
            arrays |= {name: np.array(list(weights)), f"{name}.weights": np.array(list(weights.values()), np.float32)}
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "ClassLM":
        names = [key.removesuffix(".tokens") for key in arrays if key.endswith(".tokens")]
        models = {name: NGrams.from_arrays(arrays, name) for name in names}
        classes = {name: model for name, model in models.items() if name.startswith("<")}
        words, syllables = (
            dict(zip(arrays[name].tolist(), arrays[f"{name}.weights"].tolist(), strict=True))
            for name in ("words", "syllables")
        )
        return cls({name: model for name, model in models.items() if name not in classes}, classes, words, syllables)
