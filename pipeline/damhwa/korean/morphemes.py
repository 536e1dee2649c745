"""Kiwi, loaded once and without the dictionaries that short turns do not need."""

import threading
from functools import cache, lru_cache
from importlib import import_module
from typing import Any, NamedTuple

_loading = threading.Lock()


class Morpheme(NamedTuple):
    form: str
    tag: str
    start: int
    end: int


class Analysis(NamedTuple):
    morphemes: tuple[Morpheme, ...]
    score: float
    """Kiwi's log score: how much the text reads like Korean."""


@cache
def _load() -> Any:
    from kiwipiepy import Kiwi

    loaded = Kiwi(num_workers=1, load_default_dict=False, load_typo_dict=False, load_multi_dict=False)
    loaded.tokenize("준비")  # it finishes loading on first use
    return loaded


def kiwi() -> Any:
    with _loading:
        return _load()


def load_kiwi_meanwhile() -> None:
    """Start loading it on another thread. The imports stay on this one: Ctrl-C can leave an import lock held."""
    for module in ("kiwipiepy", "kiwipiepy_model"):
        import_module(module)
    threading.Thread(target=kiwi).start()


@lru_cache(maxsize=4096)
def analyse(text: str) -> Analysis:
    tokens, score = kiwi().analyze(text)[0]
    return Analysis(
        tuple(Morpheme(token.form, token.tag.partition("-")[0], token.start, token.end) for token in tokens), score
    )
