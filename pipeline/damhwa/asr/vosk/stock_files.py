"""What we need from the stock model's binary files, whose types no Python library reads."""

import mmap
import re
import struct
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from damhwa.asr.vosk.fst import ARC, MAGIC, STATE
from damhwa.asr.vosk.phones import PHONE_COUNT, SILENCE
from damhwa.runtime.errors import ModelError


def _not_stock(path: Path) -> ModelError:
    return ModelError(f"{path} is not the file that vosk-model-small-ko-0.22 has there")


class _FstReader:
    def __init__(self, path: Path) -> None:
        self.path, self.at = path, 0
        with path.open("rb") as file:
            self.data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)

    def take(self, layout: str) -> tuple[int, ...]:
        values = struct.unpack_from("<" + layout, self.data, self.at)
        self.at += struct.calcsize("<" + layout)
        return values

    def string(self) -> str:
        (size,) = self.take("i")
        self.at += size
        return self.data[self.at - size : self.at].decode()

    def array(self, dtype: np.dtype | str, count: int) -> np.ndarray:
        values = np.frombuffer(self.data, dtype, count, self.at)
        self.at += values.nbytes
        return values

    def bits(self, count: int) -> NDArray[np.uint8]:
        return np.unpackbits(self.array("u1", (count + 63) // 64 * 8), count=count, bitorder="little")

    def header(self, fst_type: str) -> tuple[int, ...]:
        """Flags, properties, start state, state count and arc count."""
        if self.take("I") != (MAGIC,) or self.string() != fst_type:
            raise _not_stock(self.path)
        self.string()
        return self.take("iiQqqq")[1:]

    def symbols(self) -> dict[int, str]:
        self.take("i")
        self.string()
        _, count = self.take("qq")
        return {label: word for word, label in ((self.string(), self.take("q")[0]) for _ in range(count))}


def common_words(stock: Path) -> dict[str, float]:
    """The stock grammar's Hangul words with their probabilities, the most common first."""
    path = stock / "graph" / "Gr.fst"
    try:
        reader = _FstReader(path)
        has_output_symbols = reader.header("ngram")[0] & 2
        words = reader.symbols()
        if has_output_symbols:
            reader.symbols()
        # The layout is NGramFstImpl::Init's, in OpenFst's ngram-fst.h. State 0 holds the unigrams.
        states, futures, finals = reader.take("QQQ")
        reader.bits(2 * states + 1)
        count = int(np.flatnonzero(reader.bits(futures + states + 1) == 0)[1]) - 1
        reader.bits(states)
        reader.array("<i4", states + 1)
        labels = reader.array("<i4", futures)[:count]
        reader.array("<f4", states + 1 + finals)
        costs = reader.array("<f4", count)
    except (ValueError, struct.error) as error:
        raise _not_stock(path) from error
    order, is_hangul = np.argsort(costs, kind="stable"), re.compile("[가-힣]+").fullmatch
    ranked = zip(labels[order].tolist(), np.exp(-costs[order]).tolist(), strict=True)
    return {words[label]: probability for label, probability in ranked if is_hangul(words[label])}


@dataclass(frozen=True)
class Transitions:
    """Kaldi's transition ids. A phone is one frame that depends on the phone before it, then a loop."""

    entering: NDArray[np.int32]
    """By the phone before (0 at the start) and the phone."""
    looping: NDArray[np.int32]
    """By the entering id. Loops that sound the same get one id."""
    phones: NDArray[np.int32]
    """By any id."""

    @classmethod
    def read(cls, stock: Path) -> "Transitions":
        path = stock / "am" / "final.mdl"
        try:
            # Each tuple is (phone, HMM state, entering pdf, looping pdf), and has a loop's id and then an entering id.
            data = path.read_bytes().split(b"<Tuples> ", 2)[1]
            tuples = np.frombuffer(
                data, [("size", "u1"), ("value", "<i4")], 1 + 4 * int.from_bytes(data[1:5], "little")
            )
            phone, _, _, loop_pdf = tuples["value"][1:].reshape(-1, 4).T
            if phone.max() + 1 != PHONE_COUNT:
                raise _not_stock(path)
            _, first, same = np.unique(phone * 2**16 + loop_pdf, return_index=True, return_inverse=True)
            phones, looping = (np.r_[0, np.repeat(ids, 2)].astype(np.int32) for ids in (phone, 2 * first[same] + 1))
            path = stock / "graph" / "HCLr.fst"
            return cls(_entering_ids(_FstReader(path), phones), looping, phones)
        except (ValueError, IndexError, struct.error) as error:
            raise _not_stock(path) from error


def _entering_ids(reader: _FstReader, phones: NDArray[np.int32]) -> NDArray[np.int32]:
    """The model comes without its context tree, but its lexicon shows which id each pair of phones has."""
    reader.header("olabel_lookahead")
    reader.take("i")
    _, _, start, state_count, arc_count = reader.header("const")
    states, arcs = reader.array(STATE, state_count), reader.array(ARC, arc_count)
    is_entering = (arcs["input"] < len(phones)) & (arcs["input"] % 2 == 0)
    ids, origins = (
        arcs["input"][is_entering],
        np.repeat(np.arange(state_count, dtype=np.int32), states["arcs"])[is_entering],
    )
    before = np.full(state_count, -1, np.int16)
    before[start] = 0
    before[arcs["to"][is_entering]] = phones[ids]
    is_known = before[origins] >= 0
    table = np.zeros((PHONE_COUNT, PHONE_COUNT), np.int32)
    table[before[origins[is_known]], phones[ids[is_known]]] = ids[is_known]
    table[0] = np.where(table[0], table[0], table[SILENCE])
    # A pair that no stock word has borrows from the same sounds at other places in a word, or from any.
    for group in (4, PHONE_COUNT):
        for row in range(PHONE_COUNT):
            first = max(0, row - (row + 1) % group) if group == 4 else 0
            table[row] = np.where(table[row], table[row], table[first : first + group].max(axis=0))
    any_id = np.searchsorted(phones, np.arange(PHONE_COUNT)) + 1
    return np.where(table, table, any_id).astype(np.int32)
