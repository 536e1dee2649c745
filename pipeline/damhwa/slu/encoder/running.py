"""The encoder at work, on ONNX Runtime."""

import json
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from damhwa.runtime.numerics import onnx_session
from damhwa.slu.encoder import GRAPH, VOCABULARY
from damhwa.slu.encoder.heads import Heads
from damhwa.slu.encoder.published import encoder_folder
from damhwa.slu.encoder.tokens import TokenizedText, Tokenizer


class EncodedText(NamedTuple):
    tokens: TokenizedText
    states: np.ndarray


class Transformer:
    def __init__(self, changes: Mapping[str, np.ndarray]) -> None:
        folder = encoder_folder(changes)
        self._tokenizer = Tokenizer(json.loads((folder / VOCABULARY).read_bytes()))
        self._session = onnx_session(folder / GRAPH)
        self.encode = lru_cache(256)(self._encode)

    def _encode(self, text: str) -> EncodedText | None:
        """None for a text that is longer than any turn."""
        tokens = self._tokenizer.tokens(text)
        if not self._tokenizer.fits(tokens):
            return None
        (states,) = self._session.run(None, {"ids": tokens.ids, "positions": np.arange(len(tokens.ids))})
        return EncodedText(tokens, states)


class TextEncoder:
    def __init__(self, heads: Heads) -> None:
        self.heads, self.encode = heads, Transformer(heads.changes).encode
