"""The acoustic model's phones, and how any Hangul is said in them.

The stock phones.txt is another language's. This order was read off the stock lexicon's own pronunciations.
"""

from functools import lru_cache

from damhwa.korean import hangul
from damhwa.korean.pronunciation import pronounce

JOINED = "+"
"""Marks a token that goes on from the one before it. The graph thus decides the spacing too."""

_ORDER = (
    "ㅍ ㅂ -ㅂ ㅡ ㅝ ㅞ ㅌ ㅜ ㅈ ㅠ ㅟ ㅕ ㄸ ㅉ ㄷ -ㄷ ㅘ ㅣ -ㅇ ㅁ -ㅁ ㅏ ㅋ "
    "ㅐ ㄹ -ㄹ ㅑ ㅖ ㅗ ㅎ ㅙ ㄴ -ㄴ ㅚ ㄱ -ㄱ ㅊ ㅛ ㄲ ㅒ ㅓ ㅢ ㅃ ㅆ ㅅ ㅔ"
).split()
_FIRST_ID = 11  # ten ids before it are silence and noise
BEGIN, END, INSIDE, ALONE = range(4)
SILENCE = 1
PHONE_COUNT = _FIRST_ID + 4 * len(_ORDER)
_DROPPED_H_COST = 0.7
# A plain consonant is voiceless at the start of a word, and the model often hears it as its tense or aspirated twin.
_TWINS, _TWIN_COST = {"ㄱ": "ㄲㅋ", "ㄷ": "ㄸㅌ", "ㅂ": "ㅃㅍ", "ㅈ": "ㅉㅊ", "ㅅ": "ㅆ"}, 2.0


def phone_id(phone: str, position: int) -> int:
    """A dash marks a coda: ㄱ and -ㄱ are different phones."""
    return _FIRST_ID + 4 * _ORDER.index(phone) + position


def every_position(phones: str, prefix: str = "") -> list[int]:
    return [phone_id(prefix + phone, position) for phone in phones for position in range(4)]


def _phones(sounded: str) -> list[str]:
    phones = []
    for onset, vowel, coda in map(hangul.split, sounded):
        vowel = {"ㅕ": "ㅓ"}.get(vowel, vowel) if onset in "ㅈㅉㅊ" else vowel
        phones += [onset] * (onset != "ㅇ") + [vowel] + ["-" + coda] * bool(coda)
    return phones


def _numbered(phones: tuple[str, ...], begins_word: bool, ends_word: bool) -> tuple[int, ...]:
    positions = [BEGIN if begins_word else INSIDE] + [INSIDE] * (len(phones) - 1)
    if ends_word:
        positions[-1] = ALONE if positions[-1] == BEGIN else END
    return tuple(map(phone_id, phones, positions))


@lru_cache(maxsize=2**15)
def pronunciations(token: str) -> dict[tuple[int, ...], float]:
    """Each way to say a token, with its cost. Its edges change with the tokens around it."""
    word = token.removeprefix(JOINED)
    alone = _phones(pronounce(word))
    # The last consonant may move on to a vowel, turn nasal, or take in a ㅎ.
    ways = [alone, _phones(pronounce(word + "에"))[:-1], _phones(pronounce(word + "마"))[:-2]]
    if (breathy := _phones(pronounce(word + "해"))[:-1])[-1] != "ㅎ":
        ways.append(breathy)
    costs = {tuple(phones): 0.0 for phones in ways}
    if token == word:
        costs |= {(twin, *phones[1:]): _TWIN_COST for phones in costs for twin in _TWINS.get(phones[0], "")}
    elif word == "의":
        costs["ㅔ",] = 0.0
    else:
        costs |= {phones[1:]: _DROPPED_H_COST for phones in costs if phones[0] == "ㅎ"}
    return {
        _numbered(phones, token == word, ends_word): cost
        for phones, cost in costs.items()
        for ends_word in {False, phones[-1] in (alone[-1], "ㅔ")}
    }
