"""A board that is drawn a second time, as small empty ones soon are.

A game's dice follow from its board's digest, so a plain twin would only repeat a game.
"""

import hashlib
from dataclasses import dataclass
from functools import cached_property

from mazekit.game.board import Board
from mazekit.generators.suites import NamedBoard


@dataclass(frozen=True)
class BoardCopy(Board):
    """The same cells under a digest of its own, and so with other dice."""

    name: str

    @classmethod
    def of(cls, board: Board, name: str) -> "BoardCopy":
        return cls(board.rows, board.target, board.start, name)

    @cached_property
    def digest(self) -> str:
        return hashlib.blake2b(f"{self.text()}{self.name}".encode(), digest_size=8).hexdigest()


def with_own_dice(entry: NamedBoard) -> NamedBoard:
    """Renamed, as the name that it was drawn under stands for the board with its usual dice."""
    name = f"again-{entry.name}"
    return entry._replace(name=name, board=BoardCopy.of(entry.board, name))
