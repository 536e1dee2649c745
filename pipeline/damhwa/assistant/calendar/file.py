"""Where a calendar is kept: an iCalendar file that other programs use too, or memory."""

import os
import re
from collections import deque
from contextlib import suppress
from datetime import tzinfo
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout
from tzlocal import get_localzone

from damhwa.assistant.calendar.agenda import Agenda
from damhwa.assistant.calendar.document import Document, Edits
from damhwa.assistant.calendar.lines import NEWLINE, unfolded
from damhwa.assistant.wording import Phrase
from damhwa.formats.text_files import decode_text
from damhwa.runtime.errors import InputError, UsageError
from damhwa.runtime.storage import replacing

MAX_CALENDAR_BYTES = 50 * 2**20
_LOCK_SECONDS, _TRIES = 10, 5
_UNDO_STEPS = 20
_HANGUL, _MOST_BROKEN = re.compile("[가-힣]"), 0.5  # CP949 read as UTF-8 is nearly all broken


class Step(NamedTuple):
    what: Phrase
    edits: Edits


def local_zone() -> tzinfo:
    try:
        return get_localzone()
    except (LookupError, ValueError):
        raise UsageError(
            "the system's time zone has no name that calendars know; set TZ, as in TZ=Asia/Seoul"
        ) from None


class ScratchCalendar:
    """It lasts as long as the object."""

    def __init__(self, zone: tzinfo | None = None) -> None:
        self._agenda = Agenda(Document(b"", zone or local_zone()))
        self.history: deque[Step] = deque(maxlen=_UNDO_STEPS)
        """What can be undone. It outlasts a conversation."""

    def _take(self, data: bytes) -> None:
        earlier = self._agenda.document
        self._agenda = Agenda(Document(data, earlier.zone, earlier), self._agenda)

    def read(self) -> Agenda:
        """The same object until the calendar changes."""
        return self._agenda

    def apply(self, edits: Edits) -> None:
        """Make the edits to the calendar as it is now: all of them, or none."""
        self._take(self._agenda.document.edited(edits))


class _OvertakenError(Exception):
    pass


class CalendarFile(ScratchCalendar):
    def __init__(self, path: str | Path, zone: tzinfo | None = None) -> None:
        super().__init__(zone)
        self.path, self._data = Path(path).expanduser().resolve(), b""
        if not self.path.exists():
            self.apply({})
        self.read()

    def _bytes(self) -> bytes:
        try:
            if self.path.stat().st_size > MAX_CALENDAR_BYTES:
                raise InputError(f"{self.path}: larger than the limit of {MAX_CALENDAR_BYTES // 2**20} MiB")
            return self.path.read_bytes()
        except FileNotFoundError:
            return b""

    def _in_utf8(self, data: bytes) -> bytes:
        """UTF-8 stays byte for byte, even where a fold or an export has cut a letter."""
        text = unfolded(data).decode(errors="replace")
        if text.count("\ufffd") <= _MOST_BROKEN * len(_HANGUL.findall(text)) and "\0" not in text:
            return data
        return decode_text(data, self.path).encode().replace(b"\n", NEWLINE)

    def read(self) -> Agenda:
        if (data := self._bytes()) != self._data:
            try:
                self._take(self._in_utf8(data))
            except ValueError as error:
                raise InputError(f"{self.path}: not readable as an iCalendar file: {error}") from error
            self._data = data
        return self._agenda

    def _write(self, edits: Edits) -> None:
        edited = self.read().document.edited(edits)
        with replacing(self.path) as draft:
            with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                file.write(edited)
                file.flush()
                os.fsync(file.fileno())
            # Other programs do not know our lock, so look once more at the last moment.
            if self._bytes() != self._data:
                raise _OvertakenError
        self._take(edited)
        self._data = edited

    def apply(self, edits: Edits) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with suppress(Timeout), FileLock(self.path.with_name(f".{self.path.name}.lock"), timeout=_LOCK_SECONDS):
            for _ in range(_TRIES):
                with suppress(_OvertakenError):
                    return self._write(edits)
        raise TimeoutError("another program keeps writing the calendar")
