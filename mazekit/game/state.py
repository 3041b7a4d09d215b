"""What a strategy sees, and what it must answer."""

import random
from collections.abc import Hashable
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from mazekit.errors import InputError
from mazekit.game import rules
from mazekit.game.board import (
    BLOCK,
    Board,
    Cell,
    Grid,
    grid_of,
    index_of,
    mid_game_board,
    rows_of,
    svg_of,
)
from mazekit.game.words import ACTION_INDEX, DIRECTION_INDEX, Action, Coin, Die, Direction
from mazekit.kernels.jit import interpreted

# Copying the state takes longer than the query does, so compiling would gain little.
_apply, _step_of = interpreted(rules.apply), interpreted(rules.step_of)


class State:
    """One game's position. It is the player's own copy: changing it changes nothing for the judge.

    `grid`, `width`, `pawn_index` and `target_index` serve the built-ins' kernels and are not
    part of the public API.
    """

    __slots__ = ("_rng", "grid", "pawn_index", "queries", "seed", "target_index", "width")

    def __init__(self, board: Board, seed: int = 0) -> None:
        if not isinstance(board, Board):
            raise InputError(f"expected a Board, as from read_board or generate, not {board!r:.40}")
        self.width = board.size + 2
        self.grid: Grid = grid_of(board)
        self.pawn_index = index_of(board.start, self.width)
        self.target_index = index_of(board.target, self.width)
        self.queries = 0
        self.seed = seed
        self._rng: random.Random | None = None

    @property
    def size(self) -> int:
        return self.width - 2

    @property
    def pawn(self) -> Cell:
        return divmod(self.pawn_index, self.width)

    @property
    def target(self) -> Cell:
        return divmod(self.target_index, self.width)

    @property
    def won(self) -> bool:
        return self.pawn_index == self.target_index

    @property
    def key(self) -> Hashable:
        """Equal for equal blocks, pawn and target, however and whenever they were reached."""
        return self.pawn_index, self.target_index, self.grid.tobytes()

    @property
    def rows(self) -> tuple[str, ...]:
        """The blocks now, as in a board file."""
        return rows_of(self.grid, self.width)

    @property
    def blocks(self) -> NDArray[np.bool_]:
        """A new size by size array; `blocks[row - 1, column - 1]` is true for a block."""
        blocks: NDArray[np.bool_] = self.grid.reshape(self.width, -1)[1:-1, 1:-1] == BLOCK
        return blocks

    @property
    def rng(self) -> random.Random:
        """The player's own random stream, the same whenever this game is played."""
        if self._rng is None:
            self._rng = random.Random(self.seed)
        return self._rng

    def is_block(self, row: int, column: int) -> bool:
        """False for an empty cell and for one off the board."""
        try:
            on_board = 1 <= row <= self.size and 1 <= column <= self.size
            return on_board and bool(self.grid[index_of((row, column), self.width)] == BLOCK)
        except (IndexError, TypeError):
            raise InputError(f"a cell is two integers, not {row!r:.20}, {column!r:.20}") from None

    def after(self, action: Action, direction: Direction) -> "State":
        """The position one query later, for look-ahead; a won game has no more. This one stays."""
        number = _index_of("action", action, ACTION_INDEX)
        towards = _index_of("direction", direction, DIRECTION_INDEX)
        later = State.__new__(State)
        later.width, later.target_index = self.width, self.target_index
        later.seed, later._rng = self.seed, self.rng
        later.grid, later.pawn_index = self.grid.copy(), self.pawn_index
        later.queries = self.queries
        if not self.won:
            grid: Any = later.grid.data
            step = _step_of(towards, self.width)
            later.pawn_index = _apply(grid, self.pawn_index, number, step)[0]
            later.queries += 1
        return later

    def as_board(self) -> Board:
        """This position as the start of a game, even if a block is on the target."""
        return mid_game_board(self.rows, self.target, self.pawn)

    def _repr_svg_(self) -> str:
        """Jupyter shows this."""
        return svg_of(self.rows, self.target, self.pawn)


def _index_of(what: str, word: str, known: dict[str, int]) -> int:
    try:
        return known[word]
    except (KeyError, TypeError):
        raise InputError(f"the {what} is one of {', '.join(known)}, not {word!r:.40}") from None


class Strategy(Protocol):
    """A player. A new one is made for each game, so it may remember what it likes."""

    def choose_coin(self, state: State) -> Coin: ...

    def choose_die(self, state: State, action: Action) -> Die: ...
