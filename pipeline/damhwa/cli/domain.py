"""domain new and domain check."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Typer

from damhwa.cli.options import printable

domain_app = Typer(help="Describe a domain of your own.", no_args_is_help=True)


@domain_app.command()
def new(folder: Annotated[Path, Argument(help="A new or empty folder.")]) -> None:
    """Write a small working domain to start from."""
    from damhwa.corpus.checking import new_domain

    new_domain(folder)
    print(f"Wrote an example domain in {folder}. Edit it, then run: damhwa domain check {folder}")


@domain_app.command()
def check(
    folder: Annotated[Path | None, Argument(help="A domain folder; by default the built-in one.")] = None,
) -> None:
    """Report mistakes by file and line, words that Vosk cannot say, and thin coverage."""
    from damhwa.corpus.checking import thin_coverage, unsayable_words
    from damhwa.corpus.domain import DomainError, load_domain

    try:
        domain = load_domain(folder)
    except DomainError as error:
        print(*(printable(f"error: {mistake}") for mistake in error.mistakes), sep="\n")
        raise Exit(1) from None
    warnings = [*unsayable_words(domain), *thin_coverage(domain)]
    for warning in warnings:
        print(printable(f"warning: {warning}"))
    phrasings, values = (sum(map(len, part.values())) for part in (domain.phrasings, domain.words))
    written = sum(len(each.turns) for each in domain.written)
    sizes = f"{phrasings} phrasings, {written} marked-up turns, {values} list lines"
    print(f"{domain.tags.name}: {sizes}, no mistakes, {len(warnings)} warnings")
