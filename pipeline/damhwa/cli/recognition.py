"""transcribe, understand, rerank and demo."""

import io
import logging
import os
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from damhwa.asr.registry import AUTO
from damhwa.cli import options
from damhwa.rerank.registry import CONTEXT_FREE, DISCOURSE
from damhwa.runtime.errors import InputError, UsageError

if TYPE_CHECKING:
    from damhwa.core.turns import Turn
    from damhwa.inference.batch import Batch

log = logging.getLogger(__name__)

_MOST_PIPED_BYTES = 512 * 2**20


def _show(results: Iterable["Turn"], *, is_single: bool, output: Path | None, as_json: bool) -> bool:
    """Print the results as they come, and write them at the end. Returns whether all went well."""
    from damhwa.formats.turn_files import json_line, write_turns
    from damhwa.runtime.packed import Packed

    failures = successes = 0

    def shown(result: "Turn") -> "Turn":
        nonlocal failures, successes
        if result.status == "error":
            failures += 1
            log.error("%s", result.message)
        else:
            successes += 1
            if result.message:
                log.warning("%s: %s", result.id, result.message)
        if as_json:
            print(json_line(result), flush=True)
        elif not output and result.status != "error":
            from damhwa.cli import display

            (display.print_in_full if is_single and "#" not in result.id else display.print_line)(result)
        return result

    kept = Packed(result for result in map(shown, results) if output)
    if output and output.exists() and not successes:
        log.error("Nothing succeeded, so %s is left as it was", output)
    elif output:
        write_turns(output, kept)
        log.info("Wrote %s%s", output, f", with {failures} failed" if failures else "")
    return not failures


def _run(batch: "Batch", rows: Sequence["Turn"], output: Path | None, as_json: bool, jobs: int | None = None) -> None:
    from damhwa.runtime.journal import Journal

    is_resumable = output and batch.mode == "transcribe"
    journal = Journal(output.with_name(output.name + ".partial")) if output and is_resumable else None
    try:
        went_well = _show(batch.run(rows, jobs, journal), is_single=len(rows) == 1, output=output, as_json=as_json)
    except KeyboardInterrupt:
        if journal:
            log.info("Stopped. What is finished is kept in %s; the same command goes on from there.", journal.path)
        raise
    if journal:
        journal.path.unlink()
    raise Exit(0 if went_well else 1)


def _check(output: Path | None, *inputs: Path | None) -> None:
    from damhwa.formats.turn_files import check_output

    if output:
        check_output(output, filter(None, inputs))


def transcribe(
    inputs: Annotated[
        list[Path],
        Argument(metavar="INPUT...", help="Audio or video files, folders, turn files, or - for standard input."),
    ],
    engine: options.EngineName = AUTO,
    whisper: options.WhisperName = None,
    reranker: options.RerankerName = DISCOURSE,
    prompt: options.Prompt = None,
    now: options.Now = None,
    names: options.NamesFile = None,
    model: options.ModelFolder = None,
    output: options.Output = None,
    as_json: options.Json = False,
    jobs: options.Jobs = None,
    word_times: Annotated[bool, Option("--word-times", help="Give each word's start and end.")] = False,
) -> None:
    """Turn recordings into transcripts and semantic forms."""
    from damhwa.core.turns import Turn
    from damhwa.formats.inputs import check_spares_turn_files, gather_rows
    from damhwa.inference.batch import Batch
    from damhwa.inference.config import PipelineConfig

    _check(output, names, *inputs)
    is_subtitles = output is not None and output.suffix.lower() in (".srt", ".vtt")
    config = PipelineConfig(model, engine, reranker, names, whisper)
    batch = Batch("transcribe", config, prompt, options.read_now(now), word_times or is_subtitles)
    if Path("-") in inputs:
        if len(inputs) > 1:
            raise UsageError("standard input cannot be mixed with other inputs")
        # Held in memory, because some formats need seeking and audio is never written to disk.
        if len(piped := sys.stdin.buffer.read(_MOST_PIPED_BYTES + 1)) > _MOST_PIPED_BYTES:
            raise InputError("standard input is larger than the limit of 512 MiB; name a file instead")
        results = (result for _, result in batch.dialogue([Turn(id="stdin")], io.BytesIO(piped)))
        raise Exit(0 if _show(results, is_single=True, output=output, as_json=as_json) else 1)
    rows = gather_rows(inputs)
    if output:
        check_spares_turn_files(output, inputs, rows)
    if is_subtitles and len({row.audio for row in rows if row.audio}) > 1:
        raise UsageError("subtitles are for one recording at a time")
    _run(batch, rows, output, as_json, jobs)


