"""Many rows through the pipeline: on all cores, in order, and able to go on after a stop."""

import logging
from array import array
from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import Literal

from damhwa.audio.reading import Source
from damhwa.core.turns import Turn, dialogues
from damhwa.formats.rows import Row, to_row
from damhwa.inference.config import PipelineConfig
from damhwa.inference.conversation import Conversation
from damhwa.runtime.errors import InputError
from damhwa.runtime.journal import Journal
from damhwa.runtime.progress import Bar, progress
from damhwa.runtime.storage import digest
from damhwa.runtime.workers import Workers, default_jobs

log = logging.getLogger(__name__)

Mode = Literal["transcribe", "understand", "rerank"]
# A worker takes seconds to start, which fewer rows than these would not repay.
_ROWS_A_WORKER = {"transcribe": 12, "understand": 8000, "rerank": 800}
_Results = list[tuple[int, Turn]]
"""Results, each with the position of its row in the dialogue."""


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
    word_times: bool = False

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
        prompt = None if rows[0].prompt else self.prompt
        conversation = self.config.load().conversation(now=self.now, prompt=prompt, word_times=self.word_times)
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

    def _by_dialogue(
        self, rows: Sequence[Turn], groups: Sequence[Sequence[int]], jobs: int | None, journal: Journal | None
    ) -> Generator[tuple[int, _Results], None, None]:
        """Each dialogue's number and results: those that an earlier run kept, then the rest as they finish."""

        def own_rows(number: int) -> list[Turn]:
            return [rows[at] for at in groups[number]]

        waiting, keys = list(range(len(groups))), {}
        if journal:
            settings = digest(self.mode, self.config.digest, self.prompt, self.now, self.word_times)
            keys = {number: digest(settings, dialogue_digest(own_rows(number))) for number in waiting}
            waiting = [number for number, key in keys.items() if key not in journal]
            if kept := [number for number, key in keys.items() if key in journal]:
                log.info("Going on from an earlier run, which finished %d of %d", len(kept), len(groups))
            yield from ((number, _restored(journal[keys[number]])) for number in kept)
        is_user = bytes(row.speaker == "user" for row in rows)
        turns = sum(is_user[at] for number in waiting for at in groups[number])
        jobs = jobs or min(default_jobs(), turns // _ROWS_A_WORKER[self.mode] + 1)
        with progress(self.mode.capitalize(), turns) as bar:
            tasks = ((number, own_rows(number)) for number in waiting)
            for number, results in self._finished(tasks, min(jobs, len(waiting)), bar):
                if journal and all(result.status != "error" for _, result in results):
                    journal[keys[number]] = [(position, to_row(result)) for position, result in results]
                bar.advance(len({position for position, _ in results}))
                yield number, results

    def run(self, rows: Sequence[Turn], jobs: int | None = None, journal: Journal | None = None) -> Iterator[Turn]:
        """One result for each user row, or for each segment of a long recording, in the rows' order."""
        groups = dialogues(rows)
        user_rows = array("I", (at for at, row in enumerate(rows) if row.speaker == "user"))
        ready: dict[int, list[Turn]] = defaultdict(list)
        with closing(self._by_dialogue(rows, groups, jobs, journal)) as finished:
            for at in user_rows:
                while at not in ready:
                    number, results = next(finished)
                    for position, result in results:
                        ready[groups[number][position]].append(result)
                yield from ready.pop(at)


def _restored(kept: list[tuple[int, Row]]) -> _Results:
    from damhwa.formats.schema import from_row

    return [(position, from_row(row, Path(), "")) for position, row in kept]
