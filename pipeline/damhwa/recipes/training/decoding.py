"""The TTS loop's n-best lists, each from a graph that has not seen its sentence."""

import logging
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from importlib.metadata import version
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from damhwa.asr import GENERAL, Biasing, Recognizer
from damhwa.asr.registry import STOCK_VOSK
from damhwa.asr.vosk.engine import StockVosk, TunedVosk
from damhwa.asr.whisper.folder import public_name, whisper_name
from damhwa.audio.degrade import Acoustics
from damhwa.audio.reading import read
from damhwa.core.context import in_context
from damhwa.core.turns import Turn
from damhwa.corpus.domain import Domain
from damhwa.formats.rows import to_row
from damhwa.formats.schema import HypothesisRow
from damhwa.inference.clips import Clip
from damhwa.inference.model import save_class_lm
from damhwa.inference.reranker import biasing_for, rivals_of
from damhwa.korean.text import letters
from damhwa.recipes.training.material import FOLDS, TEXT_PAIRS, Material, fold_of, without_collection
from damhwa.runtime.errors import InputError, ModelError
from damhwa.runtime.journal import Journal
from damhwa.runtime.packed import Packed, batched
from damhwa.runtime.progress import progress
from damhwa.runtime.storage import digest, file_digest
from damhwa.runtime.workers import Workers

log = logging.getLogger(__name__)

WHISPER_TURNS = 1200
_UNINTELLIGIBLE = 0.5  # the share of letters that even the best hypothesis gets wrong
_CLIPS_A_TASK = 10


@dataclass(frozen=True)
class _PromptedWhisper:
    name: str
    domain_prompt: str


_Engine = Path | _PromptedWhisper | str
"""A language file for Vosk, a Whisper, or STOCK_VOSK."""


@dataclass(frozen=True)
class _Job:
    audio: Path
    part: tuple[float, float | None]
    acoustics: Acoustics
    seed: int
    engine: _Engine
    biasing: Biasing
    key: str = ""


_Planned = tuple[Turn, _Job | None]


@lru_cache(maxsize=FOLDS + 2)
def _recognizer(engine: _Engine) -> Recognizer:
    if isinstance(engine, str):
        return StockVosk()
    if isinstance(engine, Path):
        return TunedVosk(engine, [GENERAL])
    from damhwa.asr.whisper.engine import Whisper

    return Whisper(engine.name, domain_prompt=engine.domain_prompt)


def _decode(jobs: tuple[_Job, ...]) -> list[object]:
    lists: list[object] = []
    if isinstance(first := _recognizer(jobs[0].engine), StockVosk):
        first.start_afresh()
    for job in jobs:
        try:
            speech = Clip(job.acoustics.apply(read(job.audio, *job.part), job.seed)).speech
        except InputError as error:
            raise InputError(f"{job.audio}: {error}") from error
        heard = () if speech is None else tuple(_recognizer(job.engine).recognize(speech, job.biasing))
        lists.append(to_row(Turn(hypotheses=heard))["hypotheses"])
    return lists


def _for_stock(turn: Turn, job: _Job | None) -> _Planned:
    return turn, replace(job, engine=STOCK_VOSK) if job and turn.split != "test" else None


def _is_unintelligible(turn: Turn) -> bool:
    said = letters(turn.spoken or turn.text or "")
    errors = min((Levenshtein.distance(said, letters(h.text)) for h in turn.hypotheses or ()), default=len(said))
    return errors > _UNINTELLIGIBLE * len(said) and turn.extra["condition"] == "clean"


