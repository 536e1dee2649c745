"""A text as the classifiers and the tagger see it: bare letters, so that spacing and digits never matter."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

from damhwa.korean.morphemes import Analysis, analyse
from damhwa.korean.text import spoken


@dataclass(frozen=True)
class Utterance:
    text: str

    @cached_property
    def letters(self) -> str:
        return spoken(self.text).replace(" ", "")

    @cached_property
    def analysis(self) -> Analysis:
        return analyse(self.letters)

    @cached_property
    def places(self) -> list[tuple[int, int]]:
        """For each letter, the characters of the text that it came from. A number's letters share its digits."""
        places: list[tuple[int, int]] = []
        for match in re.finditer(
            r"(\d\d?:\d\d|\d+(?:,\d+)*)(?=( ?(?:시간|시|명|개월|개|살|달|월|째))?)|[가-힣A-Za-z]", self.text
        ):
            count = 1
            if match[1]:
                counter = match[2] or ""
                count = len(spoken(match[1] + counter).replace(" ", "")) - len(counter.strip())
            places += [match.span()] * count
        return (places + places[-1:] * len(self.letters))[: len(self.letters)]

    def span_of(self, text: str, start: int | None = None) -> tuple[int, int] | None:
        """Where an entity is among the letters: at character `start`, else its last occurrence."""
        wanted = Utterance(text).letters
        found = [match.start() for match in re.finditer(f"(?={wanted})", self.letters)] if wanted else []
        if not found:
            return None
        first = next((at for at in found if self.places[at][0] == start), found[-1])
        return first, first + len(wanted)


def carry_over(span: tuple[int, int], source: str, target: str) -> tuple[int, int] | None:
    """The span of `target` that has the same letters in the same place as this span of `source`, if any."""
    for block in SequenceMatcher(None, source, target, autojunk=False).get_matching_blocks():
        if block.a <= span[0] and span[1] <= block.a + block.size:
            return span[0] - block.a + block.b, span[1] - block.a + block.b
    return None
