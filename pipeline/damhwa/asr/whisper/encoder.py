"""Whisper's encoder without the cost of its 30 s window.

Most of its work on a turn would go into the silence that pads it. Here a few rows stand in for all of that silence,
each with the attention of those that it replaces.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from damhwa.audio import RATE, Samples
from damhwa.runtime.numerics import onnx_session

ROWS_A_SECOND, WINDOW_ROWS = 50, 1500
PLAN_STEP = 50
"""There is a plan of stand-ins for each multiple of so many rows of sound."""
_ROW = RATE // ROWS_A_SECOND
_TRAILING_ROWS = 10


@dataclass(frozen=True)
class Sound:
    arrays: dict[str, np.ndarray]
    rows: int
    """How many of the first rows are the recording's own."""


class Encoder:
    def __init__(self, graph: Path, threads: int, stand_ins: np.ndarray | None = None) -> None:
        """`stand_ins` has, for each plan, the row that stands in for each row. Without it, the window is whole."""
        from faster_whisper.feature_extractor import FeatureExtractor

        self._session, self._stand_ins = onnx_session(graph, threads), stand_ins
        self._spectrum = FeatureExtractor(self._session.get_inputs()[0].shape[1])

    def _positions(self, rows: int) -> tuple[np.ndarray, np.ndarray]:
        """The rows to compute, and how many each stands for."""
        places, own = np.arange(WINDOW_ROWS), rows + _TRAILING_ROWS
        if self._stand_ins is not None and (plan := own // PLAN_STEP) < len(self._stand_ins):
            places[own:] = self._stand_ins[plan, own:]
        return np.unique(places, return_counts=True)

    def encode(self, samples: Samples) -> Sound:
        rows = min(WINDOW_ROWS, -(-len(samples) // _ROW))
        positions, counts = self._positions(rows)
        padded = np.zeros(len(positions) * _ROW, np.float32)
        padded[: len(samples)] = samples[: len(padded)]
        weights = {"log_counts": np.log(counts, dtype=np.float32)}
        spectrum = np.ascontiguousarray(self._spectrum(padded, padding=0)[None], np.float32)
        arrays = self._session.run(None, {"spectrum": spectrum, "positions": positions.astype(np.int64)} | weights)
        names = [each.name for each in self._session.get_outputs()]
        return Sound(dict(zip(names, arrays, strict=True)) | weights, rows)
