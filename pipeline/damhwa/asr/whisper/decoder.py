"""Whisper's decoder: a beam search for what a sound says, and the scores of texts that others suggest."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from damhwa.asr.whisper import DECODER, TOKENIZER, VOCABULARY
from damhwa.asr.whisper.encoder import Sound
from damhwa.runtime.numerics import log_softmax, onnx_session

KOREAN = "ko"
_BEAM = 5
_FARTHEST_BEHIND = 8.0  # a lower score is no close call
_WORTH_ENDING = 4.0  # once a text has ended, the steps that others take cost more time than those far behind repay
_MOST_PROMPT_TOKENS, _MOST_TOKENS = 100, 448
_HIDDEN = np.float32(-1e9)

Tokens = tuple[int, ...]
Penalty = Callable[[Sequence[int]], float]
"""What it costs to end a text whose tokens were heard at these rows."""


class Branch(NamedTuple):
    score: float = 0
    tokens: Tokens = ()
    places: tuple[int, ...] = ()
    """The rows of the sound at which its tokens were heard, punctuation aside."""
    gazes: Sequence[np.ndarray] = ()
    """Once it has ended: for each token and the end, the alignment heads' attention to each row."""


class _Tree:
    """Texts that share one cache, in which each token sees only those that lead to it."""

    def __init__(self, session: Any, sound: Sound) -> None:
        self._session, self._sound = session, sound
        self._past = {
            each.name: np.zeros([0 if size == "past" else size for size in each.shape], np.float32)
            for each in session.get_inputs()
            if "past" in each.shape
        }
        self._columns: dict[Tokens, list[int]] = {(): []}
        self.gazes: dict[Tokens, np.ndarray] = {}

    def read(self, texts: Sequence[Tokens]) -> tuple[np.ndarray, list[int]]:
        """The log chances of the token after each text, and its place. Each is an earlier text and one more token."""
        for text in texts:
            self._columns[text] = [*self._columns[text[:-1]], len(self._columns) - 1]
        mask = np.full((len(texts), len(self._columns) - 1), _HIDDEN)
        for row, text in zip(mask, texts, strict=True):
            row[self._columns[text]] = 0
        tokens = np.array([text[-1] for text in texts], np.int64)
        positions = np.array([len(text) - 1 for text in texts], np.int64)
        new = {"tokens": tokens, "positions": positions, "mask": mask}
        *cache, log_chances, gaze = self._session.run(None, self._sound.arrays | self._past | new)
        self._past = dict(zip(self._past, cache, strict=True))
        gaze = gaze[:, : self._sound.rows]
        self.gazes.update(zip(texts, gaze, strict=True))
        return log_chances, gaze.argmax(axis=1).tolist()


def _beginnings(tokens: Tokens) -> list[Tokens]:
    return [tokens[:length] for length in range(1, len(tokens) + 1)]


def _floor(ended: list[Branch], best_alive: float) -> float:
    """A branch's score only falls, so below this it will not be listed."""
    scores = sorted((branch.score for branch in ended), reverse=True)
    return max([best_alive - _FARTHEST_BEHIND, *(best - _WORTH_ENDING for best in scores[:1]), *scores[_BEAM - 1 :]])


def _likeliest(scores: np.ndarray) -> list[tuple[int, int]]:
    """The rows and columns of the few best. Most of the vocabulary is far behind, and needs no sorting."""
    near = np.flatnonzero(scores > scores.max() - _FARTHEST_BEHIND)
    best = near[np.argsort(-scores.flat[near])[:_BEAM]]
    return [divmod(at, scores.shape[1]) for at in best.tolist()]


