"""What a span resolves to."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Value:
    """The likeliest reading, the other readings, and the day of a time that counts from now."""

    value: str
    alternatives: tuple[str, ...] = ()
    date: str | None = None
    unit: str | None = None
    """A number's counter."""


def from_readings(readings: Iterable[str]) -> Value | None:
    """The value of readings given likeliest first; None if there are none."""
    distinct = tuple(dict.fromkeys(readings))
    return Value(distinct[0], distinct[1:]) if distinct else None
