"""Every reranker on the same tagged turns, each with its own history."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from damhwa.asr.registry import STOCK_VOSK
from damhwa.audio.degrade import add_noise, coloured_noise
from damhwa.audio.reading import Recording
from damhwa.core.context import Context
from damhwa.core.turns import Turn, dialogues
from damhwa.inference.batch import dialogue_digest
from damhwa.inference.clips import Clip, one_turn
from damhwa.inference.config import PipelineConfig
from damhwa.inference.model import read_settings
from damhwa.inference.pipeline import Pipeline
from damhwa.recipes.evaluation.errors import Errors, count_errors, fewest
from damhwa.rerank.ranker import ABLATIONS
from damhwa.rerank.registry import DISCOURSE, FIRST_CHOICE, RERANKERS
from damhwa.runtime.errors import InputError
from damhwa.runtime.journal import Journal
from damhwa.runtime.packed import Packed
from damhwa.runtime.progress import progress
from damhwa.runtime.storage import digest
from damhwa.runtime.workers import Workers, default_jobs

log = logging.getLogger(__name__)

STOCK, FIRST, ORACLE = STOCK_VOSK, FIRST_CHOICE, "oracle"
COMPARED = (FIRST, DISCOURSE)
_ROWS_A_TASK = 90
NOISE_LEVELS = (30, 20, 10)
"""Signal-to-noise ratios in dB."""


@dataclass(frozen=True)
class Attempt:
    """What one system made of one turn."""

    errors: Errors
    text: str = ""
    speech_act: str | None = None
    concept: str | None = None
    entities: Sequence[Sequence[str]] = ()
    """Each entity's type and text."""
    status: str | None = None
    confidence: float | None = None
    engine: str | None = None


@dataclass(frozen=True)
class Trial:
    reference: Turn
    prompt: str
    systems: dict[str, Attempt]
    """By reranker, and STOCK and ORACLE."""
    depths: list[Errors]
    """The oracle's errors among the first hypothesis, the first two, and so on."""
    noisy: dict[str, dict[str, Attempt]]
    """By noise level, then by reranker."""


def _attempt(reference: Turn, result: Turn) -> Attempt:
    entities = [(entity.type, entity.text) for entity in result.entities or ()]
    details = (result.speech_act, result.concept, entities, result.status, result.confidence, result.engine)
    return Attempt(count_errors(reference, result), result.text or "", *details)


def _clip(row: Turn) -> Clip | None:
    try:
        recording = row.audio and Recording(row.audio, row.start or 0, row.end)
        return one_turn(recording, "give each of its turns a row, with a start and an end") if recording else None
    except InputError as error:
        raise InputError(f"{row.audio}: {error}") from error


def _play(pipeline: Pipeline, rows: Sequence[Turn], clips: dict[int, Clip | None]) -> dict[int, tuple[Context, Turn]]:
    conversation, results = pipeline.conversation(), {}
    for at, row in enumerate(rows):
        conversation.follow(row)
        if at in clips:
            context, clip = conversation.context, clips[at]
            results[at] = context, conversation.hear(clip) if clip else conversation.rerank(row.hypotheses or ())
    return results


