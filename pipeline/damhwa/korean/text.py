"""The forms of a text that get compared: as it is said, and as bare letters."""

import re
import unicodedata
from functools import lru_cache

from damhwa.korean.numbers import DAY_COUNTS, sino, spell_numbers

_LETTER_NAMES = dict(
    zip(
        "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
        "에이 비 씨 디 이 에프 지 에이치 아이 제이 케이 엘 엠 엔 "
        "오 피 큐 알 에스 티 유 브이 더블유 엑스 와이 제트".split(),
        strict=True,
    )
)
_DAY_COUNT = re.compile("|".join(DAY_COUNTS))


def compose(text: str) -> str:
    """Join decomposed Hangul, as macOS saves it, into syllables."""
    return unicodedata.normalize("NFC", text)


def has_hangul(text: str) -> bool:
    return bool(re.search("[가-힣]", text))


@lru_cache(maxsize=4096)
def spoken(text: str) -> str:
    """The words as they are said: numbers spelled out, no punctuation."""
    return " ".join(re.sub(r"[^가-힣A-Za-z ]", " ", spell_numbers(compose(text))).upper().split())


def in_hangul(text: str) -> str:
    """Spell out numbers and Latin letters, and keep the punctuation: what a voice is given to read."""
    return re.sub("[A-Za-z]", lambda match: _LETTER_NAMES[match[0].upper()], spell_numbers(compose(text)))


@lru_cache(maxsize=4096)
def letters(text: str) -> str:
    """The spoken form without spaces, and with day counts in one reading. Equal letters are the same words."""
    return _DAY_COUNT.sub(lambda match: sino(DAY_COUNTS[match[0]]) + "일", spoken(text).replace(" ", ""))


def written(text: str) -> str:
    """The characters as they stand, digits and their signs too, without spaces or a sentence's punctuation."""
    return "".join(re.findall(r"[\w%]|(?<=\d)[.:/](?=\d)", compose(text))).upper()


def syllables(text: str) -> int:
    """How many Korean syllables it takes to say, Latin words aside."""
    return len(re.findall("[가-힣]", letters(text)))