class Decoder:
    def __init__(self, folder: Path, threads: int) -> None:
        from tokenizers import Tokenizer

        self._session = onnx_session(folder / DECODER, threads)
        self._tokenizer = Tokenizer.from_str((folder / TOKENIZER).read_text("utf-8"))
        vocabulary = json.loads((folder / VOCABULARY).read_bytes())
        self._languages: dict[str, int] = vocabulary["languages"]
        self._marks = frozenset(vocabulary["marks"])
        special = {token.content: index for index, token in self._tokenizer.get_added_tokens_decoder().items()}
        self._end, self._before, self._begin, *self._task = (
            special[f"<|{name}|>"]
            for name in ("endoftext", "startofprev", "startoftranscript", "transcribe", "notimestamps")
        )
        self._never, self._never_first = np.array([*vocabulary["never"], self._end]), vocabulary["never_first"]
        self._never_in_korean = np.union1d(self._never, vocabulary["never_in_korean"])

    def tokens(self, text: str) -> Tokens:
        """Without any control token that the text spells."""
        ids = self._tokenizer.encode(" " + text, add_special_tokens=False).ids
        return tuple(token for token in ids if token < self._end)

    def text(self, tokens: Tokens) -> str:
        return " ".join(self._tokenizer.decode(list(tokens)).replace("\ufffd", "").split())

    def word_bounds(self, tokens: Tokens) -> list[int]:
        """The first token of each word, and then the number of tokens."""
        spaced = [at for at, token in enumerate(tokens) if self._tokenizer.decode([token]).startswith(" ")]
        return sorted({0, *spaced, len(tokens)})

    def start(self, language: str, prompt: str = "") -> Tokens:
        before = (self._before, *self.tokens(prompt)[-_MOST_PROMPT_TOKENS:]) if prompt else ()
        return (*before, self._begin, self._languages[language], *self._task)

    def languages(self, sound: Sound) -> dict[str, float]:
        """Each language's log chance."""
        log_chances, _ = _Tree(self._session, sound).read([(self._begin,)])
        among_languages = log_softmax(log_chances[0, list(self._languages.values())])
        return dict(zip(self._languages, among_languages.tolist(), strict=True))

    def _grown(self, branch: Branch, token: int, place: int, score: float) -> Branch:
        places = branch.places if token in self._marks else (*branch.places, place)
        return Branch(float(score), (*branch.tokens, token), places)

    def search(self, sound: Sound, start: Tokens, most: int, penalty: Penalty) -> list[Branch]:
        """The likeliest texts, best first. One that reaches `most` tokens is a loop, and is left out."""
        tree, most = _Tree(self._session, sound), min(most, _MOST_TOKENS - len(start))
        log_chances, places = tree.read(_beginnings(start))
        log_chances, places = log_chances[-1:], places[-1:]
        log_chances[:, self._never_first] = _HIDDEN
        never = self._never_in_korean if self._languages[KOREAN] in start else self._never
        alive, ended = [Branch()], []
        for _ in range(most):
            scores = log_chances + np.array([[branch.score] for branch in alive], np.float32)
            for branch, score in zip(alive, scores[:, self._end].tolist(), strict=True):
                if score > alive[0].score - 2 * _FARTHEST_BEHIND:
                    ended.append(branch._replace(score=score - penalty(branch.places)))
            scores[:, never] = _HIDDEN
            longer = [self._grown(alive[at], token, places[at], scores[at, token]) for at, token in _likeliest(scores)]
            floor = _floor(ended, longer[0].score)
            if not (alive := [branch for branch in longer if branch.score > floor]):
                break
            log_chances, places = tree.read([start + branch.tokens for branch in alive])
        found = sorted(ended, reverse=True)[:_BEAM]
        return [
            branch._replace(gazes=[tree.gazes[text] for text in _beginnings(start + branch.tokens)[len(start) - 1 :]])
            for branch in found
            if branch.score > found[0].score - _FARTHEST_BEHIND
        ]

    def score(self, sound: Sound, start: Tokens, texts: Sequence[str], penalty: Penalty) -> list[float]:
        """Each text's score on the search's scale, all in one pass."""
        whole = [(start + self.tokens(text))[:_MOST_TOKENS] for text in texts]
        nodes = list(dict.fromkeys(beginning for tokens in whole for beginning in _beginnings(tokens)))
        log_chances, places = _Tree(self._session, sound).read(nodes)
        row_of, scores = {node: row for row, node in enumerate(nodes)}, []
        for tokens in whole:
            rows = [row_of[beginning] for beginning in _beginnings(tokens)[len(start) - 1 :]]
            said = [*tokens[len(start) :], self._end]
            heard_at = [places[row] for row, token in zip(rows, said[:-1], strict=False) if token not in self._marks]
            scores.append(float(log_chances[rows, said].sum()) - penalty(heard_at))
        return scores
