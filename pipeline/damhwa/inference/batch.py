"""Many rows through the pipeline: on all cores, in order, and able to go on after a stop."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import lru_cache
from importlib.metadata import version
from itertools import compress, count
from pathlib import Path
from typing import Literal

from damhwa.asr.registry import AUTO
from damhwa.asr.whisper.folder import whisper_name
from damhwa.audio.reading import Source
from damhwa.core.turns import Turn, dialogues
from damhwa.formats.rows import from_row, to_row
from damhwa.inference.conversation import Conversation
from damhwa.inference.engines import fetch_models
from damhwa.inference.model import model_digest, read_settings
from damhwa.inference.pipeline import Pipeline
from damhwa.rerank.registry import DISCOURSE
from damhwa.runtime.errors import InputError
from damhwa.runtime.journal import Journal
from damhwa.runtime.progress import Bar, progress
from damhwa.runtime.storage import digest, file_digest
from damhwa.runtime.workers import Workers, cores, default_jobs

log = logging.getLogger(__name__)

Mode = Literal["transcribe", "understand", "rerank"]
# A worker takes seconds to start, which fewer rows than these would not repay.
_ROWS_A_WORKER = {"transcribe": 12, "understand": 8000, "rerank": 800}
_Results = list[tuple[int, Turn]]
"""Results, each with the position of its row in the dialogue."""


@dataclass(frozen=True)
class PipelineConfig:
    """A pipeline as plain data, for worker processes."""

    model: Path | None = None
    engine: str = AUTO
    reranker: str = DISCOURSE
    names: Path | None = None
    whisper: str | None = None
    threads: int | None = None
    missing: tuple[tuple[str, str], ...] = ()

    @lru_cache(maxsize=1)  # noqa: B019 - one pipeline a process is the point
    def load(self) -> Pipeline:
        pipeline = Pipeline.load(
            self.model,
            engine=self.engine,
            reranker=self.reranker,
            names=self.names,
            threads=self.threads,
            whisper=self.whisper,
        )
        pipeline.engines.missing.update(self.missing)
        return pipeline

    def shared_by(self, jobs: int) -> "PipelineConfig":
        """For several workers: the models are fetched once, here, and the cores are divided."""
        missing = fetch_models(self.engine, self._whisper_name)
        return replace(self, threads=max(1, cores() // jobs), missing=tuple(missing.items()))

    @property
    def _whisper_name(self) -> str:
        return whisper_name(self.whisper, read_settings(self.model).whisper)

    @property
    def digest(self) -> str:
        names = self.names and self.names.is_file() and file_digest(self.names)
        return digest(
            version("damhwa"),
            model_digest(self.model),
            self.engine,
            self.reranker,
            names,
            self._whisper_name,
            sorted(dict(self.missing)),
        )


def dialogue_digest(rows: Sequence[Turn]) -> str:
    """Changes when a row or its recording does."""
    stamps = []
    for row in rows:
        with suppress(OSError, ValueError):
            stamps.append(row.audio and (row.audio.stat().st_size, row.audio.stat().st_mtime_ns))
    return digest([to_row(row) for row in rows], stamps)


@dataclass(frozen=True)
class Batch:
    mode: Mode
    config: PipelineConfig
    prompt: str | None = None
    now: datetime | None = None

    def _answer(self, conversation: Conversation, row: Turn, audio: Source | None) -> Iterator[Turn]:
        if self.mode == "transcribe" and (source := audio or row.audio):
            yield from conversation.segments(source, row.blank())
        elif self.mode == "understand" and row.text is not None:
            yield conversation.understand(row.text, replace(row.blank(), spoken=row.spoken, hypotheses=row.hypotheses))
        elif self.mode == "rerank" and row.hypotheses is not None:
            yield conversation.rerank(row.hypotheses, row.blank())
        elif self.mode == "rerank" and row.status in ("no-speech", "unsure") and not row.text:
            yield replace(row, text="")
        else:
            needed = {"transcribe": "audio", "understand": "text", "rerank": "hypotheses"}[self.mode]
            raise InputError(row.message or f"the row has no {needed}")

    def dialogue(self, rows: Sequence[Turn], audio: Source | None = None) -> Iterator[tuple[int, Turn]]:
        """A row that fails gives an `error` result, and the dialogue goes on. `audio` stands in for the rows' own."""
        conversation = self.config.load().conversation(now=self.now, prompt=None if rows[0].prompt else self.prompt)
        for position, row in enumerate(rows):
            try:
                conversation.follow(row)
                if row.speaker == "user":
                    yield from ((position, result) for result in self._answer(conversation, row, audio))
            except InputError as error:
                message = f"{row.audio}: {error}" if row.audio and self.mode == "transcribe" else str(error)
                if row.speaker == "user":
                    yield position, replace(row.blank(), status="error", message=message)
                else:
                    log.warning("System row %s is left out of the context: %s", row.id, error)

    def _task(self, task: tuple[int, Sequence[Turn]]) -> _Results:
        return list(self.dialogue(task[1]))

    def _finished(self, tasks: Iterable[tuple[int, list[Turn]]], jobs: int, bar: Bar) -> Iterator[tuple[int, _Results]]:
        if jobs > 1:
            shared = replace(self, config=self.config.shared_by(jobs)) if self.mode == "transcribe" else self
            yield from ((number, results) for (number, _), results in Workers(jobs).map(shared._task, tasks))
            return
        for number, rows in tasks:
            results = []
            for position, result in self.dialogue(rows):
                bar.note(f"at {timedelta(seconds=int(result.end or 0))}" if "#" in result.id else "")
                results.append((position, result))
            yield number, results

    def run(self, rows: Sequence[Turn], jobs: int | None = None, journal: Journal | None = None) -> Iterator[Turn]:
        """One result for each user row, or for each segment of a long recording, in the rows' order."""
        groups, is_user = dialogues(rows), bytes(row.speaker == "user" for row in rows)
        settings = journal and digest(self.mode, self.config.digest, self.prompt, self.now)
        keys = [digest(settings, dialogue_digest([rows[at] for at in group])) for group in groups] if journal else []
        kept = {number for number, key in enumerate(keys) if journal and key in journal}
        if kept:
            log.info("Going on from an earlier run, which finished %d of %d", len(kept), len(groups))
        tasks = ((number, [rows[at] for at in group]) for number, group in enumerate(groups) if number not in kept)
        waiting = sum(is_user[at] for number, group in enumerate(groups) if number not in kept for at in group)
        jobs = min(len(groups) - len(kept), jobs or min(default_jobs(), waiting // _ROWS_A_WORKER[self.mode] + 1))

        ready: dict[int, list[Turn]] = {}

        def take(number: int, results: _Results) -> None:
            for position, result in results:
                ready.setdefault(groups[number][position], []).append(result)

        for number in kept:
            take(
                number,
                [(position, from_row(row, Path(), "")) for position, row in journal[keys[number]]] if journal else [],
            )
        with progress(self.mode.capitalize(), waiting) as bar:
            finished = self._finished(tasks, jobs, bar)
            for at in compress(count(), is_user):
                while at not in ready:
                    number, results = next(finished)
                    if journal and all(result.status != "error" for _, result in results):
                        journal[keys[number]] = [(position, to_row(result)) for position, result in results]
                    take(number, results)
                    bar.advance(len({position for position, _ in results}))
                yield from ready.pop(at)
