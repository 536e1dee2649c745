"""Weighted transducers as arrays, and OpenFst's `const` file format."""

import struct
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

MAGIC = 0x7EB2FDD6
STATE = np.dtype([("final", "<f4"), ("first", "<u4"), ("arcs", "<u4"), ("no_input", "<u4"), ("no_output", "<u4")])
ARC = np.dtype([("input", "<i4"), ("output", "<i4"), ("cost", "<f4"), ("to", "<i4")])
LINK = np.dtype([("origin", "<i4"), *ARC.descr])


def links(
    origin: ArrayLike, to: ArrayLike, cost: ArrayLike = 0, heard: ArrayLike = 0, written: ArrayLike = 0
) -> np.ndarray:
    """Arcs with their origins. Label 0 is epsilon, and a cost is a negative natural log."""
    columns = np.broadcast_arrays(*map(np.atleast_1d, (origin, heard, written, cost, to)))
    result = np.empty(len(columns[0]), LINK)
    for name, column in zip(LINK.names or (), columns, strict=True):
        result[name] = column
    return result


def ranges(starts: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """All the indexes in each range, and which range each came from."""
    owner = np.repeat(np.arange(len(starts)), lengths)
    return np.arange(len(owner)) + (starts - np.cumsum(lengths) + lengths)[owner], owner


@dataclass(frozen=True)
class Fst:
    start: int
    is_final: np.ndarray
    links: np.ndarray

    def write(self, path: Path) -> None:
        arcs = self.links[np.argsort(self.links["origin"], kind="stable")]
        states = np.zeros(len(self.is_final), STATE)
        states["final"] = np.where(self.is_final, 0, np.inf)
        for name, counted in (("arcs", None), ("no_input", arcs["input"] == 0), ("no_output", arcs["output"] == 0)):
            states[name] = np.bincount(arcs["origin"], counted, len(states))
        states["first"] = np.cumsum(states["arcs"]) - states["arcs"]
        version, flags, is_expanded = 2, 0, 1
        with path.open("wb") as file:
            file.write(struct.pack("<Ii5si8siiQ", MAGIC, 5, b"const", 8, b"standard", version, flags, is_expanded))
            file.write(struct.pack("<qqq", self.start, len(states), len(arcs)))
            file.write(states.data)
            file.write(arcs[list(ARC.names or ())].astype(ARC).data)
