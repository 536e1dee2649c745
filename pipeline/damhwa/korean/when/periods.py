"""Runs of days, and the calendar arithmetic on them. A day that does not exist raises ValueError."""

from calendar import THURSDAY, monthrange
from dataclasses import dataclass
from datetime import date, timedelta

LAST = -1  # the ordinal of 마지막, as in an RRULE


@dataclass(frozen=True)
class Period:
    """The days from `first` to `last`, both included."""

    first: date
    last: date

    def __str__(self) -> str:
        return str(self.first) if self.is_one_day else f"{self.first}/{self.last}"

    @property
    def is_one_day(self) -> bool:
        return self.first == self.last

    def part(self, first: int, last: int) -> "Period":
        """The days at these distances from the first day."""
        return Period(self.first + timedelta(first), self.first + timedelta(last))


def one_day(day: date) -> Period:
    return Period(day, day)


def week_of(day: date) -> Period:
    return one_day(day).part(-day.weekday(), 6 - day.weekday())


def add_months(day: date, count: int) -> date:
    """The same day of another month, or that month's last day if it is shorter."""
    year, month = divmod(day.year * 12 + day.month - 1 + count, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def months_from(year: int, month: int, count: int = 1) -> Period:
    first = date(year, month, 1)
    return Period(first, add_months(first, count) - timedelta(1))


def nth_weekday(month: Period, ordinal: int, weekday: int) -> date:
    if ordinal == LAST:
        return month.last - timedelta((month.last.weekday() - weekday) % 7)
    return month.first.replace(day=1 + (weekday - month.first.weekday()) % 7 + 7 * (ordinal - 1))


def nth_week(month: Period, ordinal: int) -> Period:
    """As in ISO 8601, a month's first week is the one with its first Thursday."""
    if ordinal == LAST:
        return week_of(nth_weekday(month, LAST, THURSDAY))
    week = week_of(nth_weekday(month, 1, THURSDAY) + timedelta(weeks=ordinal - 1))
    if week.first > month.last:
        raise ValueError(f"no week {ordinal} in {month}")
    return week
