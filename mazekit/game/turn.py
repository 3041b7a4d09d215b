"""One query as data, and its lines in the protocol."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from mazekit.game.board import Board, Cell
from mazekit.game.board_file import WON
from mazekit.game.dice import bits_showing, draw, play_query, signed
from mazekit.game.state import State
from mazekit.game.words import (
    ACTION_INDEX,
    ACTIONS,
    COINS,
    DICE,
    DIE_INDEX,
    DIRECTION_INDEX,
    DIRECTIONS,
    Action,
    Coin,
    Die,
    Direction,
)
from mazekit.kernels.jit import interpreted

# Making a `Turn` takes longer than the query does, so compiling would gain little.
_draw, _play_query = interpreted(draw), interpreted(play_query)


class Turn(NamedTuple):
    coin: Coin
    action: Action
    die: Die
    direction: Direction
    hit: Cell
    """The cell that a move ran into, or the neighbour that PLACE or REMOVE aimed at."""
    pushed: Cell
    """Where a rammed block ended; otherwise the same as `hit`."""
    pawn: Cell
    won: bool

    def report(self) -> list[tuple[str, Cell]]:
        """The cells that the judge sends after the direction, each with its meaning."""
        pawn = ("the win", WON) if self.won else ("the pawn's cell", self.pawn)
        if self.action != Action.RAM:
            return [pawn]
        return [("the cell that was hit", self.hit), ("where the block ended", self.pushed), pawn]


def advance(state: State, action: Action, die: Die, direction: Direction) -> Turn:
    """Play one query on the state itself."""
    number = ACTION_INDEX[action]
    bits = bits_showing(number, DIRECTION_INDEX[direction])
    return _take_turn(state, number // 2, DIE_INDEX[die], bits)


def turns_of(board: Board, dice_key: int, choices: Iterable[int]) -> Iterator[Turn]:
    """The game that a `Recorder` took down."""
    state, key = State(board), signed(dice_key)
    for query, choice in enumerate(choices):
        coin, die = divmod(int(choice), 2)
        yield _take_turn(state, coin, die, _draw(key, query))


def _take_turn(state: State, coin: int, die: int, bits: int) -> Turn:
    grid: Any = state.grid.data
    width = state.width
    pawn, action, direction, hit, pushed = _play_query(
        grid, width, state.pawn_index, coin, die, bits
    )
    state.pawn_index = pawn
    state.queries += 1
    words = COINS[coin], ACTIONS[action], DICE[die], DIRECTIONS[direction]
    cells = divmod(hit, width), divmod(pushed, width), divmod(pawn, width)
    return Turn(*words, *cells, pawn == state.target_index)


def opening(board: Board) -> str:
    """The judge's first message. A start on the target is announced as the win."""
    if board.start != board.target:
        return board.text()
    return board.text().rstrip().rpartition("\n")[0] + "\n{} {}\n".format(*WON)
