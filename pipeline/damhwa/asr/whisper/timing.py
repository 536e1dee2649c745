"""When each token was said, from the attention of Whisper's alignment heads."""

from collections.abc import Sequence

import numpy as np

from damhwa.asr.whisper.encoder import ROWS_A_SECOND
from damhwa.audio import Samples
from damhwa.audio.pauses import is_audible

_LEAST_ATTENTION = 1e-3
_ROWS_BEFORE, _ROWS_AFTER = 2, 5
_SHARE_BEFORE_ONSET, _LATE_SECONDS = 0.4, 0.05


def _first_rows(gazes: Sequence[np.ndarray]) -> list[int]:
    """Divide the rows among the tokens in their order, so that each row goes to a token that attends to it."""
    attention = np.array(gazes) + _LEAST_ATTENTION
    shares = np.log(attention / attention.sum(axis=0))
    so_far = np.c_[np.zeros(len(shares)), shares.cumsum(axis=1)]
    # best[row]: the score of the tokens up to here, if they take the rows before that one.
    best, gains = so_far[0], []
    for own in so_far[1:]:
        gains.append(best - own)
        best = own + np.maximum.accumulate(gains[-1])
    firsts = [shares.shape[1]]
    for gain in reversed(gains):
        firsts.append(int(gain[: firsts[-1] + 1].argmax()))
    return [0, *reversed(firsts[1:])]


def token_starts(gazes: Sequence[np.ndarray], samples: Samples) -> np.ndarray:
    """In seconds, for each token and then for the end.

    A token attends faintly to the end of the one before, and to any pause, and most to its own first sounds.
    """
    firsts = _first_rows(gazes)
    is_near_sound = np.convolve(is_audible(samples), np.ones(3), "same") > 0  # its frames are Whisper's rows
    rows = []
    for gaze, first, following in zip(gazes, firsts, firsts[1:], strict=False):
        own = slice(max(0, min(first, len(gaze) - 1) - _ROWS_BEFORE), min(len(gaze), following + _ROWS_AFTER))
        so_far = np.cumsum(np.square(gaze[own]) * (is_near_sound[own] + _LEAST_ATTENTION))
        rows.append(own.start + np.searchsorted(so_far, _SHARE_BEFORE_ONSET * so_far[-1]))
    starts = np.maximum.accumulate([*rows, len(gazes[0])]) / ROWS_A_SECOND
    return np.asarray((starts - _LATE_SECONDS).clip(min=0))
