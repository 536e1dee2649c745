"""Word starts against known boundaries: clips are cut to their sound, and joined with pauses of known length.

In `words`, each clip is one synthetic word. In `talks` and `human` it is a person's sentence, and only its first word
has a known start.
"""

import argparse
import random
from itertools import accumulate
from pathlib import Path

import numpy as np
from rapidfuzz.distance import Levenshtein

from damhwa import Pipeline, read_turns
from damhwa.audio import RATE
from damhwa.audio.reading import read
from damhwa.korean.text import letters
from damhwa.tts.clips import cached_clip
from damhwa.tts.kokoro import KokoroVoice

PAUSES, TOLERANCE = (0, 0.1, 0.25, 0.5, 1), 0.15
_FRAME, _AUDIBLE = RATE // 100, 0.02


def trimmed(sound):
    powers = sound[: len(sound) // _FRAME * _FRAME].reshape(-1, _FRAME).var(axis=1)
    audible = np.flatnonzero(powers > _AUDIBLE * powers.mean())
    return sound[audible[0] * _FRAME : (audible[-1] + 1) * _FRAME]


def groups(data, name, count):
    """Lists of (text, sound) to be joined."""
    if name == "words":
        voice = KokoroVoice(threads=2)
        texts = [turn.spoken for turn in read_turns(data / "dialogues" / "turns.jsonl") if turn.spoken]
        for text in random.Random(0).sample([text for text in texts if 4 <= len(text.split()) <= 8], count):
            yield [(word, read(cached_clip(voice, word, "hm_psi+jf_gongitsune"))) for word in text.split()]
        return
    turns = read_turns(data / name / "turns.jsonl")
    random.Random(0).shuffle(turns)
    for at in range(0, min(len(turns), 4 * count), 4):
        yield [(turn.text, read(turn.audio)) for turn in turns[at : at + 4]]


def joined(group, dice):
    """The sound, and each clip's start."""
    parts, starts = [], []
    for _, sound in group:
        parts.append(np.zeros(round(dice.choice(PAUSES) * RATE), np.float32))
        starts.append(sum(map(len, parts)) / RATE)
        parts.append(trimmed(sound))
    return np.concatenate([*parts, np.zeros(RATE // 2, np.float32)]), starts


def errors(texts, starts, words):
    """For each clip whose first letter was heard as a word's first letter, how late that word starts."""
    said, heard = [letters(text) for text in texts], [letters(word.text) for word in words]
    word_at = dict(zip(accumulate(map(len, heard), initial=0), words, strict=False))
    blocks = Levenshtein.editops("".join(said), "".join(heard)).as_matching_blocks()
    heard_at = {block.a + step: block.b + step for block in blocks for step in range(block.size)}
    for letter, start in zip(accumulate(map(len, said), initial=0), starts, strict=False):
        if word := word_at.get(heard_at.get(letter)):
            yield word.start - start


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sets", nargs="*", default=["words", "talks", "human"])
    parser.add_argument("--engines", nargs="*", default=["auto", "vosk"])
    parser.add_argument("--count", type=int, default=55, help="recordings to make of each set")
    given = parser.parse_args()
    for engine in given.engines:
        pipeline = Pipeline.load(engine=engine)
        for name in given.sets:
            dice, late, boundaries = random.Random(0), [], 0
            for group in groups(given.data, name, given.count):
                sound, starts = joined(group, dice)
                words = [word for result in pipeline.segments(sound, word_times=True) for word in result.words or ()]
                late += errors([text for text, _ in group], starts, words)
                boundaries += len(starts)
            within = np.mean(np.abs(late) <= TOLERANCE)
            print(
                f"{engine:8}{name:6} {within:.1%} within {TOLERANCE} s, median error {np.median(np.abs(late)):.3f} s;",
                f"{len(late)} of {boundaries} boundaries were heard as a word's start",
                flush=True,
            )
