"""An iCalendar file that other programs use too."""

import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout
from icalendar import Calendar, Component, Event

from damhwa.formats.text_files import decode_text
from damhwa.runtime.errors import DamhwaError, InputError
from damhwa.runtime.storage import digest, replacing

MAX_CALENDAR_BYTES = 50 * 2**20
# At the end of a line that holds no text, and is not folded.
_STRAY_SPACES = re.compile(r"(?m)^((?:BEGIN|END|RRULE|RECURRENCE|DT|TZ|DURATION|EXDATE|RDATE).*?) +$(?!\n[ \t])")
_LOCK_SECONDS, _TRIES = 10, 5


class ConflictError(DamhwaError):
    """Another program has changed the same event."""


Series = tuple[bytes, ...]
"""The VEVENTs that share a UID: an event, or a repeating one with its changed occurrences."""


@dataclass(frozen=True)
class Edit:
    before: Series
    after: Series

    @property
    def reversed(self) -> "Edit":
        return Edit(self.after, self.before)


def serialize(events: Sequence[Component]) -> Series:
    return tuple(event.to_ical() for event in events)


def _essence(series: Series) -> list[bytes]:
    """Exports stamp every event anew, which is no change."""
    return sorted(re.sub(rb"(?m)^DTSTAMP\b.*\n", b"", event) for event in series)


class _OvertakenError(Exception):
    pass


class CalendarFile:
    def __init__(self, path: str | Path) -> None:
        self.path = Path(path).expanduser().resolve()
        self._parsed: tuple[bytes, Calendar] | None = None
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

    def _parse(self, data: bytes) -> Calendar:
        # Lines are folded by bytes, so a fold may fall inside a Hangul letter.
        text = decode_text(re.sub(rb"\r?\n[ \t](?=[\x80-\xff])", b"", data), self.path).strip()
        text = _STRAY_SPACES.sub(r"\1", text)
        if not text:
            return Calendar(prodid="-//Damhwa//Schedule assistant//KO", version="2.0")
        try:
            if not re.match(r"(?is)BEGIN:VCALENDAR\n(?![ \t]).*\nEND:VCALENDAR$", text):
                raise ValueError("it should run from BEGIN:VCALENDAR to END:VCALENDAR")
            calendars = Calendar.from_ical(text.encode(), multiple=True)
            if len(calendars) != 1:
                raise ValueError(f"it holds {len(calendars)} calendars")
            if any(isinstance(event.get("UID"), list) for event in calendars[0].events):
                raise ValueError("an event has two UIDs")
        except (ValueError, KeyError, TypeError, AttributeError, OSError) as error:
            raise InputError(f"{self.path}: not readable as an iCalendar file: {error}") from error
        calendar: Calendar = calendars[0]
        for event in calendar.events:
            # Events are told apart by their UID, which files written by hand often lack.
            if "UID" not in event:
                event.add("UID", f"{digest(event.to_ical())}@damhwa")
        return calendar

    def read(self) -> Calendar:
        """The file as it is now. The result is the same object until the file changes, and must not be altered."""
        data = self._bytes()
        if self._parsed is None or self._parsed[0] != data:
            self._parsed = data, self._parse(data)
        return self._parsed[1]

    def _write(self, edits: Mapping[str, Edit]) -> None:
        data = self._bytes()
        calendar = self._parse(data)
        for uid, edit in edits.items():
            own = [event for event in calendar.events if event["UID"] == uid]
            if _essence(serialize(own)) != _essence(edit.before):
                raise ConflictError("another program has changed the event meanwhile")
            calendar.subcomponents = [
                part for part in calendar.subcomponents if not any(part is event for event in own)
            ]
            calendar.subcomponents += [Event.from_ical(event) for event in edit.after]
        with suppress(KeyError):  # it trips over a time zone that no event uses
            calendar.add_missing_timezones()
        with replacing(self.path) as draft:
            with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                file.write(calendar.to_ical())
                file.flush()
                os.fsync(file.fileno())
            # Other programs do not know our lock, so look once more at the last moment.
            if self._bytes() != data:
                raise _OvertakenError

    def apply(self, edits: Mapping[str, Edit]) -> None:
        """Make the edits, by UID, to the file as it is now: all of them, or none."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with suppress(Timeout), FileLock(self.path.with_name(f".{self.path.name}.lock"), timeout=_LOCK_SECONDS):
            for _ in range(_TRIES):
                with suppress(_OvertakenError):
                    return self._write(edits)
        raise TimeoutError("another program keeps writing the calendar")
