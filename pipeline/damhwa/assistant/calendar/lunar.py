"""Repetitions by the Korean lunar calendar."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, timedelta
from itertools import islice

from damhwa.korean.when.holidays import from_lunar, to_lunar

_LAST_YEAR = 2050  # of the library's tables
_LONG_MONTH = 30


def _days_in(year: int, month: int, day: int, *, leap: bool, skip: str) -> Iterator[date]:
    """A short month has no 30th. By custom its last day is kept, unless RFC 7529's SKIP says otherwise."""
    with suppress(ValueError):
        yield from_lunar(year, month, day if day > 0 else _LONG_MONTH, leap=leap)
        return
    if day in (_LONG_MONTH, -1) and (skip != "OMIT" or day < 0):
        with suppress(ValueError):
            yield from_lunar(year, month, _LONG_MONTH - 1, leap=leap) + timedelta(skip == "FORWARD" and day > 0)


def lunar_starts(parts: dict[str, str], first: datetime) -> Iterator[datetime]:
    """Raises ValueError at once if the rule cannot be followed."""
    own_year, own_month, own_day = to_lunar(first)
    if parts["FREQ"] not in ("YEARLY", "MONTHLY") or parts.keys() & {"BYDAY", "BYSETPOS", "BYYEARDAY"}:
        raise ValueError("not a lunar day of the month or the year")
    named = sorted((int(day) for day in parts.get("BYMONTHDAY", str(own_day)).split(",")), key=lambda day: day % 32)
    if min(named) < -1:
        raise ValueError("only the last day can be counted from the end")
    every = int(parts.get("INTERVAL", 1))
    first_month = int(parts.get("BYMONTH", "").removesuffix("L") or own_month)
    years = range(own_year, _LAST_YEAR + 1)
    if parts["FREQ"] == "YEARLY":
        months, step = [(year, first_month, False) for year in years[::every]], 1
    else:
        months = [(year, month, leap) for year in years for month in range(1, 13) for leap in (False, True)]
        months, step = months[2 * (first_month - 1) :], every
    skip = parts.get("SKIP", "")
    by_month = (
        [found for day in named for found in _days_in(year, month, day, leap=leap, skip=skip) if found >= first.date()]
        for year, month, leap in months
    )
    return (
        datetime.combine(day, first.time()) for days in islice(filter(None, by_month), 0, None, step) for day in days
    )
