"""Voices: anything that turns Korean text into sound."""

from collections.abc import Sequence
from typing import Protocol

from damhwa.audio import Samples


class Voice(Protocol):
    name: str

    def speakers(self, held_out: bool) -> Sequence[str]:
        """The speakers for training, or those kept for the test split."""

    def recipe(self, text: str, speaker: str, rate: float) -> object:
        """All that decides the sound of this clip. Clips are cached under it."""

    def speak(self, text: str, speaker: str, rate: float) -> Samples:
        """`rate` is 1 at the voice's usual pace."""
