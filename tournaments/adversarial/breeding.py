"""The boards that the adversarial search tries: its first ones, and their children."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from mazekit.game.board import Board
from mazekit.generators.kinds import KINDS, generate
from mazekit.generators.layouts import blocks_of, board_of
from mazekit.generators.stream import Stream
from mazekit.tournaments.adversarial.mutations import mutated

_NEAR_COPY_SHARE = 0.12


def is_near_copy(board: Board, other: Board, share: float = _NEAR_COPY_SHARE) -> bool:
    """Whether less than that share of their cells differ, once one is turned or mirrored to fit."""
    if board.size != other.size:
        return False
    ours, theirs = blocks_of(board), blocks_of(other)
    views = (np.rot90(side, turns) for side in (theirs, theirs.T) for turns in range(4))
    return board == other or any((ours != view).mean() < share for view in views)


@dataclass
class Breeder:
    size: int
    stream: Stream
    from_random: bool = False
    starting_boards: Sequence[Board] = ()
    density: float | None = None
    """If given, every board has the number of blocks that comes nearest to it."""
    unlike: Sequence[Board] = ()
    _untried: list[Board] = field(init=False)
    _seen: set[str] = field(init=False, default_factory=set)

    def __post_init__(self) -> None:
        self._untried = list(self.starting_boards)

    def founder(self) -> Board:
        """The user's boards in random order and then their children, or else any kind's."""
        stream = self.stream
        if self._untried:
            return self._at_density(self._untried.pop(stream.below(len(self._untried))))
        if self.starting_boards:
            return self.child(stream.pick(self.starting_boards))
        kind = stream.pick(["random"] if self.from_random else ["random"] * 3 + list(KINDS))
        density = round(float(stream.uniforms(1)[0]), 2) if kind == "random" else None
        return self._at_density(generate(kind, self.size, density, stream.below(2**53)))

    def child(self, parent: Board) -> Board:
        return self._at_density(mutated(parent, self.stream), parent)

    def admits(self, board: Board) -> bool:
        """True once for each board that is no near copy of one in `unlike`."""
        # At an extreme density, even unrelated boards differ in few cells.
        spread = 1 if self.density is None else self.density * (1 - self.density)
        share = min(_NEAR_COPY_SHARE, spread)
        if board.digest in self._seen or any(is_near_copy(board, b, share) for b in self.unlike):
            return False
        self._seen.add(board.digest)
        return True

    def _at_density(self, board: Board, parent: Board | None = None) -> Board:
        """Blocks come or go at random, where possible without undoing the edit of the parent."""
        if self.density is None:
            return board
        blocks, may_change = blocks_of(board), np.ones((self.size, self.size), np.bool_)
        for row, column in (board.target, board.start):
            may_change[row - 1, column - 1] = False
        surplus = int(blocks.sum()) - round(self.density * int(may_change.sum()))
        cells = np.flatnonzero(may_change & (blocks == (surplus > 0)))
        is_edited = (blocks != blocks_of(parent or board)).flat[cells]
        order = np.argsort(is_edited + self.stream.uniforms(len(cells)), kind="stable")
        blocks.flat[cells[order[: abs(surplus)]]] = surplus < 0
        return board_of(blocks, board.target, board.start)
