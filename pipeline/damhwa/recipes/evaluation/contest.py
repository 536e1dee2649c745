"""One dialogue, heard by every system, each with its own history."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from damhwa.asr.registry import STOCK_VOSK
from damhwa.audio.degrade import add_noise, coloured_noise
from damhwa.audio.reading import Recording
from damhwa.core.context import Context
from damhwa.core.turns import Turn
from damhwa.inference.clips import Clip, one_turn
from damhwa.inference.conversation import Conversation
from damhwa.inference.pipeline import Pipeline
from damhwa.recipes.evaluation.errors import Attempt, Errors, count_errors, fewest
from damhwa.recipes.evaluation.paper_conditions import ORACLE, PaperConditions
from damhwa.rerank.ranker import ABLATIONS
from damhwa.rerank.registry import CONTEXT_FREE, DISCOURSE, FIRST_CHOICE, RERANKERS
from damhwa.runtime.errors import InputError

STOCK, FIRST = STOCK_VOSK, FIRST_CHOICE
IN_NOISE = (FIRST, CONTEXT_FREE, DISCOURSE)
NOISE_LEVELS = (30, 20, 10, 5)
"""Signal-to-noise ratios in dB."""
ANSWER, REPEAT, NEW = KINDS = ("answer", "repeat", "new")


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
    kind: str = NEW
    paper: dict[str, dict[str, Attempt]] = field(default_factory=dict)
    """In the paper's conditions: by recognizer, then by model."""


def _kind(context: Context) -> str:
    if context.is_repeat:
        return REPEAT
    return ANSWER if context.is_asked else NEW


def _clip(row: Turn) -> Clip | None:
    try:
        recording = row.audio and Recording(row.audio, row.start or 0, row.end)
        return one_turn(recording, "give each of its turns a row, with a start and an end") if recording else None
    except InputError as error:
        raise InputError(f"{row.audio}: {error}") from error


def _in_noise(clip: Clip, level: int, row: Turn) -> Clip:
    random = np.random.default_rng([level, zlib.crc32(row.id.encode(errors="replace"))])
    return Clip(add_noise(clip.samples, coloured_noise(8, random), level, random))


def _results(conversations: dict[str, Conversation], row: Turn, clip: Clip | None) -> dict[str, Turn]:
    return {name: own.hear(clip) if clip else own.rerank(row.hypotheses or ()) for name, own in conversations.items()}


def _attempts(row: Turn, results: dict[str, Turn]) -> dict[str, Attempt]:
    return {name: Attempt.of(row, result) for name, result in results.items()}


@dataclass(frozen=True)
class Contest:
    pipeline: Pipeline
    with_stock: bool
    with_noise: bool
    paper: PaperConditions | None

    def _conversations(self, rerankers: Sequence[str]) -> dict[str, Conversation]:
        return {name: replace(self.pipeline, reranker=name).conversation() for name in rerankers}

    def _oracle_by_depth(self, row: Turn, first: Turn, context: Context) -> list[Errors]:
        parse = self.pipeline.model.parser.parse
        others = [Turn(text=each.text).meaning(parse(each.text, context).form) for each in (first.hypotheses or ())[1:]]
        options = [count_errors(row, each) for each in (first, *others)]
        return [fewest(options[:depth]) for depth in range(1, len(options) + 1)]

    def trials(self, rows: Sequence[Turn]) -> Iterator[Trial]:
        """All systems hear a turn before the next, so that its sound is decoded once."""
        is_spoken = all(row.audio for row in rows if row.speaker == "user")
        clean = self._conversations((*RERANKERS, *ABLATIONS))
        if self.with_stock and is_spoken:
            clean[STOCK] = replace(self.pipeline, engine=STOCK, reranker=FIRST).conversation()
        noisy = {level: self._conversations(IN_NOISE) for level in NOISE_LEVELS if self.with_noise and is_spoken}
        for row in rows:
            for conversations in (clean, *noisy.values()):
                for conversation in conversations.values():
                    conversation.follow(row)
            if row.speaker != "user":
                continue
            clip, context = _clip(row), clean[FIRST].context
            results = _results(clean, row, clip)
            paper = self.paper.attempts(row, clip, context) if self.paper else {}
            levels = {
                str(level): _attempts(row, _results(conversations, row, clip and _in_noise(clip, level, row)))
                for level, conversations in noisy.items()
            }
            depths = self._oracle_by_depth(row, results[FIRST], context)
            systems = _attempts(row, results) | {ORACLE: Attempt(depths[-1])}
            yield Trial(row, context.prompt, systems, depths, levels, _kind(context), paper)
