"""Where a Korean sentence can be broken between words without splitting a phrase."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from damhwa.korean.morphemes import Morpheme, analyse

_AFTER_MARK = {".": 0.0, "?": 0.0, "!": 0.0, ",": 1.0}
# By the tag that ends a word: a sentence's or a clause's ending, a particle, and what modifies the next word.
_AFTER = {"EF": 0.5, "EC": 1.0, "JX": 2.5, "JKS": 3.0, "JKB": 3.0, "JKQ": 3.0, "JC": 3.5, "JKO": 4.0, "IC": 3.0}
_AFTER |= {"MAJ": 4.0, "MAG": 5.0, "ETM": 7.0, "JKG": 7.0, "MM": 10.0, "NR": 9.0, "SN": 9.0}
_JOINING_VERBS = ("어", "아", "게", "지", "어야")
_WITHIN_A_COMPOUND, _BEFORE_A_DEPENDENT = 6.0, 10.0
_DEPENDENT = ("NNB", "VX", "VCP", "XSN", "JKS", "JKO", "JKB", "JX")  # 수, 것, 주다 and the like lean on the word before


def break_costs(words: Sequence[str]) -> list[float]:
    """For each word, how bad a break after it is: from 0 at a sentence's end to 10."""
    starts = list(accumulate((len(word) + 1 for word in words), initial=0))
    parts: list[list[Morpheme]] = [[] for _ in words]
    for morpheme in analyse(" ".join(words)).morphemes:
        parts[min(bisect_right(starts, morpheme.start), len(words)) - 1].append(morpheme)

    def cost(word: str, own: list[Morpheme], following: list[Morpheme]) -> float:
        if word[-1] in _AFTER_MARK:
            return _AFTER_MARK[word[-1]]
        if following and (following[0].tag in _DEPENDENT or following[0].form == "되"):
            return _BEFORE_A_DEPENDENT
        if not own or (own[-1].tag == "EC" and own[-1].form in _JOINING_VERBS):
            return _WITHIN_A_COMPOUND
        return _AFTER.get(own[-1].tag, _WITHIN_A_COMPOUND)

    return [*map(cost, words, parts, parts[1:]), 0.0]
