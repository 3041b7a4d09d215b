"""One query as data, and its lines in the protocol."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mazekit.game import rules
from mazekit.game.board import Board, Cell
from mazekit.game.luck import draw, roll, signed, toss
from mazekit.game.state import State
from mazekit.game.tokens import WON
from mazekit.game.words import (
    ACTION_INDEX,
    ACTIONS,
    COINS,
    DICE,
    DIRECTION_INDEX,
    DIRECTIONS,
    Action,
    Coin,
    Die,
    Direction,
)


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
    width, number = state.width, ACTION_INDEX[action]
    step = rules.step_of(DIRECTION_INDEX[direction], width)
    state.pawn_index, hit, pushed = rules.apply(state.grid, state.pawn_index, number, step)
    state.queries += 1
    cells = divmod(hit, width), divmod(pushed, width), state.pawn
    return Turn(COINS[number // 2], action, die, direction, *cells, state.won)


def turns_of(board: Board, luck: int, choices: Iterable[int]) -> Iterator[Turn]:
    """The game that a `Recorder` took down."""
    state, key = State(board), signed(luck)
    for query, choice in enumerate(choices):
        coin, die = divmod(choice, 2)
        bits = draw(key, query)
        yield advance(state, ACTIONS[toss(coin, bits)], DICE[die], DIRECTIONS[roll(die, bits)])


def opening(board: Board) -> str:
    """The judge's first message. A start on the target is announced as the win."""
    if board.start != board.target:
        return board.text()
    return board.text().rstrip().rpartition("\n")[0] + "\n{} {}\n".format(*WON)
