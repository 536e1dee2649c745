"""doctor: what is installed, and what to do about the rest. It downloads nothing."""

import json
import platform
from collections.abc import Callable

from typer import Exit

from damhwa.cli import options
from damhwa.runtime.errors import DamhwaError


def _checks(whisper: str | None) -> dict[str, tuple[Callable[[], object], str]]:
    """Each part: how to look at it, and what to do if that fails."""
    from importlib.metadata import version

    from damhwa.asr.whisper.folder import whisper_folder
    from damhwa.inference.model import Model
    from damhwa.runtime.downloads import vosk_folder
    from damhwa.runtime.storage import cache_folder
    from damhwa.slu.encoder.published import encoder_folder
    from damhwa.tts.kokoro import kokoro_at_hand
    from damhwa.tts.system import SystemVoice

    def system_voice() -> str:
        voice = SystemVoice()
        return ", ".join([*voice.speakers(held_out=False), *voice.speakers(held_out=True)])

    def encoder() -> object:
        return encoder_folder(Model.load().heads().changes, fetch=False)

    def microphone() -> str:
        from damhwa.audio.microphone import input_device_name

        return input_device_name(None)

    on_first_use = "it is downloaded on first use; or set"
    return {
        "Damhwa": (lambda: f"{version('damhwa')} on Python {platform.python_version()}", ""),
        "cache": (cache_folder, "set DAMHWA_CACHE to a folder that you can write"),
        "default model": (lambda: Model.load().folder, "install Damhwa again"),
        "Vosk model": (lambda: vosk_folder(fetch=False), f"{on_first_use} DAMHWA_VOSK_MODEL"),
        "Whisper model": (lambda: whisper_folder(whisper, fetch=False), f"{on_first_use} DAMHWA_WHISPER_MODEL"),
        "encoder": (encoder, f"{on_first_use} DAMHWA_ENCODER_MODEL"),
        "kokoro voice": (kokoro_at_hand, f"{on_first_use} DAMHWA_KOKORO_STYLES"),
        "pyttsx3 voice": (system_voice, "only needed to speak"),
        "microphone": (microphone, "only `listen` needs it"),
    }


def doctor(whisper: options.WhisperName = None, as_json: options.Json = False) -> None:
    """Show what is installed and what is missing."""
    findings = []
    for part, (look, advice) in _checks(whisper).items():
        try:
            findings.append({"part": part, "state": "ok", "detail": str(look())})
        except (DamhwaError, OSError) as error:
            findings.append({"part": part, "state": "missing", "detail": f"{error}; {advice}"})
    if as_json:
        print("\n".join(json.dumps(finding, ensure_ascii=False) for finding in findings))
    else:
        from damhwa.cli.display import print_table

        print_table("", ("part", "state", "detail"), [list(finding.values()) for finding in findings])
    raise Exit(int(any(finding["state"] != "ok" for finding in findings[:3])))
