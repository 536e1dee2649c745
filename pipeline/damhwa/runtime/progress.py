"""Progress on standard error, with the time left."""

import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console

log = logging.getLogger(__name__)

_SECONDS_BETWEEN_LINES = 60


@cache
def error_console() -> "Console":
    from rich.console import Console

    return Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


@dataclass(frozen=True)
class Bar:
    advance: Callable[[float], None]
    note: Callable[[str], None]


class _LogLines:
    def __init__(self, description: str, total: float) -> None:
        self._description, self._total, self._done = description, total, 0.0
        self._began = self._last_line = time.monotonic()

    def advance(self, amount: float) -> None:
        self._done += amount
        if 0 < self._done < self._total and (now := time.monotonic()) - self._last_line >= _SECONDS_BETWEEN_LINES:
            left, self._last_line = timedelta(seconds=round((now - self._began) * (self._total / self._done - 1))), now
            log.info("%s: %d of %d, about %s left", self._description, self._done, self._total, left)


@contextmanager
def progress(description: str, total: float) -> Iterator[Bar]:
    """A terminal gets a bar, and a log file a line a minute."""
    if not sys.stderr.isatty() or not total:
        yield Bar(_LogLines(description, total).advance, lambda note: None)
        return
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=error_console(), redirect_stdout=False, transient=True) as bars:
        bar = bars.add_task(description, total=total)
        yield Bar(
            lambda amount: bars.advance(bar, amount), lambda note: bars.update(bar, description=f"{description} {note}")
        )
