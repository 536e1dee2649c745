"""The command tree, and how failures end."""

import io
import logging
import os
import sys

import typer

from damhwa.cli import corpus, doctor, domain, recognition, runs, talk
from damhwa.cli import exchange as exchange  # adds its commands to corpus_app
from damhwa.cli.options import printable
from damhwa.runtime.errors import DamhwaError, UsageError

app = typer.Typer(
    help="Offline Korean speech understanding that uses the dialogue so far to correct recognition errors.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    recognition.transcribe,
    recognition.understand,
    recognition.rerank,
    recognition.demo,
    talk.listen,
    talk.serve,
    runs.experiment,
    runs.train,
    runs.evaluate,
    doctor.doctor,
):
    app.command()(command)
app.add_typer(corpus.corpus_app, name="corpus")
app.add_typer(domain.domain_app, name="domain")


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(printable(record.getMessage()), file=sys.stderr)  # looked up each time, as a progress bar replaces it


def main() -> None:
    # Small matrices are faster on one thread, and workers must not fight over the cores.
    for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    log = logging.getLogger("damhwa")
    log.setLevel(logging.INFO)
    log.addHandler(_Messages())
    try:
        app(prog_name="damhwa")
    except (DamhwaError, OSError) as error:
        log.error("damhwa: %s", error)
        sys.exit(2 if isinstance(error, UsageError) else 1)
