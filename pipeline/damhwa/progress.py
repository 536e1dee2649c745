"""Progress bars on standard error, with the time left."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console


@cache
def error_console() -> "Console":
    from rich.console import Console

    return Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


@dataclass(frozen=True)
class Bar:
    advance: Callable[[float], None]
    note: Callable[[str], None]


@contextmanager
def progress(description: str, total: float) -> Iterator[Bar]:
    """Only a terminal gets a bar."""
    from rich.progress import MofNCompleteColumn, Progress

    console = error_console()
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(
        *columns, console=console, disable=not (console.is_terminal and total), redirect_stdout=False, transient=True
    ) as bars:
        bar = bars.add_task(description, total=total)
        yield Bar(
            lambda amount: bars.advance(bar, amount), lambda note: bars.update(bar, description=f"{description} {note}")
        )
