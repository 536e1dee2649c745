"""Whether a text covers the speech. Whisper's own score favours a text that leaves some out."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from damhwa.asr.whisper.encoder import ROWS_A_SECOND
from damhwa.audio import RATE, Samples
from damhwa.audio.speech import FRAME, frame_powers, speech_chances

_FRAME_SECONDS = FRAME / RATE
_IS_SPEECH = 0.5
_FAINTEST = 0.01  # of the speech's mean power; the detector also takes a breath or an echo for speech
_BEFORE, _AFTER = 0.2, 0.4  # the seconds around its place that a token accounts for
# For each second of speech with no text. Saying it costs about 1, and hard speech 2; much more would invent words.
_COST = 3.0
_COST_OF_HEARING_TWICE = 1.5
_SHORTEST_GAP = 0.5  # seconds; a shorter one is usually a drawn-out syllable
_SHORTEST_PART, _CUT_LEEWAY = 12, 10  # frames


def _heard_twice(places: Sequence[int]) -> int:
    """How many tokens come back to a place that the text had left, as when a repetition goes on too long."""
    seen, count = set(places[:1]), 0
    for before, place in pairwise(places):
        count += place in seen and abs(place - before) > _SHORTEST_GAP * ROWS_A_SECOND
        seen.add(place)
    return count


class Coverage:
    def __init__(self, samples: Samples) -> None:
        self._powers = frame_powers(samples)
        is_speech = speech_chances(samples)[: len(self._powers)] >= _IS_SPEECH
        mean_power = self._powers[is_speech].mean() if is_speech.any() else 0
        self._speech = np.flatnonzero(is_speech & (self._powers >= _FAINTEST * mean_power))

    @property
    def seconds(self) -> float:
        return len(self._speech) * _FRAME_SECONDS

    def _missed(self, places: Sequence[int]) -> np.ndarray:
        """The frames of speech that no token is near."""
        since = (self._speech[:, None] + 0.5) * _FRAME_SECONDS - np.array(places) / ROWS_A_SECOND
        return np.asarray(self._speech[~((since >= -_BEFORE) & (since <= _AFTER)).any(axis=1)])

    def missed_seconds(self, places: Sequence[int]) -> float:
        return len(self._missed(places)) * _FRAME_SECONDS

    def penalty(self, places: Sequence[int]) -> float:
        return _COST * self.missed_seconds(places) + _COST_OF_HEARING_TWICE * _heard_twice(places)

    def _quietest(self, first: int, last: int) -> int | None:
        first, last = max(first, _SHORTEST_PART), min(last, len(self._powers) - _SHORTEST_PART)
        smoothed = np.convolve(self._powers, np.ones(3), "same")
        return (first + int(smoothed[first:last].argmin())) * FRAME + FRAME // 2 if first < last else None

    def cut(self, places: Sequence[int]) -> int | None:
        """The sample between the text and the longest stretch of speech that it leaves out, if it leaves any."""
        missed, tokens = self._missed(places), np.sort(places) / ROWS_A_SECOND / _FRAME_SECONDS
        if not len(missed):
            return None
        tokens_before = np.searchsorted(tokens, missed)
        worst = np.bincount(tokens_before).argmax()
        gap = missed[tokens_before == worst]
        if len(gap) * _FRAME_SECONDS < _SHORTEST_GAP:
            return None
        if not len(tokens):
            return self._quietest(len(self._powers) // 3, 2 * len(self._powers) // 3)
        if worst == 0:
            return self._quietest(gap[-1] - _CUT_LEEWAY, round(tokens[0]))
        return self._quietest(round(tokens[worst - 1]), gap[0] + _CUT_LEEWAY)
