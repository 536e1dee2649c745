"""Running a voice's program."""

import subprocess
from collections.abc import Sequence

from damhwa.runtime.errors import VoiceError

TIMEOUT_SECONDS = 60


def run_program(name: str, arguments: Sequence[str], given: bytes, timeout: float = TIMEOUT_SECONDS) -> bytes:
    """Its standard output. A program that hangs is ended."""
    try:
        done = subprocess.run(arguments, input=given, capture_output=True, timeout=timeout, check=False)
    except subprocess.TimeoutExpired:
        raise VoiceError(f"{name} gave no answer in {timeout:g} s") from None
    except OSError as error:
        raise VoiceError(f"cannot run {name}: {error.strerror}") from error
    if done.returncode:
        complaint = done.stderr.decode(errors="replace").strip().rpartition("\n")[2][:200]
        raise VoiceError(f"{name} ended with status {done.returncode}: {complaint}")
    return done.stdout
