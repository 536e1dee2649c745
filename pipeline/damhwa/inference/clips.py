"""A recording as the turns that are heard: one if it is short, else one for each stretch of speech."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from damhwa.asr import Biasing
from damhwa.audio import RATE, Samples
from damhwa.audio.reading import Recording
from damhwa.audio.speech import WHOLE_SECONDS, Segment, is_distinct, is_narrowband, levelled, speech_span, whole_or_cut
from damhwa.core.turns import Hypothesis
from damhwa.runtime.errors import InputError


@dataclass
class Clip:
    """One turn's sound. It remembers its lists, so that several rerankers cost one decoding."""

    samples: Samples
    is_trimmed: bool = False
    shortfall: str | None = None
    """What is missing, if its file was cut short here."""
    start: float = 0
    """Its place in its recording, in seconds."""
    lists: dict[tuple[str, Biasing], list[Hypothesis]] = field(default_factory=dict)

    @classmethod
    def of_segment(cls, segment: Segment, offset: float = 0) -> "Clip":
        return cls(segment.samples, is_trimmed=True, start=offset + segment.start)

    @cached_property
    def _span(self) -> slice | None:
        return slice(0, len(self.samples)) if self.is_trimmed else speech_span(self.samples)

    @cached_property
    def speech(self) -> Samples | None:
        return None if self._span is None else levelled(self.samples[self._span])

    @property
    def speech_start(self) -> float:
        return self.start + (self._span.start / RATE if self._span else 0)

    @property
    def end(self) -> float:
        return self.start + len(self.samples) / RATE

    @cached_property
    def is_narrowband(self) -> bool:
        return self.speech is not None and is_narrowband(self.speech)

    @cached_property
    def is_distinct(self) -> bool:
        return self.speech is not None and is_distinct(self.speech)


def _stretches(recording: Recording, segments: Iterator[Segment]) -> Iterator[Clip]:
    """Each waits for the next, as the last one must say whether the file was cut short."""
    held = None
    try:
        for segment in segments:
            if held:
                yield held
            held = Clip.of_segment(segment, recording.start)
    except InputError:  # what came before the damage still counts
        if held:
            yield held
        raise
    if held:
        held.shortfall = recording.shortfall
        yield held


def turns_of(recording: Recording) -> Clip | Iterator[Clip]:
    sound = whole_or_cut(iter(recording))
    if isinstance(sound, np.ndarray):
        return Clip(sound, shortfall=recording.shortfall, start=recording.start)
    return _stretches(recording, sound)


def one_turn(recording: Recording, advice: str) -> Clip:
    """`advice` tells the caller what to do with a longer recording."""
    clip = turns_of(recording)
    if not isinstance(clip, Clip):
        raise InputError(f"longer than one turn's limit of {WHOLE_SECONDS} s, so it was not transcribed; {advice}")
    return clip
