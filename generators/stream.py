"""Random numbers for generators. NumPy does not promise its own streams across versions."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from mazekit.game.seeds import derive, draws, word_at

Item = TypeVar("Item")


class Stream:
    def __init__(self, *key_parts: object) -> None:
        self._key = derive(*key_parts)
        self._position = 0

    def uniforms(self, count: int) -> NDArray[np.float64]:
        """The next `count` numbers, each in [0, 1)."""
        words = draws(self._key, np.arange(self._position, self._position + count))
        self._position += count
        return (words >> np.uint64(11)).astype(np.float64) / 2.0**53

    def below(self, bound: int) -> int:
        """From the next of `uniforms`, without the cost of an array."""
        self._position += 1
        return int((word_at(self._key, self._position - 1) >> 11) / 2.0**53 * bound)

    def pick(self, items: Sequence[Item]) -> Item:
        return items[self.below(len(items))]
