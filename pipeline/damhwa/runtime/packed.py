"""Long lists in little memory."""

import pickle
import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar

_Item = TypeVar("_Item")


def batched(items: Iterable[_Item], size: int) -> Iterator[tuple[_Item, ...]]:
    """As in Python 3.12's itertools."""
    rest = iter(items)
    return iter(lambda: tuple(islice(rest, size)), ())


class Packed(Sequence[_Item]):
    """A fixed list, compressed in blocks: a corpus takes a twentieth of the room. Reading in order is quickest."""

    def __init__(self, items: Iterable[_Item], block_size: int = 128) -> None:
        self._blocks: list[bytes] = []
        self._length, self._block_size = 0, block_size
        self._last_read: tuple[int, Sequence[_Item]] = -1, ()
        for block in batched(items, block_size):
            self._blocks.append(zlib.compress(pickle.dumps(block), 3))
            self._length += len(block)

    def __len__(self) -> int:
        return self._length

    def _block(self, number: int) -> Sequence[_Item]:
        if self._last_read[0] != number:
            self._last_read = number, pickle.loads(zlib.decompress(self._blocks[number]))
        return self._last_read[1]

    def __getitem__(self, index: Any) -> Any:
        number, at = divmod(range(self._length)[index], self._block_size)
        return self._block(number)[at]

    def __iter__(self) -> Iterator[_Item]:
        for number in range(len(self._blocks)):
            yield from self._block(number)
