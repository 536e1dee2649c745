"""Text as the encoder's tokens, and each letter's place in them."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from damhwa.korean.text import spoken
from damhwa.slu.encoder import MOST_TOKENS

PLACES = 3
"""A letter is first, second or later in its token; and the same counted from the token's end."""
_BEGIN, _END, _UNKNOWN = 0, 2, 3
_MOST_LATIN = 4000

Vocabulary = Sequence[tuple[str, float]]


def usable_tokens(published: Vocabulary) -> list[int]:
    """The special tokens, the Korean ones and the likeliest Latin ones: a twentieth of the whole."""
    korean = [at for at, (token, _) in enumerate(published) if re.fullmatch(r"▁?(?:[가-힣]*|[a-z?])", token)]
    latin = [at for at, (token, _) in enumerate(published) if re.fullmatch("▁?[a-z]{2,}", token)]
    return sorted({*range(_UNKNOWN + 1), *korean, *sorted(latin, key=lambda at: -published[at][1])[:_MOST_LATIN]})


class TokenizedText(NamedTuple):
    ids: np.ndarray
    letters: np.ndarray
    """For each letter: its token, its place from that token's start, and PLACES plus its place from the end."""


class Tokenizer:
    def __init__(self, vocabulary: Vocabulary) -> None:
        from tokenizers.models import Unigram

        self._model: Any = Unigram([(token, score) for token, score in vocabulary], _UNKNOWN)

    def tokens(self, text: str) -> TokenizedText:
        """Numbers are spelled out, and a question mark at the end is the only punctuation."""
        ids, letters = [_BEGIN], []
        for word in spoken(text).lower().split():
            for token in self._model.tokenize("▁" + word):
                size = len(token.value.removeprefix("▁"))
                letters += [
                    (len(ids), min(at, PLACES - 1), PLACES + min(size - 1 - at, PLACES - 1)) for at in range(size)
                ]
                ids.append(token.id)
        if text.endswith("?"):
            ids.append(self._model.token_to_id("?"))
        return TokenizedText(np.array([*ids, _END], np.int64), np.array(letters, np.int64).reshape(-1, 3))

    def fits(self, tokens: TokenizedText) -> bool:
        return len(tokens.ids) <= MOST_TOKENS
