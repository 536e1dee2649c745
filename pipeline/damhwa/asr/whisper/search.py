"""Whisper's network at work: a turn's sound, and a beam search over what it says."""

import json
from pathlib import Path
from typing import NamedTuple

import numpy as np

from damhwa.audio import RATE, Samples
from damhwa.numerics import log_softmax, onnx_session

_BEAM = 5
_FARTHEST_BEHIND = 8.0  # the rankers treat any lower score as unlisted
_ROW, _WINDOW_ROWS = RATE // 50, 1500
# Whisper expects 30 s, so most of its work on a turn goes into silence. Here a few rows stand for all of that, each
# with the attention of those that it replaces. With under 48, Whisper begins to miss where the speech ends.
_SILENT_ROWS, _STAND_INS = 25, 64
_HIDDEN = np.float32(-1e9)

Sound = dict[str, np.ndarray]


class Branch(NamedTuple):
    score: float
    tokens: tuple[int, ...]


def _floor(ended: list[Branch], best_alive: float) -> float:
    """A branch's score only falls, so below this it will not be listed."""
    scores = sorted((branch.score for branch in ended), reverse=True)
    return max([max([best_alive, *scores]) - _FARTHEST_BEHIND, *scores[_BEAM - 1 :]])


class Network:
    def __init__(self, folder: Path, threads: int) -> None:
        from faster_whisper.feature_extractor import FeatureExtractor

        self._encoder = onnx_session(folder / "encoder.onnx", threads)
        self._decoder = onnx_session(folder / "decoder.onnx", threads)
        self._spectrum = FeatureExtractor(self._encoder.get_inputs()[0].shape[1])
        vocabulary = json.loads((folder / "vocabulary.json").read_bytes())
        self.tokens: list[str] = vocabulary["tokens"]
        self.ids = {token: index for index, token in enumerate(self.tokens)}
        self._no_speech = vocabulary["no_speech"]
        self._never, self._never_first = (
            np.isin(np.arange(len(self.tokens)), vocabulary[name]) * _HIDDEN for name in ("never", "never_first")
        )
        self._no_past = {
            each.name: np.zeros([0 if size == "past" else size for size in each.shape], np.float32)
            for each in self._decoder.get_inputs()
            if "past" in each.shape
        }

    def encode(self, samples: Samples, *, in_full: bool) -> Sound:
        own = _WINDOW_ROWS if in_full else min(_WINDOW_ROWS, len(samples) // _ROW + _SILENT_ROWS)
        edges = np.unique(np.r_[:own, np.linspace(own, _WINDOW_ROWS, _STAND_INS + 1).astype(np.int64)])
        padded = np.zeros((len(edges) - 1) * _ROW, np.float32)
        padded[: len(samples)] = samples[: len(padded)]
        counts = {"log_counts": np.log(np.diff(edges), dtype=np.float32)}
        spectrum = np.ascontiguousarray(self._spectrum(padded, padding=0)[None], np.float32)
        arrays = self._encoder.run(None, {"spectrum": spectrum, "positions": (edges[:-1] + edges[1:]) // 2} | counts)
        return dict(zip((each.name for each in self._encoder.get_outputs()), arrays, strict=True)) | counts

    def search(self, sound: Sound, start: list[str], most: int) -> tuple[list[Branch], float]:
        """The likeliest texts, and the chance of no speech. A text of `most` tokens was cut short."""
        past, end = self._no_past, self.ids["<|endoftext|>"]

        def read(tokens: list[int], positions: np.ndarray, visible: np.ndarray) -> np.ndarray:
            """Every token stays in one cache, in which each branch sees only its own."""
            nonlocal past
            new = {"tokens": np.array(tokens, np.int64), "positions": positions, "mask": ~visible * _HIDDEN}
            *cache, logits = self._decoder.run(None, sound | past | new)
            past = dict(zip(past, cache, strict=True))
            return np.asarray(logits)

        visible = np.tri(len(start), dtype=bool)
        logits = read([self.ids[token] for token in start], np.arange(len(start)), visible)
        no_speech = np.exp(log_softmax(logits[start.index("<|startoftranscript|>")])[self._no_speech])
        logits, visible = logits[-1:] + self._never_first, visible[-1:]
        alive, ended = [Branch(0, ())], []
        for length in range(1, most + 1):
            scores = (log_softmax(logits + self._never) + np.c_[[branch.score for branch in alive]]).ravel()
            best, longer = np.argpartition(-scores, 2 * _BEAM)[: 2 * _BEAM], []
            for rank, at in enumerate(best[np.argsort(-scores[best])].tolist()):
                parent, token = divmod(at, len(self.tokens))
                if token != end:
                    longer.append((parent, Branch(float(scores[at]), (*alive[parent].tokens, token))))
                elif rank < _BEAM:
                    ended.append(Branch(float(scores[at]), alive[parent].tokens))
            floor = _floor(ended, longer[0][1].score)
            longer = [(parent, branch) for parent, branch in longer[:_BEAM] if branch.score > floor]
            if not (alive := [branch for _, branch in longer]) or length == most:
                break
            visible = np.hstack([visible[[parent for parent, _ in longer]], np.eye(len(alive), dtype=bool)])
            positions = np.full(len(alive), len(start) + length - 1)
            logits = read([branch.tokens[-1] for branch in alive], positions, visible)
        return sorted(ended + alive, reverse=True)[:_BEAM], float(no_speech)
