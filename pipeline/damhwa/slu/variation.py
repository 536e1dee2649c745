"""Samples varied as strangers would vary them: other values, new names, other spacing, and slips of the ear."""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate

from damhwa.korean import hangul
from damhwa.korean.particles import final_consonant
from damhwa.korean.text import spoken
from damhwa.slu.entities import Span
from damhwa.slu.samples import Sample
from damhwa.slu.utterance import Utterance

_RENAMED_SHARE, _SWAPPED_SHARE = 0.2, 0.35
_SLIPPED_SHARE, _SLIPS_A_LETTER, _RESPACED_SHARE, _LOST_SPACES, _STRAY_SPACES = 0.25, 0.04, 0.4, 0.3, 0.04
_TELLING_ENDS = ("까지", "전", "뒤", "후", "마다")


def with_new_names(samples: Sequence[Sample], syllables: Mapping[str, str]) -> Iterator[Sample]:
    """Some samples with a name that no list has, so that the tagger learns from the words around it.

    `syllables` has those that each type's names are made of.
    """
    dice, every = random.Random(0), sorted(set("".join(syllables.values())))
    for sample in samples:
        spans = [span for span in sample.spans if span.type in syllables and span.end - span.start > 1]
        if not spans or dice.random() > _RENAMED_SHARE:
            yield sample
            continue
        kind, start, end = dice.choice(spans)
        letters = list(sample.utterance.letters)
        # The last syllable often tells the type, as 역 does; and it decides the particle.
        keeps_last = dice.random() < 0.6
        for at in range(start, end - 1 if keeps_last else end):
            letters[at] = dice.choice(syllables[kind] if dice.random() < 0.7 else every)
        yield replace(sample, utterance=Utterance("".join(letters)))


def _spaced_letters(text: str) -> list[str]:
    """Each letter, after the space that comes before it."""
    return [" " * (at == 0) + letter for word in spoken(text).split() for at, letter in enumerate(word)]


def _shape(kind: str, letters: Sequence[str]) -> tuple[str, ...]:
    """Values of one shape take the same particles, and fit the same places."""
    value = "".join(letters)
    coda = final_consonant(value)
    return kind, "ㄹ" if coda == "ㄹ" else str(bool(coda)), *(end for end in _TELLING_ENDS if value.endswith(end))


def _with_letters(sample: Sample, letters: Sequence[str], spans: list[Span]) -> Sample:
    mark = "?" if sample.utterance.text.endswith("?") else ""
    return replace(sample, utterance=Utterance("".join(letters).strip() + mark), spans=spans)


class Variation:
    def __init__(self, samples: Sequence[Sample]) -> None:
        self._dice, values = random.Random(0), defaultdict(set)
        for sample in samples:
            letters = _spaced_letters(sample.utterance.text) if sample.spans else []
            for kind, start, end in sample.spans:
                values[_shape(kind, letters[start:end])].add("".join(letters[start:end]).strip())
        self._values = {shape: sorted(own) for shape, own in values.items()}

    def with_other_values(self, sample: Sample) -> Sample:
        letters, pieces, done = _spaced_letters(sample.utterance.text), [], 0
        for kind, start, end in sample.spans:
            if start < done:
                return sample
            value = letters[start:end]
            if self._dice.random() < _SWAPPED_SHARE and (others := self._values.get(_shape(kind, value))):
                value = _spaced_letters(self._dice.choice(others))
            pieces += [letters[done:start], value]
            done = end
        ends = list(accumulate(map(len, pieces)))
        spans = [Span(span.type, *place) for span, *place in zip(sample.spans, ends[::2], ends[1::2], strict=True)]
        return _with_letters(sample, [letter for piece in (*pieces, letters[done:]) for letter in piece], spans)

    def _slipped(self, letter: str) -> str:
        if self._dice.random() > _SLIPS_A_LETTER or not hangul.is_syllable(letter[-1]):
            return letter
        sounds, at = list(hangul.split(letter[-1])), self._dice.randrange(3)
        sounds[at] = self._dice.choice((hangul.ONSETS, hangul.VOWELS, ("", "ㄴ", "ㄹ", "ㅁ", "ㅇ", "ㄱ"))[at])
        return letter[:-1] + hangul.join(*sounds)

    def _respaced(self, letter: str) -> str:
        has_space = self._dice.random() > _LOST_SPACES if letter[0] == " " else self._dice.random() < _STRAY_SPACES
        return " " * has_space + letter[-1]

    def as_if_heard(self, sample: Sample) -> Sample:
        sample = self.with_other_values(sample)
        letters = _spaced_letters(sample.utterance.text)
        if self._dice.random() < _SLIPPED_SHARE:
            letters = list(map(self._slipped, letters))
        if self._dice.random() < _RESPACED_SHARE:
            letters = list(map(self._respaced, letters))
        return _with_letters(sample, letters, sample.spans)
