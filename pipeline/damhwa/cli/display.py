"""Results and tables for people."""

from collections.abc import Iterable, Sequence
from datetime import timedelta

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from damhwa.cli.options import printable
from damhwa.core.turns import Entity, Turn

_REASONS_SHOWN = 4
_NO_WORDS = {False: "(no speech)", True: "(not understood)"}
_STATUS_STYLES = {"ok": "green", "unsure": "yellow", "no-speech": "dim", "error": "red"}

console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    table = Table(*header, box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for row in rows:
        table.add_row(*map(printable, row))
    if title:
        console.print(f"\n{title}\n", style="bold")
    # A pipe has no width, and its reader wants each row on one line.
    Console(markup=False, highlight=False, emoji=False, width=None if console.is_terminal else 200).print(table)


def _entity(entity: Entity) -> str:
    readings = " or ".join(filter(None, (entity.value, *entity.alternatives)))
    name = f"{entity.type}/{entity.role}" if entity.role else entity.type
    return f"{name}: {entity.text}" + (f" ({readings})" if readings else "")


def meaning(result: Turn) -> str:
    requests = (
        (each.speech_act, each.concept, *map(_entity, each.entities or ())) for each in result.parts or [result]
    )
    return printable("  +  ".join("  ".join(filter(None, words)) for words in requests))


def _status(result: Turn) -> Text:
    confidence = f"{result.confidence:.2f}" if result.form and result.confidence is not None else None
    return Text(
        " ".join(filter(None, (result.status, confidence, result.engine))), _STATUS_STYLES.get(result.status or "", "")
    )


def print_line(result: Turn) -> None:
    at = f" {timedelta(seconds=int(result.start or 0))}" if "#" in result.id else ""
    words = printable(result.text or result.message or "").replace("\n", " ")
    console.print(
        Text(printable(result.id) + at, "dim"), Text(words, "bold"), meaning(result), _status(result), sep="  "
    )
    if result.words:
        console.print(printable("  ".join(f"{word.start:.2f} {word.text}" for word in result.words)), style="dim")


def print_in_full(result: Turn) -> None:
    console.print(printable(result.text or result.message or _NO_WORDS[result.status == "unsure"]), style="bold")
    console.print(*filter(None, (meaning(result), _status(result))), sep="  ")
    if result.words:
        console.print()
        print_table("", ("start", "end", "word"), ((f"{w.start:.2f}", f"{w.end:.2f}", w.text) for w in result.words))
    if result.hypotheses and result.reasons is not None:
        console.print()
        rows = [
            (
                str(rank),
                str(h.extra["was"]),
                h.text,
                h.engine or "",
                "" if h.score is None else f"{h.score:.1f}",
                f"{h.extra['ranker_score']:.1f}",
            )
            for rank, h in enumerate(result.hypotheses, 1)
        ]
        print_table("", ("rank", "was", "hypothesis", "from", "score", "ranker"), rows)
    if result.reasons:
        console.print("\nwhy:", reasons(result))


def reasons(result: Turn) -> str:
    return ", ".join(
        f"{name} {share:+.1f}" for name, share in list((result.reasons or {}).items())[:_REASONS_SHOWN] if share > 0
    )
