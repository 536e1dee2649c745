"""Whatever the assistant says, it can say in Korean and in English."""

from collections.abc import Iterable
from dataclasses import dataclass

from damhwa.korean.particles import agree


class _Korean(str):
    def __format__(self, particle: str) -> str:
        return str(self) + (particle and agree(self, particle))


@dataclass(frozen=True)
class Phrase:
    korean: str = ""
    english: str = ""

    def __call__(self, *parts: "Phrase | str | int") -> "Phrase":
        """With its gaps filled. `{0:을}` gives the first part the form of that particle that suits it."""
        phrases = [part if isinstance(part, Phrase) else Phrase(str(part), str(part)) for part in parts]
        korean = self.korean.format(*(_Korean(phrase.korean) for phrase in phrases))
        return Phrase(korean, self.english.format(*(phrase.english for phrase in phrases)))

    def __bool__(self) -> bool:
        return bool(self.korean)

    def __add__(self, other: "Phrase") -> "Phrase":
        return joined([self, other], " ")


def joined(phrases: Iterable[Phrase], separator: str = ", ") -> Phrase:
    said = [phrase for phrase in phrases if phrase]
    english = separator.replace(",", ";").join(phrase.english for phrase in said if phrase.english)
    return Phrase(separator.join(phrase.korean for phrase in said), english)


def quoted(words: str) -> Phrase:
    """The user's own words are never translated."""
    return Phrase(words, words and f"“{words}”")
