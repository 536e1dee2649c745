"""The system's Korean voice through pyttsx3: SAPI on Windows, the Mac's own, and eSpeak NG elsewhere."""

import json
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from damhwa.audio import Samples
from damhwa.korean.pronunciation import pronounce
from damhwa.korean.text import in_hangul
from damhwa.runtime.errors import VoiceError
from damhwa.tts.clips import read_clip
from damhwa.tts.programs import run_program

USES_ESPEAK = sys.platform not in ("win32", "darwin")
# The most intelligible settings that tools/benchmarks/espeak.py found.
_ESPEAK_TRAINING = ("ko+edward2", "ko+f2")
_ESPEAK_HELD_OUT = ("ko+benjamin",)
_ESPEAK_WORDS_A_MINUTE, _ESPEAK_PITCH = 170, 50
_WORDS_A_MINUTE = 180


def _run(request: dict[str, Any], path: Path) -> None:
    script = Path(__file__).with_name("system_process.py")
    run_program("pyttsx3", [sys.executable, "-P", str(script)], json.dumps(request | {"path": str(path)}).encode())


class SystemVoice:
    name = "pyttsx3"

    def __init__(self) -> None:
        advice = (
            "install eSpeak NG (apt-get install espeak-ng)"
            if USES_ESPEAK
            else "add one in the system's speech settings"
        )
        with tempfile.TemporaryDirectory() as folder:
            try:
                _run({}, listing := Path(folder) / "voices.json")
            except VoiceError as error:
                raise VoiceError(f"no Korean system voice ({error}); {advice}") from error
            self._voices: list[str] = json.loads(listing.read_text())
        if not self._voices:
            raise VoiceError(f"no Korean system voice; {advice}")

    def speakers(self, held_out: bool) -> Sequence[str]:
        if USES_ESPEAK:
            return _ESPEAK_HELD_OUT if held_out else _ESPEAK_TRAINING
        return self._voices[-1:] if held_out else self._voices[:-1] or self._voices

    def recipe(self, text: str, speaker: str, rate: float) -> dict[str, Any]:
        if not USES_ESPEAK:
            return {"text": in_hangul(text), "properties": {"voice": speaker, "rate": round(_WORDS_A_MINUTE * rate)}}
        # eSpeak knows few of Korean's sound changes, and stresses every word.
        properties = {"voice": speaker, "rate": round(_ESPEAK_WORDS_A_MINUTE * rate), "pitch": _ESPEAK_PITCH}
        return {"text": pronounce(text).replace(" ", "").replace("[", ""), "properties": properties}

    def render(self, recipe: dict[str, Any]) -> Samples:
        with tempfile.TemporaryDirectory() as folder:
            _run(recipe, path := Path(folder) / "clip.wav")
            return read_clip(path)

    def speak(self, text: str, speaker: str, rate: float) -> Samples:
        return self.render(self.recipe(text, speaker, rate))
