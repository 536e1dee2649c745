"""The assistant at a microphone and a keyboard."""

import logging
import queue
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import count
from pathlib import Path

from damhwa.assistant.session import Assistant
from damhwa.assistant.voice import ReplyVoice
from damhwa.audio import Samples
from damhwa.audio.microphone import DeviceError, chime, microphone, play
from damhwa.formats.turn_files import json_line
from damhwa.inference.clips import Clip
from damhwa.runtime.errors import InputError
from damhwa.service.live import LiveTurns
from damhwa.service.session import Exchange
from damhwa.tts.clips import write_clip

log = logging.getLogger(__name__)

_ECHO_SECONDS = 0.35  # for the room, and the sound system's buffers, to fall quiet
_ALARM_CHECK_SECONDS = 1


@dataclass(frozen=True)
class Ring:
    text: str


class Recorder:
    """Adds the conversation to `folder`'s turn file, as a dialogue of its own."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._numbers = folder, count(1)
        self._dialogue = f"{datetime.now():%Y%m%d-%H%M%S-%f}"[:-3]
        folder.mkdir(parents=True, exist_ok=True)

    def add(self, exchange: Exchange, clip: Clip | None, now: datetime) -> None:
        if not exchange.reply or not exchange.heard.text:
            return
        heard, reply = (
            replace(
                turn,
                id=f"{self._dialogue}-{next(self._numbers)}",
                dialogue=self._dialogue,
                now=now.replace(microsecond=0),
                reasons=None,
                hypotheses=None,
            )
            for turn in (exchange.heard, exchange.reply)
        )
        if clip:
            write_clip(audio := self._folder / "audio" / f"{heard.id}.wav", clip.samples)
            heard = replace(heard, audio=audio)
        with (self._folder / "turns.jsonl").open("ab+") as file:
            # An editor may have left the last line without its end.
            file.seek(max(0, file.tell() - 1))
            start = "" if file.read(1) in (b"", b"\n") else "\n"
            file.write((start + "".join(json_line(turn, self._folder) + "\n" for turn in (heard, reply))).encode())


def _typed_lines() -> "queue.Queue[str | None]":
    lines = queue.Queue[str | None]()

    def read() -> None:
        # Unbuffered, so that this thread holds no lock when the program ends.
        with open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as raw:
            for line in raw:
                lines.put(line.decode(errors="replace").strip())
        lines.put(None)

    threading.Thread(target=read, daemon=True).start()
    return lines


@dataclass
class Terminal:
    assistant: Assistant
    voice: ReplyVoice
    recorder: Recorder | None = None
    _can_play: bool = True

    def _play(self, sound: Samples | None) -> bool:
        if sound is None or not self._can_play:
            return False
        try:
            play(sound)
        except DeviceError as error:
            log.warning("Replies are shown but not spoken: %s", error)
            self._can_play = False
        return self._can_play

    def _say(self, event: Exchange | Ring) -> bool:
        """Returns whether anything was played."""
        rang = isinstance(event, Ring) and self._play(chime())
        text = event.text if isinstance(event, Ring) else event.reply and event.reply.text
        return bool(text and self._can_play and self._play(self.voice.speak(text))) or rang

    def run(self, device: str | None, *, typed_only: bool) -> Iterator[str | Exchange | Ring]:
        """Partial texts, exchanges and alarms as they happen. Without a microphone it ends with standard input."""
        with nullcontext((16_000, queue.Queue[Samples]())) if typed_only else microphone(device) as (rate, blocks):
            live, lines, checked = LiveTurns(self.assistant, rate), _typed_lines(), 0.0
            log.info("%s; Ctrl-C ends.", "Type in Korean" if typed_only else "Listening. Speak or type in Korean")
            while True:
                events: list[str | Ring | tuple[Clip | None, Exchange]] = []
                if not lines.empty():
                    if (line := lines.get()) is None and typed_only:
                        return
                    try:
                        events += [(None, self.assistant.read(line))] if line else []
                    except InputError as error:
                        log.error("%s", error)
                elif time.monotonic() - checked > _ALARM_CHECK_SECONDS:
                    events, checked = [Ring(each.korean) for each in self.assistant.ringing()], time.monotonic()
                else:
                    with suppress(queue.Empty):
                        events += live.push(blocks.get(timeout=0.05), is_behind=blocks.qsize() > 1)
                for event in events:
                    if isinstance(event, tuple) and self.recorder:
                        self.recorder.add(event[1], event[0], self.assistant.clock())
                    yield (shown := event[1] if isinstance(event, tuple) else event)
                    if not isinstance(shown, str) and self._say(shown) and not typed_only:
                        # What the microphone took in meanwhile is our own voice.
                        time.sleep(_ECHO_SECONDS)
                        while not blocks.empty():
                            blocks.get()
                        live.reset()
