"""A game's choices in memory that a host shares with its runner, so that they survive its death."""

import fcntl
import mmap
import os
import tempfile
from collections.abc import Callable
from typing import BinaryIO

from mazekit.players.hosting.sandbox import FIRST_FREE_DESCRIPTOR

_END = b"\xff"
_MOST_FILLED = 1 << 24


def unnamed_file() -> BinaryIO:
    """For a host to inherit."""
    in_memory = hasattr(os, "memfd_create")
    with os.fdopen(os.memfd_create("maze")) if in_memory else tempfile.TemporaryFile() as file:
        return os.fdopen(fcntl.fcntl(file, fcntl.F_DUPFD_CLOEXEC, FIRST_FREE_DESCRIPTOR), "w+b")


class SharedChoices:
    """A byte for each query, and then `_END`. A count would cost a second write each query."""

    def __init__(self, descriptor: int, max_queries: int) -> None:
        os.ftruncate(descriptor, max_queries + 1)
        self._memory = mmap.mmap(descriptor, max_queries + 1)
        self._is_filled = max_queries <= _MOST_FILLED
        self._used = max_queries + 1 if self._is_filled else 1

    def clear(self) -> None:
        """The runner's, before each game."""
        self._memory[: self._used] = _END * self._used

    def take(self) -> bytes:
        """The runner's, after each game."""
        choices = self.so_far()
        self._used = len(choices) + 1
        return choices

    def so_far(self) -> bytes:
        return self._memory[: self._memory.find(_END, 0)]

    def recorder(self) -> Callable[[int], object]:
        """The host's, for one game."""
        self._memory.seek(0)
        return self._memory.write_byte if self._is_filled else self._record_and_move_end

    def _record_and_move_end(self, choice: int) -> None:
        self._memory[self._memory.tell() + 1] = _END[0]
        self._memory.write_byte(choice)
