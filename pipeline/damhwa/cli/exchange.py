"""Corpora from and to other formats."""

import logging
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from damhwa.cli import options
from damhwa.cli.corpus import CorpusFile, check_corpus_output, corpus_app, write_corpus
from damhwa.runtime.errors import InputError

log = logging.getLogger(__name__)


class ImportFormat(StrEnum):
    MASSIVE = "massive"
    SPEECHACT = "speechact"
    KALDI = "kaldi"
    CSV = "csv"


class ExportFormat(StrEnum):
    KALDI = "kaldi"
    LHOTSE = "lhotse"
    NEMO = "nemo"
    AUDIOFOLDER = "audiofolder"
    PAIRS = "pairs"


@corpus_app.command("import")
def import_corpus(
    source: Annotated[Path, Argument(help="MASSIVE JSONL, SpeechAct JSON, a Kaldi data folder or a CSV file.")],
    output: options.CorpusOutput,
    source_format: Annotated[
        ImportFormat | None, Option("--format", help="By default, recognised from the source.")
    ] = None,
    mapping: Annotated[
        Path | None,
        Option("--map", exists=True, dir_okay=False, help="The source's columns and tags to ours: YAML or CSV."),
    ] = None,
) -> None:
    """Turn another corpus into a turn file."""
    from damhwa.formats.importing import import_turns

    check_corpus_output(output, *filter(None, (source, mapping)))
    write_corpus(output, import_turns(source, source_format, mapping))


@corpus_app.command("export")
def export_corpus(
    file: CorpusFile,
    layout: Annotated[ExportFormat, Option("--format", help="The toolkit's layout; pairs are n-best lists.")],
    out: Annotated[Path, Option("--out", "--output", "-o", help="A new or empty folder.")],
) -> None:
    """Write a turn file and its audio for another toolkit."""
    from damhwa.corpus.exporting import counted, export_turns
    from damhwa.formats.turn_files import read_turns

    turns = read_turns(file)
    try:
        exported = export_turns(turns, layout, out)
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    log.info("Wrote %s: %s", out, counted(exported.written))
    if exported.left_out:
        log.warning("Left out: %s", counted(exported.left_out))
