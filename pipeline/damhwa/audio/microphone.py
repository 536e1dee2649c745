"""The microphone and the speaker, through PortAudio."""

import queue
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import soxr

from damhwa.audio import RATE, Samples
from damhwa.audio.reading import to_mono
from damhwa.runtime.errors import DamhwaError

_BLOCK_SECONDS = 0.05
_MOST_WAITING_BLOCKS = 1200


class DeviceError(DamhwaError):
    """No sound system, or no such device."""


def _portaudio() -> Any:
    try:
        import sounddevice
    except OSError as error:
        raise DeviceError(
            "PortAudio is missing; install it (apt-get install libportaudio2), or type with --typed"
        ) from error
    return sounddevice


def input_devices() -> list[str]:
    return [
        f"{device['index']}: {device['name']}"
        for device in _portaudio().query_devices()
        if device["max_input_channels"]
    ]


def _input_device(name: str | None) -> dict[str, Any]:
    sounddevice = _portaudio()
    try:
        return dict(sounddevice.query_devices(int(name) if name and name.isdigit() else name, "input"))
    except (ValueError, sounddevice.PortAudioError) as error:
        others = input_devices()
        advice = f"choose one with --device ({'; '.join(others)})" if others else "plug one in and allow access to it"
        raise DeviceError(f"no microphone{f' {name!r}' if name else ''}: {advice}, or type with --typed") from error


def input_device_name(name: str | None) -> str:
    return str(_input_device(name)["name"])


@contextmanager
def microphone(name: str | None) -> Iterator[tuple[int, "queue.Queue[Samples]"]]:
    """Yields the device's own rate, and the queue that its blocks arrive in."""
    sounddevice, device = _portaudio(), _input_device(name)
    rate, blocks = int(device["default_samplerate"]), queue.Queue[Samples](_MOST_WAITING_BLOCKS)

    def arrive(block: np.ndarray, *_: object) -> None:
        if not blocks.full():
            blocks.put(to_mono(block.T).copy())

    try:
        channels = min(2, device["max_input_channels"])  # an interface may have its microphone on either
        stream = sounddevice.InputStream(
            rate, round(rate * _BLOCK_SECONDS), device["index"], channels, "float32", callback=arrive
        )
        stream.start()
    except sounddevice.PortAudioError as error:
        raise DeviceError(
            f"cannot open {device['name']} ({error}); close other programs that use it, or choose --device"
        ) from error
    try:
        yield rate, blocks
    finally:
        stream.close()


def play(samples: Samples) -> None:
    """Returns when the sound has ended."""
    sounddevice = _portaudio()
    try:
        rate = sounddevice.query_devices(kind="output")["default_samplerate"]
        sounddevice.play(soxr.resample(samples, RATE, rate), rate, blocking=True)
    except (ValueError, sounddevice.PortAudioError) as error:
        raise DeviceError(f"cannot play sound ({error})") from error


def chime() -> Samples:
    seconds = np.arange(round(0.3 * RATE)) / RATE
    return np.tile(0.4 * np.sin(2 * np.pi * 880 * seconds) * np.exp(-12 * seconds), 3).astype(np.float32)
