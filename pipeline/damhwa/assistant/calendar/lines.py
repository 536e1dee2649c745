"""iCalendar's lines and components, kept as their bytes. A parser that writes them back would change or drop some."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from icalendar import vText
from icalendar.parser import Contentline

from damhwa.korean.text import compose

NEWLINE = b"\r\n"
_WITH_ITS_FOLDS = re.compile(rb"[^\r\n]+(?:[\r\n]+[ \t][^\r\n]*)*[\r\n]*")
_FOLD = re.compile(rb"[\r\n]+[ \t]")
_PROPERTY = re.compile(r'([\w-]+) *(?:(;(?:"[^"]*"|[^":])*)?:|[;=](?=FREQ=))(.*)')
_PARAMETER = re.compile(r';\s*([\w-]+)=("[^"]*"|[^;]*)')
_ESCAPE = re.compile(r"\\([nN,;\\])")


def unfolded(raw: bytes) -> bytes:
    """Lines are folded by bytes, so a fold may fall inside a Hangul letter."""
    return _FOLD.sub(b"", raw)


class ContentLine(NamedTuple):
    raw: bytes
    name: str = ""
    """Empty if the line cannot be read."""
    parameters: str = ""
    value: str = ""

    @classmethod
    def read(cls, raw: bytes) -> "ContentLine":
        found = _PROPERTY.match(unfolded(raw).decode(errors="replace"))
        return cls(raw, found[1].upper(), found[2] or "", found[3].strip()) if found else cls(raw)

    @classmethod
    def of(cls, name: str, value: object, parameters: str = "") -> "ContentLine":
        return cls(Contentline(f"{name}{parameters}:{value}").to_ical() + NEWLINE, name, parameters, str(value))

    @classmethod
    def of_text(cls, name: str, text: str) -> "ContentLine":
        return cls.of(name, vText(text).to_ical().decode())

    def parameter(self, wanted: str) -> str:
        found = (value for name, value in _PARAMETER.findall(self.parameters) if name.upper() == wanted)
        return next(found, "").strip('" ')

    @property
    def text(self) -> str:
        """The value on one line."""
        plain = _ESCAPE.sub(lambda escape: " " if escape[1] in "nN" else escape[1], self.value)
        return " ".join(compose(plain).split())


@dataclass(frozen=True)
class Component:
    """From a BEGIN line to its END."""

    raw: bytes

    @classmethod
    def of(cls, kind: str, parts: Iterable["ContentLine | Component"] = ()) -> "Component":
        return cls._joined([ContentLine.of("BEGIN", kind), *parts, ContentLine.of("END", kind)])

    @classmethod
    def _joined(cls, parts: Iterable["ContentLine | Component"]) -> "Component":
        return cls(b"".join(part.raw for part in parts))

    @cached_property
    def _parts(self) -> "list[ContentLine | Component]":
        first, *rest = map(ContentLine.read, _WITH_ITS_FOLDS.findall(self.raw))
        parts: list[ContentLine | Component] = [first]
        inner: list[ContentLine] = []
        for line in rest:
            (inner if inner or line.name == "BEGIN" else parts).append(line)
            if inner and line.name == "END" and line.value.upper() == inner[0].value.upper():
                parts.append(self._joined(inner))
                inner = []
        return [*parts, *inner]

    @cached_property
    def _by_name(self) -> dict[str, list[ContentLine]]:
        lines: dict[str, list[ContentLine]] = {}
        for part in self._parts:
            if isinstance(part, ContentLine):
                lines.setdefault(part.name, []).append(part)
        return lines

    def lines(self, name: str) -> list[ContentLine]:
        """An empty value is as good as no line."""
        return [line for line in self._by_name.get(name, ()) if line.value]

    def text(self, name: str) -> str:
        return next((line.text for line in self.lines(name)), "")

    @property
    def children(self) -> "list[Component]":
        return [part for part in self._parts if isinstance(part, Component)]

    def _end_of_properties(self) -> int:
        ends = (at for at, part in enumerate(self._parts) if isinstance(part, Component) or part.name == "END")
        return next(ends, len(self._parts))

    def with_lines(self, name: str, *lines: ContentLine) -> "Component":
        """They take the place of the lines that have this name."""
        places = [at for at, part in enumerate(self._parts) if isinstance(part, ContentLine) and part.name == name]
        first = places[0] if places else self._end_of_properties()
        later = [part for at, part in enumerate(self._parts) if at >= first and at not in places]
        return self._joined([*self._parts[:first], *lines, *later])

    def adding(self, part: "ContentLine | Component") -> "Component":
        at = self._end_of_properties()
        return self._joined([*self._parts[:at], part, *self._parts[at:]])

    def without(self, child: "Component") -> "Component":
        return self._joined(part for part in self._parts if part != child)

    def essence(self) -> list[bytes]:
        """Its lines, without what differs between two exports of the same event."""
        lines = (line.strip() for line in unfolded(self.raw).splitlines())
        return sorted(line for line in lines if not line.upper().startswith((b"DTSTAMP", b"LAST-MOD", b"SEQUENCE")))
