"""Values for spoken Korean dates and times. The conventions are in docs/values.md."""

from damhwa.korean.when.dates import resolve_date
from damhwa.korean.when.repetition import WEEKDAY_CODES
from damhwa.korean.when.tense import is_about_past
from damhwa.korean.when.times import falls_on_next_day, resolve_time
from damhwa.korean.when.value import Value

__all__ = ["WEEKDAY_CODES", "Value", "falls_on_next_day", "is_about_past", "resolve_date", "resolve_time"]
