"""Which rows can stand in for a Whisper's silence, found by running its whole window a few times."""

from collections.abc import Sequence

import numpy as np

from damhwa.asr.whisper.encoder import PLAN_STEP, WINDOW_ROWS, Encoder
from damhwa.audio import Samples

# More follow the whole window more closely. Each costs as much time as 20 ms of speech.
_STAND_INS = 40
# Large models keep notes in a few silent rows, far larger than the rest. Without those they often hear nothing.
_REGISTER_SIZE, _MOST_REGISTERS = 2.5, 16


def _distances(rows: np.ndarray) -> np.ndarray:
    flat = rows.reshape(len(rows), -1)
    centred = flat - flat.mean(axis=0)
    products = centred @ centred.T
    sizes = np.diag(products)
    distances = sizes[:, None] + sizes - 2 * products
    return np.asarray(distances / distances[PLAN_STEP:, PLAN_STEP:].mean())


def _medoids(distances: np.ndarray, count: int) -> list[int]:
    """Each in turn is the row that brings all the rows nearest to one that was chosen."""
    nearest, chosen = np.full(len(distances), distances.max()), []
    for _ in range(min(count, len(distances))):
        chosen.append(best := int(np.minimum(distances, nearest).sum(axis=1).argmin()))
        nearest = np.minimum(nearest, distances[best])
    return chosen


def plan_stand_ins(probe: Encoder, sounds: Sequence[Samples]) -> np.ndarray:
    """For each length of sound, the row that stands in for each row. `sounds` are shorter than one step."""
    distances, sizes = np.zeros((WINDOW_ROWS, WINDOW_ROWS), np.float32), np.zeros(WINDOW_ROWS)
    for samples in sounds:
        layers = probe.encode(samples).arrays
        distances += sum(_distances(layers.pop(name)) for name in list(layers) if name.startswith("inner"))
        norms = np.linalg.norm(layers["last"], axis=1)
        sizes += np.log((norms / np.median(norms[PLAN_STEP:]) / _REGISTER_SIZE).clip(min=1))
    sizes[:PLAN_STEP] = 0
    largest = np.argsort(-sizes)[:_MOST_REGISTERS]
    # The last row sees the window's edge.
    registers = np.union1d(largest[sizes[largest] > 0], [WINDOW_ROWS - 1])
    plans = []
    for first in range(PLAN_STEP, WINDOW_ROWS, PLAN_STEP):
        silent = np.setdiff1d(np.arange(first, WINDOW_ROWS), registers)
        chosen = silent[_medoids(distances[np.ix_(silent, silent)], _STAND_INS)]
        plan = chosen[distances[chosen].argmin(axis=0)]
        plan[registers] = registers
        plans.append(plan)
    return np.array(plans, np.int16)
