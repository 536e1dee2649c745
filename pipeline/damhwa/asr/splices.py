"""Texts made from two recognizers' words, which rarely slip in the same place."""

import re
from collections.abc import Collection
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from damhwa.korean.text import letters, spoken

_LEAD = re.compile(r"[^\dA-Za-z가-힣]*")
_NUMBER = r"\d(?:[\d.,:/~-]*\d)?%?(?: ?(?:시간|개월|[시명개살달월째]))?"
# What is never cut: a number with its signs and the counter that decides its reading, a Latin word, or a syllable.
_UNIT = re.compile(f"{_LEAD.pattern}(?:{_NUMBER}|[A-Za-z]+|[가-힣])")
# Their letters do not tell how these are said, so a text in Hangul always differs from them, and corrects nothing.
_SIGNS, _LATIN = re.compile(r"\d[./~-]\d|%"), re.compile("[A-Za-z]")


def _said(unit: str) -> str:
    return spoken(unit).replace(" ", "")


def _spacing(unit: str) -> tuple[str, str]:
    """The marks and spaces before a unit, and the rest of it."""
    rest = _LEAD.sub("", unit, count=1)
    return unit.removesuffix(rest), rest


class _Stretch(NamedTuple):
    own: str
    other: str

    @property
    def differs(self) -> bool:
        return letters(self.own) != letters(self.other)


class Alignment:
    """Where another text differs from a written one. Whatever they share stays as it was written."""

    def __init__(self, written: str, other: str, *, keeps_latin: bool = True) -> None:
        ours, theirs = _UNIT.findall(" " + written), _UNIT.findall(" " + other)
        self._ending = (" " + written)[sum(map(len, ours)) :]
        pieces = [
            _Stretch("".join(ours[start:end]), "".join(theirs[other_start:other_end]))
            for (start, other_start), (end, other_end) in pairwise(self._anchors(ours, theirs))
        ]
        self._stretches = [
            _Stretch(*map("".join, zip(*run, strict=True))) for _, run in groupby(pieces, lambda piece: piece.differs)
        ]
        self._differing = [
            at
            for at, stretch in enumerate(self._stretches)
            if stretch.differs and not _SIGNS.search(stretch.own) and not (keeps_latin and _LATIN.search(stretch.own))
        ]

    @staticmethod
    def _anchors(ours: list[str], theirs: list[str]) -> list[tuple[int, int]]:
        """The pairs of unit boundaries that lie in or beside letters which the texts share."""
        said = [[_said(unit) for unit in units] for units in (ours, theirs)]
        own_bounds, other_bounds = (
            {letter: unit for unit, letter in enumerate(accumulate(map(len, units), initial=0))} for units in said
        )
        anchors = {(0, 0), (len(ours), len(theirs))}
        for start, other_start, size in Levenshtein.editops(*map("".join, said)).as_matching_blocks():
            for step in range(size + 1):
                if start + step in own_bounds and other_start + step in other_bounds:
                    anchors.add((own_bounds[start + step], other_bounds[other_start + step]))
        return sorted(anchors)

    def _with(self, taken: Collection[int]) -> str:
        parts = []
        for at, (own, other) in enumerate(self._stretches):
            (own_lead, own_words), (other_lead, other_words) = _spacing(own), _spacing(other)
            is_at_a_seam = at in taken or at - 1 in taken
            parts.append(other_lead if is_at_a_seam and not own_lead.strip() else own_lead)
            parts.append(other_words if at in taken else own_words)
        return " ".join(("".join(parts) + self._ending).split()).lstrip(".,?! ")

    def respelled(self) -> str:
        """The other text, with the written one's digits, spaces and marks wherever they say the same."""
        return self._with(self._differing)

    def splices(self) -> list[str]:
        """Each text with just one of its differing stretches from the other."""
        if len(self._differing) < 2:
            return []
        everything = set(self._differing)
        choices = [taken for at in self._differing for taken in ({at}, everything - {at})]
        return list(dict.fromkeys(map(self._with, choices)))
