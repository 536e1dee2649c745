"""Voices by name, and the best one that this machine has."""

import logging
from dataclasses import dataclass

from damhwa.runtime.errors import UsageError, VoiceError
from damhwa.tts import Voice
from damhwa.tts.command import CommandVoice
from damhwa.tts.kokoro import KokoroVoice
from damhwa.tts.system import USES_ESPEAK, SystemVoice

log = logging.getLogger(__name__)

NO_VOICE = "none"
"""In a mix of voices, the share of a corpus that stays text."""


@dataclass(frozen=True)
class VoiceChoice:
    """A voice as plain data, for a worker process or a run's settings."""

    name: str
    command: tuple[str, ...] = ()
    speakers: tuple[str, ...] = ()
    share: float = 1
    """Its weight when several voices divide a corpus."""

    def open(self, threads: int = 1) -> Voice:
        match self.name:
            case "kokoro":
                return KokoroVoice(threads)
            case "pyttsx3":
                return SystemVoice()
            case "command":
                return CommandVoice(self.command, self.speakers)
        raise UsageError(f"there is no voice {self.name!r}; choose kokoro, pyttsx3 or command")


def default_voice() -> VoiceChoice:
    """A real Korean system voice beats Kokoro's accent, which beats eSpeak."""
    best, other = map(VoiceChoice, ("kokoro", "pyttsx3") if USES_ESPEAK else ("pyttsx3", "kokoro"))
    try:
        best.open()
    except VoiceError as error:
        log.warning("Using the %s voice, which is harder to understand: %s", other.name, error)
        return other
    return best
