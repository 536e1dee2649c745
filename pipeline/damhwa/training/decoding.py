"""The TTS loop's n-best lists, each from a graph that has not seen its sentence."""

import logging
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from damhwa.asr import GENERAL, Recognizer, Steering
from damhwa.asr.vosk.engine import TunedVosk
from damhwa.asr.whisper.convert import whisper_name
from damhwa.audio.degrade import Acoustics
from damhwa.audio.reading import read
from damhwa.context import tagged_contexts
from damhwa.corpus.domain import Domain
from damhwa.corpus.rows import COLUMNS, to_row
from damhwa.dialogue import Turn
from damhwa.engines import Clip
from damhwa.errors import InputError, ModelError
from damhwa.journal import Journal
from damhwa.korean.text import letters
from damhwa.listener import steering_for
from damhwa.model import save_language
from damhwa.progress import progress
from damhwa.storage import digest, file_digest
from damhwa.training.material import FOLDS, TEXT_PAIRS, Material, fold_of
from damhwa.workers import Workers

log = logging.getLogger(__name__)

WHISPER_TURNS = 1200
_UNINTELLIGIBLE = 0.5  # the share of letters that even the best hypothesis gets wrong
_CLIPS_A_TASK = 10


@dataclass(frozen=True)
class _Job:
    audio: Path
    part: tuple[float, float | None]
    acoustics: Acoustics
    seed: int
    engine: Path | str
    """A language file for Vosk, or the domain's prompt for Whisper."""
    steering: Steering


@lru_cache(maxsize=FOLDS + 2)
def _recognizer(engine: Path | str) -> Recognizer:
    if isinstance(engine, Path):
        return TunedVosk(engine, [GENERAL])
    from damhwa.asr.whisper.engine import Whisper

    return Whisper(engine)


def _decode(jobs: tuple[_Job, ...]) -> list[object]:
    lists: list[object] = []
    for job in jobs:
        try:
            speech = Clip(job.acoustics.apply(read(job.audio, *job.part), job.seed)).speech
        except InputError as error:
            raise InputError(f"{job.audio}: {error}") from error
        heard = () if speech is None else tuple(_recognizer(job.engine).recognize(speech, job.steering))
        lists.append(to_row(Turn(hypotheses=heard))["hypotheses"])
    return lists


@dataclass(frozen=True)
class Decoding:
    domain: Domain
    folder: Path
    """For the graphs' language files, and the lists done so far."""
    acoustics: Acoustics
    text_pairs: int = TEXT_PAIRS
    whisper_turns: int = WHISPER_TURNS
    seed: int = 0

    def _languages(self, corpus: Sequence[Turn]) -> dict[int | None, Path]:
        """A language file for each fold of the training turns, and under None one for the test turns."""
        words = digest(
            self.domain.digest, self.text_pairs, self.seed, [(t.text, t.split, t.form, t.source) for t in corpus]
        )
        paths = {fold: self.folder.absolute() / f"language-{words}-{fold}.npz" for fold in (None, *range(FOLDS))}
        if not all(path.exists() for path in paths.values()):
            log.info("Building language models without the turns that they will hear")
            material = Material.gather(self.domain, corpus, self.text_pairs, self.seed)
            for fold, path in paths.items():
                save_language(
                    path, (material if fold is None else material.for_fold(fold, corpus)).language(steered=False)
                )
        return paths

    def _run(self, description: str, jobs: dict[int, _Job], turns: list[Turn], workers: Workers) -> None:
        """Add each job's list to its turn."""
        journal = Journal(self.folder / "lists.jsonl")
        engines = {
            engine: file_digest(engine) if isinstance(engine, Path) else (whisper_name(), engine)
            for engine in {job.engine for job in jobs.values()}
        }
        keys = {
            job: digest(file_digest(job.audio), job.part, job.acoustics, job.seed, engines[job.engine], job.steering)
            for job in jobs.values()
        }
        waiting = sorted((job for job, key in keys.items() if key not in journal), key=lambda job: str(job.engine))
        with progress(description, len(waiting)) as bar:
            tasks = [tuple(waiting[at : at + _CLIPS_A_TASK]) for at in range(0, len(waiting), _CLIPS_A_TASK)]
            for task, lists in workers.map(_decode, tasks):
                for job, heard in zip(task, lists, strict=True):
                    journal[keys[job]] = heard
                bar.advance(len(task))
        for index, job in jobs.items():
            turns[index] = replace(
                turns[index], hypotheses=(*(turns[index].hypotheses or ()), *COLUMNS["hypotheses"](journal[keys[job]]))
            )

    def run(self, corpus: Sequence[Turn], workers: Workers) -> list[Turn]:
        """Training turns are heard under varied acoustics, and some by Whisper too; test turns clean, by Vosk."""
        languages, turns, jobs = self._languages(corpus), list(corpus), {}
        for index, turn in enumerate(corpus):
            if turn.speaker == "user" and turn.audio:
                if not turn.audio.is_file():
                    raise InputError(f"{turn.audio}: no such recording")
                is_test, seed = turn.split == "test", zlib.crc32(f"{self.seed}/{turn.id}".encode())
                acoustics = Acoustics() if is_test else self.acoustics
                language = languages[None if is_test else fold_of(turn)]
                jobs[index] = _Job(
                    turn.audio.absolute(), (turn.start or 0, turn.end), acoustics, seed, language, Steering()
                )
                extra = {name: value for name, value in turn.extra.items() if name != "unintelligible"}
                turns[index] = replace(turn, hypotheses=None, extra=extra | {"condition": acoustics.condition(seed)})
        self._run("Decoding with Vosk", jobs, turns, workers)

        for index in jobs:
            turn = turns[index]
            said = letters(turn.spoken or turn.text or "")
            errors = min(
                (Levenshtein.distance(said, letters(h.text)) for h in turn.hypotheses or ()), default=len(said)
            )
            if errors > _UNINTELLIGIBLE * len(said) and turn.extra["condition"] == "clean":
                turns[index] = replace(turn, extra={**turn.extra, "unintelligible": True})

        contexts, tags = tagged_contexts(turns), self.domain.tags
        usable = (
            index for index in jobs if turns[index].split != "test" and not turns[index].is_marked("unintelligible")
        )
        # Whisper understands next to nothing of eSpeak, and takes long over it.
        chosen = islice((index for index in usable if "ko+" not in (turns[index].voice or "")), self.whisper_turns)
        second = {
            index: replace(
                jobs[index], engine=tags.whisper_prompt, steering=steering_for(contexts[index], tags.entities)
            )
            for index in chosen
        }
        try:
            self._run("Decoding with Whisper", second, turns, workers)
        except ModelError as error:
            log.warning("Going on without Whisper: %s", error)
        return turns