@dataclass(frozen=True)
class Trials:
    config: PipelineConfig
    with_stock: bool = True
    with_noise: bool = False

    def _task(self, task: tuple[str, list[list[Turn]]]) -> list[list[dict[str, Any]]]:
        pipeline = self.config.load()
        # A reused stock recognizer's lists depend a little on what it heard before, so each task gets a new one.
        pipeline.engines.unload(STOCK)
        return [self._dialogue(pipeline, rows) for rows in task[1]]

    def _dialogue(self, pipeline: Pipeline, rows: Sequence[Turn]) -> list[dict[str, Any]]:
        clips = {at: _clip(row) for at, row in enumerate(rows) if row.speaker == "user"}
        played = {name: _play(replace(pipeline, reranker=name), rows, clips) for name in (*RERANKERS, *ABLATIONS)}
        if self.with_stock and all(clips.values()):
            played[STOCK] = _play(replace(pipeline, engine=STOCK, reranker=FIRST), rows, clips)
        noisy = {}
        for level in NOISE_LEVELS if self.with_noise and all(clips.values()) else ():
            random = np.random.default_rng(level)
            noise = coloured_noise(8, random)
            worse: dict[int, Clip | None] = {
                at: Clip(add_noise(clip.samples, noise, level, random)) for at, clip in clips.items() if clip
            }
            noisy[str(level)] = {name: _play(replace(pipeline, reranker=name), rows, worse) for name in COMPARED}

        parser, trials = pipeline.model.parser, []
        for at in clips:
            systems = {name: _attempt(rows[at], results[at][1]) for name, results in played.items()}
            context, first = played[FIRST][at]
            heard = [Turn(text=h.text).meaning(parser.parse(h.text, context).form) for h in first.hypotheses or ()]
            options = [systems[FIRST].errors, *(count_errors(rows[at], each) for each in heard[1:])]
            systems[ORACLE] = Attempt(fewest(options))
            depths = [fewest(options[:depth]) for depth in range(1, len(options) + 1)]
            levels = {
                level: {name: _attempt(rows[at], own[at][1]) for name, own in both.items()}
                for level, both in noisy.items()
            }
            trials.append(asdict(Trial(Turn(), context.prompt, systems, depths, levels)) | {"reference": at})
        return trials

    def run(self, turns: Sequence[Turn], workers: Workers, journal_file: Path) -> Sequence[list[Trial]]:
        """The trials of each dialogue. Only the test split is used, where the turns have one."""
        if any("phrasing" in turn.extra for turn in turns) and read_settings(self.config.model).knows_test_split:
            log.warning("This model has learned the test split's phrasings, so generated turns flatter it")
        groups = Packed(_dialogues_to_judge(turns), block_size=8)
        if not groups:
            raise InputError("there are no user turns to evaluate")
        has_audio = any(turn.audio for rows in groups for turn in rows)
        shared = replace(self, config=self.config.shared_by(workers.jobs or default_jobs())) if has_audio else self
        journal, settings = Journal(journal_file), digest(shared.config.digest, self.with_stock, self.with_noise)
        keys = [digest(settings, list(map(dialogue_digest, bundle))) for bundle in _bundles(groups)]

        def waiting() -> Iterator[tuple[str, list[list[Turn]]]]:
            return (task for task in zip(keys, _bundles(groups), strict=True) if task[0] not in journal)

        with progress("Evaluating", sum(len(bundle) for _, bundle in waiting())) as bar:
            for (key, bundle), trials in workers.map(shared._task, waiting()):
                journal[key] = trials
                bar.advance(len(bundle))
        return Packed(
            (
                [_trial(rows, plain) for plain in trials]
                for key, bundle in zip(keys, _bundles(groups), strict=True)
                for rows, trials in zip(bundle, journal[key], strict=True)
            ),
            block_size=8,
        )


def _dialogues_to_judge(turns: Sequence[Turn]) -> Iterator[list[Turn]]:
    has_test, unheard = any(turn.split == "test" for turn in turns), 0
    for group in dialogues(turns):
        rows = [turn for at in group if (turn := turns[at]).speaker == "system" or turn.split == "test" or not has_test]
        heard = [turn for turn in rows if turn.speaker == "system" or turn.audio or turn.hypotheses is not None]
        unheard += len(rows) - len(heard)
        if users := [turn for turn in heard if turn.speaker == "user"]:
            if wordless := [turn for turn in users if not (turn.spoken or turn.text)]:
                raise InputError(f"row {wordless[0].id} has no text to compare with")
            yield heard
    if unheard:
        log.warning("Leaving out %d user turns that have neither audio nor hypotheses", unheard)


def _bundles(groups: Iterable[list[Turn]]) -> Iterator[list[list[Turn]]]:
    bundle: list[list[Turn]] = []
    for rows in groups:
        if sum(map(len, bundle)) >= _ROWS_A_TASK:
            yield bundle
            bundle = []
        bundle.append(rows)
    yield bundle


def _trial(rows: Sequence[Turn], plain: dict[str, Any]) -> Trial:
    def attempts(systems: dict[str, Any]) -> dict[str, Attempt]:
        return {name: Attempt(**values | {"errors": Errors(**values["errors"])}) for name, values in systems.items()}

    noisy = {level: attempts(systems) for level, systems in plain["noisy"].items()}
    depths = [Errors(**errors) for errors in plain["depths"]]
    return Trial(rows[plain["reference"]], plain["prompt"], attempts(plain["systems"]), depths, noisy)
