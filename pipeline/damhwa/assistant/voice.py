"""The assistant's replies as sound."""

import logging

from damhwa.audio import Samples
from damhwa.runtime.errors import DamhwaError
from damhwa.runtime.workers import cores
from damhwa.tts import Voice
from damhwa.tts.choice import VoiceChoice

log = logging.getLogger(__name__)


class ReplyVoice:
    """Replies are not cached, since they tell of the user's calendar. Without a voice they are only shown."""

    def __init__(self, choice: VoiceChoice | None) -> None:
        self._voice: Voice | None = None
        try:
            self._voice = choice.open(min(4, cores())) if choice else None
        except DamhwaError as error:
            log.warning("Replies are shown but not spoken: %s", error)

    def speak(self, text: str) -> Samples | None:
        try:
            return self._voice.speak(text, self._voice.speakers(held_out=False)[0], 1) if self._voice else None
        except DamhwaError as error:
            log.warning("Cannot speak the reply: %s", error)
            return None
