"""The time of day, as it is or as if it had been set."""

from collections.abc import Callable
from datetime import datetime

Clock = Callable[[], datetime]


def clock_from(start: datetime | None) -> Clock:
    """A clock that runs on from `start`, in local time."""
    if start is None:
        return datetime.now
    local_start = start.astimezone().replace(tzinfo=None) if start.tzinfo else start
    ahead = local_start - datetime.now()
    return lambda: datetime.now() + ahead
