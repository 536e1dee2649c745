"""Every dialogue's contest, shared among workers and kept for going on after a stop."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from damhwa.asr.registry import AUTO
from damhwa.core.turns import Turn, dialogues
from damhwa.inference.batch import dialogue_digest
from damhwa.inference.config import PipelineConfig
from damhwa.inference.model import read_settings
from damhwa.recipes.evaluation.contest import NOISE_LEVELS, STOCK, Contest, Trial
from damhwa.recipes.evaluation.errors import Attempt, Errors
from damhwa.recipes.evaluation.paper_conditions import PaperConditions
from damhwa.runtime.errors import InputError, ModelError
from damhwa.runtime.journal import Journal
from damhwa.runtime.packed import Packed
from damhwa.runtime.progress import progress
from damhwa.runtime.storage import digest
from damhwa.runtime.workers import Workers, default_jobs

log = logging.getLogger(__name__)

_ROWS_A_TASK = 90


@dataclass(frozen=True)
class Trials:
    config: PipelineConfig
    with_stock: bool = True
    with_noise: bool = False
    with_paper: bool = False

    def _task(self, task: tuple[str, list[list[Turn]]]) -> list[list[dict[str, Any]]]:
        pipeline = self.config.load()
        # A reused stock recognizer's lists depend a little on what it heard before, so each task gets a new one.
        pipeline.engines.unload(STOCK)
        paper = PaperConditions(pipeline.model, pipeline.engines) if self.with_paper else None
        contest = Contest(pipeline, self.with_stock, self.with_noise, paper)
        return [[asdict(replace(trial, reference=Turn())) for trial in contest.trials(rows)] for rows in task[1]]

    def _shared_by(self, jobs: int) -> "Trials":
        """The paper's conditions need Whisper whatever the engine, and go on without it as `auto` does."""
        config = self.config.shared_by(jobs)
        if self.with_paper:
            config = replace(config, missing=replace(config, engine=AUTO).shared_by(jobs).missing)
        return replace(self, config=config)

    def run(self, turns: Sequence[Turn], workers: Workers, journal_file: Path) -> Sequence[list[Trial]]:
        """The trials of each dialogue. Only the test split is used, where the turns have one."""
        if any("phrasing" in turn.extra for turn in turns) and read_settings(self.config.model).knows_test_split:
            log.warning("This model has learned the test split's phrasings, so generated turns flatter it")
        if self.with_paper and not read_settings(self.config.model).paper_conditions:
            raise ModelError("this model is from before --paper, and lacks the paper's own SLU; train it again")
        groups = Packed(_dialogues_to_judge(turns), block_size=8)
        if not groups:
            raise InputError("there are no user turns to evaluate")
        has_audio = any(turn.audio for rows in groups for turn in rows)
        shared = self._shared_by(workers.jobs or default_jobs()) if has_audio else self
        journal = Journal(journal_file)
        settings = digest(shared.config.digest, self.with_stock, self.with_noise and NOISE_LEVELS, self.with_paper)
        keys = [digest(settings, list(map(dialogue_digest, bundle))) for bundle in _bundles(groups)]

        def waiting() -> Iterator[tuple[str, list[list[Turn]]]]:
            return (task for task in zip(keys, _bundles(groups), strict=True) if task[0] not in journal)

        with progress("Evaluating", sum(len(bundle) for _, bundle in waiting())) as bar:
            for (key, bundle), trials in workers.map(shared._task, waiting()):
                journal[key] = trials
                bar.advance(len(bundle))
        return Packed(
            (
                list(map(_trial, (row for row in rows if row.speaker == "user"), trials))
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


def _trial(reference: Turn, plain: dict[str, Any]) -> Trial:
    def attempts(systems: dict[str, Any]) -> dict[str, Attempt]:
        return {name: Attempt(**values | {"errors": Errors(**values["errors"])}) for name, values in systems.items()}

    noisy, paper = ({name: attempts(systems) for name, systems in plain[key].items()} for key in ("noisy", "paper"))
    depths = [Errors(**errors) for errors in plain["depths"]]
    return Trial(reference, plain["prompt"], attempts(plain["systems"]), depths, noisy, plain["kind"], paper)