@dataclass(frozen=True)
class Decoding:
    domain: Domain
    folder: Path
    """For the graphs' language files, and the lists done so far."""
    acoustics: Acoustics
    text_pairs: int = TEXT_PAIRS
    whisper_turns: int = WHISPER_TURNS
    seed: int = 0
    whisper: str | None = None
    with_stock: bool = False
    """Whether training turns get stock Vosk's lists too, for the paper's conditions."""

    @without_collection()
    def _write_language(self, task: tuple[Sequence[Turn], int | None, Path]) -> None:
        corpus, fold, path = task
        material = Material.gather(self.domain, corpus, self.text_pairs, self.seed)
        save_class_lm(path, (material if fold is None else material.for_fold(fold, corpus)).class_lm(steered=False))

    def _languages(self, corpus: Sequence[Turn], workers: Workers) -> dict[int | None, Path]:
        """A language file for each fold of the training turns, and under None one for the test turns."""
        parts = [digest([(t.text, t.split, t.form, t.source) for t in turns]) for turns in batched(corpus, 1000)]
        words = digest(version("damhwa"), self.domain.digest, self.text_pairs, self.seed, parts)
        paths = {fold: self.folder.absolute() / f"language-{words}-{fold}.npz" for fold in (None, *range(FOLDS))}
        if missing := [(corpus, fold, path) for fold, path in paths.items() if not path.exists()]:
            log.info("Building language models without the turns that they will hear")
            list(workers.map(self._write_language, missing))
        return paths

    def _with_lists(self, description: str, plan: Iterable[_Planned], workers: Workers) -> Iterator[_Planned]:
        """Add each job's list to its turn."""
        journal = Journal(self.folder / "lists.jsonl")

        @cache
        def identity(engine: _Engine) -> object:
            return version("damhwa"), file_digest(engine) if isinstance(engine, Path) else engine

        def keyed(job: _Job) -> _Job:
            sound = file_digest(job.audio), job.part, job.acoustics, job.seed
            return replace(job, key=digest(sound, identity(job.engine), job.biasing))

        def waiting() -> Iterator[_Job]:
            return (job for _, job in plan if job and job.key not in journal)

        plan = Packed((turn, job and keyed(job)) for turn, job in plan)
        with progress(description, sum(1 for _ in waiting())) as bar:
            for task, lists in workers.map(_decode, batched(waiting(), _CLIPS_A_TASK)):
                for job, heard in zip(task, lists, strict=True):
                    journal[job.key] = heard
                bar.advance(len(task))

        def with_list(turn: Turn, job: _Job) -> Turn:
            heard = [HypothesisRow.model_validate(row).hypothesis() for row in journal[job.key]]
            return replace(turn, hypotheses=(*(turn.hypotheses or ()), *heard))

        return ((with_list(turn, job) if job else turn, job) for turn, job in plan)

    def _for_vosk(self, turn: Turn, languages: dict[int | None, Path]) -> _Planned:
        if turn.speaker != "user" or not turn.audio:
            return turn, None
        if not turn.audio.is_file():
            raise InputError(f"{turn.audio}: no such recording")
        is_test, seed = turn.split == "test", zlib.crc32(f"{self.seed}/{turn.id}".encode())
        acoustics, language = (Acoustics(), languages[None]) if is_test else (self.acoustics, languages[fold_of(turn)])
        extra = {name: value for name, value in turn.extra.items() if name != "unintelligible"}
        return (
            replace(turn, hypotheses=None, extra=extra | {"condition": acoustics.condition(seed)}),
            _Job(turn.audio.absolute(), (turn.start or 0, turn.end), acoustics, seed, language, Biasing()),
        )

    def _for_whisper(self, corpus: Sequence[Turn], heard: Iterable[_Planned]) -> Iterator[_Planned]:
        tags, left = self.domain.tags, self.whisper_turns
        whisper = _PromptedWhisper(whisper_name(self.whisper), tags.whisper_prompt)
        for (turn, job), (_, context) in zip(heard, in_context(corpus), strict=True):
            if job and _is_unintelligible(turn):
                yield replace(turn, extra={**turn.extra, "unintelligible": True}), None
            # Whisper understands next to nothing of eSpeak, and takes long over it.
            elif job and left and turn.split != "test" and "ko+" not in (turn.voice or ""):
                left -= 1
                biasing = replace(biasing_for(context, tags.entities), rivals=rivals_of(turn.hypotheses or ()))
                marked = replace(turn, extra={**turn.extra, "whisper": public_name(whisper.name)})
                yield marked, replace(job, engine=whisper, biasing=biasing)
            else:
                yield turn, None

    def run(self, corpus: Sequence[Turn], workers: Workers) -> Iterator[Turn]:
        """Training turns are heard under varied acoustics, and some by Whisper too; test turns clean, by Vosk."""
        languages = self._languages(corpus, workers)
        for_vosk = (self._for_vosk(turn, languages) for turn in corpus)
        heard = Packed(self._with_lists("Decoding with Vosk", for_vosk, workers))
        plan: Iterable[_Planned] = Packed(self._for_whisper(corpus, heard))
        try:
            plan = self._with_lists("Decoding with Whisper", plan, workers)
        except ModelError as error:
            log.warning("Going on without Whisper: %s", error)
        if self.with_stock:
            jobs = (job for _, job in heard)
            plan = (_for_stock(turn, job) for (turn, _), job in zip(plan, jobs, strict=True))
            plan = self._with_lists("Decoding with stock Vosk", plan, workers)
        return (turn for turn, _ in plan)
