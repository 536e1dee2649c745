"""Text as the language model's tokens, and back."""

import re
from functools import lru_cache
from itertools import pairwise

from damhwa.asr.vosk.phones import JOINED
from damhwa.korean import hangul
from damhwa.korean.digits import write_digits
from damhwa.korean.morphemes import analyse
from damhwa.korean.text import in_hangul


def sayable_words(text: str) -> list[str]:
    return re.findall("[가-힣]+", in_hangul(text))


@lru_cache(maxsize=2**16)
def _pieces(word: str) -> list[str]:
    cuts = [
        after.start
        for before, after in pairwise(analyse(word).morphemes)
        if 0 < before.end == after.start < len(word)
        # A ㅎ at the end changes the next consonant, which tokens cannot do to each other.
        and hangul.split(word[after.start - 1])[2] not in ("ㅎ", "ㄶ", "ㅀ")
    ]
    return [word[start:end] for start, end in pairwise(sorted({0, *cuts, len(word)}))]


def to_tokens(text: str, *, joined: bool = False) -> list[str]:
    """Words, cut where their morphemes meet between syllables. `joined` text goes on from a word before it."""
    return [
        JOINED + piece if at or (joined and not index) else piece
        for index, word in enumerate(sayable_words(text))
        for at, piece in enumerate(_pieces(word))
    ]


def whole_words(tokens: str) -> list[str]:
    return tokens.replace(" " + JOINED, "").replace(JOINED, "").split()


def to_text(tokens: str) -> str:
    """The decoder's output as written Korean."""
    return write_digits(" ".join(whole_words(tokens)))
