"""The system's Korean voice through pyttsx3: SAPI on Windows, the Mac's own, and eSpeak NG elsewhere."""

import json
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from damhwa.audio import Samples
from damhwa.errors import VoiceError
from damhwa.korean.pronunciation import pronounce
from damhwa.korean.text import in_hangul
from damhwa.tts.clips import TIMEOUT_SECONDS, read_clip

USES_ESPEAK = sys.platform not in ("win32", "darwin")
# The most intelligible settings that tools/benchmarks/espeak.py found.
_ESPEAK_TRAINING = ("ko+edward2", "ko+edward", "ko+klatt4")
_ESPEAK_HELD_OUT = ("ko+klatt2",)
_ESPEAK_WORDS_A_MINUTE, _ESPEAK_PITCH = 230, 50
_WORDS_A_MINUTE = 180


class SystemVoice:
    name = "pyttsx3"

    def __init__(self) -> None:
        self._process: subprocess.Popen[str] | None = None
        self._voices: list[str] = self._start()["voices"]
        if not self._voices:
            self.close()
            raise VoiceError("the system has no Korean voice; add one in its speech settings, or use --voice kokoro")

    def _start(self) -> dict[str, Any]:
        script = Path(__file__).with_name("system_process.py")
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(
            [sys.executable, "-P", str(script)], stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True
        )
        return self._exchange("")

    def _exchange(self, request: str) -> dict[str, Any]:
        process = self._process
        assert process and process.stdin and process.stdout
        watchdog = threading.Timer(TIMEOUT_SECONDS, process.kill)
        watchdog.start()
        try:
            process.stdin.write(request)
            process.stdin.flush()
            answer: dict[str, Any] = json.loads(process.stdout.readline())
        except (OSError, ValueError):
            answer = {"error": "it hung or crashed"}
        finally:
            watchdog.cancel()
        if "error" in answer:
            self.close()
            hint = "; it needs eSpeak NG (apt-get install espeak-ng)" if USES_ESPEAK else ""
            raise VoiceError(f"the system voice failed ({answer['error']}){hint}")
        return answer

    def speakers(self, held_out: bool) -> Sequence[str]:
        if USES_ESPEAK:
            return _ESPEAK_HELD_OUT if held_out else _ESPEAK_TRAINING
        return self._voices[-1:] if held_out else self._voices[:-1] or self._voices

    def recipe(self, text: str, speaker: str, rate: float) -> dict[str, Any]:
        if not USES_ESPEAK:
            return {"text": in_hangul(text), "properties": {"voice": speaker, "rate": round(_WORDS_A_MINUTE * rate)}}
        # eSpeak knows few of Korean's sound changes, and stresses every word.
        properties = {"voice": speaker, "rate": round(_ESPEAK_WORDS_A_MINUTE * rate), "pitch": _ESPEAK_PITCH}
        return {"text": pronounce(text.replace(" ", "")).replace(" ", "").replace("[", ""), "properties": properties}

    def render(self, recipe: dict[str, Any]) -> Samples:
        if self._process is None:
            self._start()
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "clip.wav"
            self._exchange(json.dumps(recipe | {"path": str(path)}) + "\n")
            return read_clip(path)

    def speak(self, text: str, speaker: str, rate: float) -> Samples:
        return self.render(self.recipe(text, speaker, rate))

    def close(self) -> None:
        if self._process:
            self._process.kill()
            self._process.communicate()
            self._process = None
