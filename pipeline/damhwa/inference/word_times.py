"""When each word of a result was said. Its text may be no recognizer's first choice, so times go by letters."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from rapidfuzz.distance import Levenshtein

from damhwa.audio.pauses import runs_of_sound
from damhwa.core.turns import Hypothesis, Word
from damhwa.inference.clips import Clip
from damhwa.korean.text import letters

# How far a word's start is moved to the end of a pause, in seconds. Wider also takes starts that were right.
_MOST_BACK, _MOST_FORWARD = 0.25, 0.15
_SHORTEST_WORD = 0.02
_ALIKE = 0.5


def _sounded(word: str) -> str:
    """Its letters, in any script; a mark alone counts as one."""
    return letters(word) or word


def _best_pieces(text: str, heard: Sequence[Hypothesis]) -> Sequence[Word]:
    """The most careful engine's, which come first, unless it heard something else altogether."""
    timed = [hypothesis for hypothesis in heard if hypothesis.pieces]
    alike = [each for each in timed if Levenshtein.normalized_similarity(letters(text), letters(each.text)) >= _ALIKE]
    return [piece for hypothesis in (alike or timed)[:1] for piece in hypothesis.pieces if piece.text]


def _rough_starts(words: Sequence[str], pieces: Sequence[Word]) -> np.ndarray:
    ours, theirs = [_sounded(word) for word in words], [_sounded(piece.text) for piece in pieces]
    blocks = Levenshtein.opcodes("".join(ours), "".join(theirs))
    anchors = {block.src_start: block.dest_start for block in blocks} | {blocks.src_len: blocks.dest_len}
    first_letters = list(accumulate(map(len, ours[:-1]), initial=0))
    among_theirs = np.interp(first_letters, list(anchors), list(anchors.values()))
    times = [*(piece.start for piece in pieces), pieces[-1].end]
    return np.interp(among_theirs, list(accumulate(map(len, theirs), initial=0)), times)


def _at_sound(start: float, onsets: np.ndarray, ends: np.ndarray) -> float:
    """Never in a pause, and at a pause's end if that is near."""
    run = min(int(np.searchsorted(ends, start, side="right")), len(ends) - 1)
    start = min(max(start, onsets[run]), ends[-1])
    near = onsets[(onsets >= start - _MOST_BACK) & (onsets <= start + _MOST_FORWARD)]
    return float(near[np.abs(near - start).argmin()] if len(near) else start)


def _starts(rough: np.ndarray, onsets: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """In order, and each with a moment of its own."""
    starts = [_at_sound(start, onsets, ends) for start in rough]
    for at in range(1, len(starts)):
        if starts[at] <= starts[at - 1]:  # a pause ends before one word only
            starts[at] = max(rough[at], starts[at - 1])
    room = min(_SHORTEST_WORD, ends[-1] / len(starts)) * np.arange(len(starts) + 1)
    spread = np.maximum.accumulate(starts - room[:-1]).clip(0, ends[-1] - room[-1])
    return np.asarray(spread + room[:-1])


def timed_words(text: str, heard: Sequence[Hypothesis], clip: Clip) -> tuple[Word, ...]:
    """In seconds from the start of the clip's recording. Where no recognizer gave times, the letters share them."""
    if not (words := text.split()) or clip.speech is None:
        return ()
    onsets, ends = runs_of_sound(clip.speech)
    pieces = _best_pieces(text, heard) or [Word(text, onsets[0], ends[-1])]
    starts, timed = _starts(_rough_starts(words, pieces), onsets, ends), []
    for word, start, following in zip(words, starts, [*starts[1:], ends[-1]], strict=True):
        last_run = max(0, int(np.searchsorted(onsets, following - _SHORTEST_WORD / 2)) - 1)
        end = min(following, max(ends[last_run], start + _SHORTEST_WORD))
        timed.append(Word(word, round(float(clip.speech_start + start), 3), round(float(clip.speech_start + end), 3)))
    return tuple(timed)
