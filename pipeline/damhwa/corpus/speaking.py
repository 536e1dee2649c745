"""User turns spoken by TTS voices."""

import logging
import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from damhwa.core.turns import Turn
from damhwa.korean.text import letters
from damhwa.runtime.errors import VoiceError
from damhwa.runtime.packed import Packed
from damhwa.runtime.progress import Bar, progress
from damhwa.runtime.storage import replacing
from damhwa.runtime.workers import Workers
from damhwa.tts import Voice
from damhwa.tts.choice import NO_VOICE, VoiceChoice
from damhwa.tts.clips import cached_clip, clip_name

log = logging.getLogger(__name__)

RATES = (0.9, 1.0, 1.0, 1.1)
_TRIES = 2
_MOST_FAILURES_IN_A_ROW = 5


@dataclass(frozen=True)
class _Take:
    voice: VoiceChoice
    text: str
    speaker: str
    rate: float
    path: Path


@cache
def _opened(choice: VoiceChoice) -> Voice:
    return choice.open()


def _speak(clip: _Take) -> bytes | VoiceError:
    """The clip's file, rather than its path: a Dask worker may be on another machine."""
    for _ in range(_TRIES):
        try:
            return cached_clip(_opened(clip.voice), clip.text, clip.speaker, clip.rate).read_bytes()
        except VoiceError as error:
            failure = error
    return failure


def _planned(
    turn: Turn, voices: Sequence[VoiceChoice], folder: Path, rates: Sequence[float], seed: int
) -> tuple[Turn, _Take | None]:
    """The turn as it will be once spoken, and its clip if that is still to be made."""
    text = turn.spoken or turn.text
    if turn.speaker != "user" or turn.audio or not text or not letters(text):
        return turn, None
    dice, is_test = random.Random(f"{seed}/{turn.dialogue or turn.id}"), turn.split == "test"
    choice = voices[0] if is_test else dice.choices(voices, [each.share for each in voices])[0]
    if choice.name == NO_VOICE:
        return turn, None
    voice = _opened(choice)
    speaker, rate = dice.choice(voice.speakers(is_test)), dice.choice(rates)
    path = folder / clip_name(voice, text, speaker, rate)
    spoken = replace(turn, audio=path, voice=f"{voice.name}:{speaker}", status=None, message=None)
    return spoken, None if path.exists() else _Take(choice, text, speaker, rate, path)


def speak(
    turns: Iterable[Turn],
    voices: Sequence[VoiceChoice],
    folder: Path,
    workers: Workers,
    rates: Sequence[float] = RATES,
    seed: int = 0,
) -> Iterator[Turn]:
    """Give each user turn without audio a clip in `folder`. One that cannot be spoken gets an error status.

    A dialogue keeps one speaker. The first voice speaks the whole test split, with speakers that training never hears.
    """
    plan = Packed(_planned(turn, voices, folder, rates, seed) for turn in turns)
    failures: dict[Path | None, VoiceError] = {}

    def unspoken(bar: Bar) -> Iterator[_Take]:
        for clip in filter(None, (clip for _, clip in plan)):
            if clip.path.exists() or clip.path in failures:  # an earlier turn had the same words
                bar.advance(1)
            else:
                yield clip

    in_a_row = 0
    with progress("Speaking", sum(clip is not None for _, clip in plan)) as bar:
        for clip, sound in workers.map(_speak, unspoken(bar)):
            in_a_row = in_a_row + 1 if isinstance(sound, VoiceError) else 0
            if isinstance(sound, bytes):
                with replacing(clip.path) as draft:
                    draft.write_bytes(sound)
            elif in_a_row == _MOST_FAILURES_IN_A_ROW:
                raise sound
            else:
                log.warning("%s", sound)
                failures[clip.path] = sound
            bar.advance(1)
    return (
        replace(turn, audio=None, status="error", message=str(failures[turn.audio])) if turn.audio in failures else turn
        for turn, _ in plan
    )
