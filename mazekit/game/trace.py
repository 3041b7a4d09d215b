"""A whole game as arrays, for work on many queries at once. Cells are grid indices."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from mazekit.game.board import Board, Grid, grid_of, index_of
from mazekit.game.dice import bits_showing, play_query
from mazekit.game.seeds import draws
from mazekit.game.state import State
from mazekit.game.turn import Turn
from mazekit.game.words import ACTION_INDEX, COIN_INDEX, DIE_INDEX, DIRECTION_INDEX
from mazekit.kernels.jit import as_memoryviews, interpreted, no_alloc, worth_compiling

NO_CELL = 0
"""A corner of the border, which no query changes."""

LONGEST_FOLLOWED = 2_000_000
"""The queries of a stored game that are worth 40 MB of arrays."""

_SECONDS_A_QUERY = 2e-6

Bytes = NDArray[np.uint8]
Cells = NDArray[np.int32]
Queries = NDArray[np.uint8]
"""A row for each query: its action, die and direction, each by its index."""


@dataclass(frozen=True)
class Trace:
    board: Board
    grid: Grid
    """Before the first of these queries."""
    queries: Queries
    pawns: Cells
    """Before each query, and after the last."""
    flips: Cells
    """[query, 2]: the cells that gained or lost a block, or NO_CELL."""
    skipped: int = 0
    """The game's queries before these."""

    def __len__(self) -> int:
        return len(self.queries)

    @property
    def actions(self) -> Bytes:
        return self.queries[:, 0]

    @property
    def dice(self) -> Bytes:
        return self.queries[:, 1]

    @property
    def directions(self) -> Bytes:
        return self.queries[:, 2]

    @property
    def width(self) -> int:
        return self.board.size + 2

    @property
    def target(self) -> int:
        return index_of(self.board.target, self.width)

    @property
    def won(self) -> bool:
        return bool(self.pawns[-1] == self.target)

    def grid_before(self, query: int) -> Grid:
        flipped = np.bincount(self.flips[:query].ravel(), minlength=len(self.grid)) % 2
        flipped[NO_CELL] = 0
        return self.grid ^ flipped.astype(np.uint8)

    def state_before(self, query: int) -> State:
        state = State(self.board)
        state.grid, state.pawn_index = self.grid_before(query), int(self.pawns[query])
        state.queries = self.skipped + query
        return state

    def part(self, start: int, stop: int) -> Self:
        return replace(
            self,
            grid=self.grid_before(start),
            queries=self.queries[start:stop],
            pawns=self.pawns[start : stop + 1],
            flips=self.flips[start:stop],
            skipped=self.skipped + start,
        )


def trace_of_choices(board: Board, dice_key: int, choices: bytes | bytearray) -> Trace:
    faces = draws(dice_key, np.arange(len(choices))).view(np.int64)
    return _trace(board, np.array(np.frombuffer(choices, np.uint8)), faces)


def trace_of_turns(board: Board, turns: Sequence[Turn]) -> Trace:
    choices = [2 * COIN_INDEX[turn.coin] + DIE_INDEX[turn.die] for turn in turns]
    faces = [bits_showing(ACTION_INDEX[t.action], DIRECTION_INDEX[t.direction]) for t in turns]
    return _trace(board, np.array(choices, np.uint8), np.array(faces, np.int64))


def _trace(board: Board, choices: Bytes, faces: NDArray[np.int64]) -> Trace:
    grid, width = grid_of(board), board.size + 2
    actions, directions = np.empty((2, len(choices)), np.uint8)
    pawns = np.full(len(choices) + 1, index_of(board.start, width), np.int32)
    flips = np.full(2 * len(choices), NO_CELL, np.int32)
    arguments = grid.copy(), grid.copy(), width, choices, faces, actions, directions, pawns, flips
    if worth_compiling(len(choices) * _SECONDS_A_QUERY):
        _follow(*arguments)
    else:
        interpreted(_follow)(*map(as_memoryviews, arguments))
    queries = np.column_stack([actions, choices & np.uint8(1), directions])
    return Trace(board, grid, queries, pawns, flips.reshape(-1, 2))


@no_alloc
def _follow(
    grid: Grid,
    earlier: Grid,
    width: int,
    choices: Bytes,
    faces: NDArray[np.int64],
    actions: Bytes,
    directions: Bytes,
    pawns: Cells,
    flips: Cells,
) -> None:
    """`earlier` is a copy of `grid` that stays one query behind, to show what changed."""
    for query in range(len(choices)):
        coin, die = choices[query] >> 1, choices[query] & 1
        pawns[query + 1], actions[query], directions[query], hit, pushed = play_query(
            grid, width, pawns[query], coin, die, faces[query]
        )
        for side, cell in enumerate((hit, pushed)):
            if earlier[cell] != grid[cell]:
                earlier[cell], flips[2 * query + side] = grid[cell], cell