def understand(
    text: Annotated[str, Argument(metavar="INPUT", help="A sentence, or a turn file.")],
    prompt: options.Prompt = None,
    now: options.Now = None,
    names: options.NamesFile = None,
    model: options.ModelFolder = None,
    output: options.Output = None,
    as_json: options.Json = False,
) -> None:
    """Find the semantic form of text."""
    from damhwa.core.turns import Turn
    from damhwa.formats.turn_files import TURN_FILE_SUFFIXES, read_corpora
    from damhwa.inference.batch import Batch
    from damhwa.inference.config import PipelineConfig

    is_file = os.path.isfile(text) or text.lower().endswith(TURN_FILE_SUFFIXES)
    _check(output, names, Path(text) if is_file else None)
    batch = Batch("understand", PipelineConfig(model, names=names), prompt, options.read_now(now))
    _run(batch, read_corpora(Path(text)) if is_file else [Turn(id="1", text=text)], output, as_json)


def rerank(
    file: Annotated[Path, Argument(help="A turn file whose user rows have hypotheses.")],
    reranker: options.RerankerName = DISCOURSE,
    prompt: options.Prompt = None,
    now: options.Now = None,
    names: options.NamesFile = None,
    model: options.ModelFolder = None,
    output: options.Output = None,
    as_json: options.Json = False,
) -> None:
    """Choose among any recognizer's hypotheses."""
    from damhwa.formats.turn_files import read_corpora
    from damhwa.inference.batch import Batch
    from damhwa.inference.config import PipelineConfig

    _check(output, names, file)
    _run(
        Batch("rerank", PipelineConfig(model, reranker=reranker, names=names), prompt, options.read_now(now)),
        read_corpora(file),
        output,
        as_json,
    )


def demo(engine: options.EngineName = AUTO, whisper: options.WhisperName = None) -> None:
    """Hear a sample dialogue, with and without its context."""
    from dataclasses import replace

    from damhwa.audio.reading import read
    from damhwa.cli import display
    from damhwa.formats.turn_files import read_turns
    from damhwa.inference.clips import Clip
    from damhwa.inference.pipeline import Pipeline
    from damhwa.korean.text import letters
    from damhwa.runtime.resources import SAMPLES

    pipeline = Pipeline.load(engine=engine, whisper=whisper)
    conversation, baseline = pipeline.conversation(), replace(pipeline, reranker=CONTEXT_FREE).conversation()
    corrected = 0
    display.console.print(
        "A sample dialogue in a synthetic voice, heard by the discourse and the context-free ranker.\n"
    )
    for row in read_turns(SAMPLES / "turns.jsonl"):
        conversation.follow(row)
        baseline.follow(row)
        if not row.audio:
            display.console.print(f"system  {row.text}  ({row.extra['english']})", style="dim")
            continue
        clip = Clip(read(row.audio))
        alone, result = baseline.hear(clip), conversation.hear(clip)
        display.console.print(f"user    {result.text}  ({row.extra['english']})", style="bold")
        display.console.print(
            f"        {display.meaning(result)}  [{result.engine}, confidence {result.confidence:.2f}]"
        )
        if letters(alone.text or "") != letters(row.text or "") == letters(result.text or ""):
            corrected += 1
            display.console.print(
                f"        corrected by context; without it: {alone.text}  {display.meaning(alone)}", style="green"
            )
    display.console.print(f"\nContext corrected the words of {corrected} turn{'s' * (corrected != 1)}.")
