"""Any program that writes a WAV."""

import re
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from damhwa.audio import Samples
from damhwa.korean.text import in_hangul
from damhwa.runtime.errors import UsageError, VoiceError
from damhwa.tts.clips import read_clip
from damhwa.tts.programs import TIMEOUT_SECONDS, run_program


class CommandVoice:
    """Runs `arguments` with no shell, filling in {text}, {output}, {speaker} and {rate}.

    Without {text}, the text goes to standard input; without {output}, the WAV is read from standard output.
    """

    name = "command"

    def __init__(
        self, arguments: Sequence[str], speakers: Sequence[str] = (), timeout: float = TIMEOUT_SECONDS
    ) -> None:
        if not arguments:
            raise UsageError("""the command voice needs --voice-command, such as '["say", "-o", "{output}"]'""")
        if not shutil.which(arguments[0]):
            raise VoiceError(f"there is no program {arguments[0]}")
        self._arguments, self._speakers, self._timeout = list(arguments), list(speakers) or ["default"], timeout

    def speakers(self, held_out: bool) -> Sequence[str]:
        return self._speakers[-1:] if held_out else self._speakers[:-1] or self._speakers

    def _uses(self, placeholder: str) -> bool:
        return any(placeholder in argument for argument in self._arguments)

    def recipe(self, text: str, speaker: str, rate: float) -> object:
        return self._arguments, in_hangul(text), speaker, rate if self._uses("{rate}") else 1

    def speak(self, text: str, speaker: str, rate: float) -> Samples:
        text = in_hangul(text).replace("\0", "").lstrip("-@/ ")  # or the program would take it for an option
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "clip.wav"
            values = {"text": text, "output": str(path), "speaker": speaker, "rate": f"{rate:g}"}
            arguments = [
                re.sub(r"\{(text|output|speaker|rate)\}", lambda m: values[m[1]], part) for part in self._arguments
            ]
            written = run_program(
                arguments[0], arguments, b"" if self._uses("{text}") else text.encode(), self._timeout
            )
            if not self._uses("{output}"):
                path.write_bytes(written)
            return read_clip(path)
