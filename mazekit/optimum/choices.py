"""What each choice is worth in a position, read from a solved table."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazekit.errors import InputError
from mazekit.game import rules
from mazekit.game.board import Board
from mazekit.game.grid import BLOCK, Grid, grid_of, index_of
from mazekit.game.words import ACTIONS, COINS, DICE, Action, Coin, Die
from mazekit.kernels.jit import kernel
from mazekit.optimum.table import MAX_ERROR, UNITS_PER_QUERY, Table, find_table, table_path

Prospects = NDArray[np.float64]
"""[action, die]: the expected queries to come, this one included, with perfect play after it."""


@kernel
def optimum_at(table: Table, grid: Grid, pawn: int) -> float:
    if pawn == table.target:
        return 0.0
    entry = table.starts[pawn]
    for cell in range(len(grid)):
        entry += table.weights[pawn, cell] * (grid[cell] == BLOCK)
    return float(table.entries[entry]) / UNITS_PER_QUERY


@kernel
def prospects_at(table: Table, grid: Grid, width: int, pawn: int) -> Prospects:
    prospects = np.empty((4, 2))
    later = np.empty(len(grid), np.uint8)
    for action in range(4):
        total = 0.0
        for direction in range(8):
            for cell in range(len(grid)):
                later[cell] = grid[cell]
            stop = rules.apply(later, pawn, action, rules.step_of(direction, width))[0]
            total += optimum_at(table, later, stop)
            if direction == 3:
                prospects[action, rules.DICE1] = 1 + total / 4
        prospects[action, rules.DICE2] = 1 + total / 8
    return prospects


@kernel
def best_choices(prospects: Prospects) -> tuple[int, tuple[int, int, int, int], float]:
    """The coin, each action's die, and what they are worth. Ties go to the first coin and die."""
    moving = _best(prospects, rules.SLIDE) + _best(prospects, rules.RAM)
    building = _best(prospects, rules.PLACE) + _best(prospects, rules.REMOVE)
    dice = _die(prospects, 0), _die(prospects, 1), _die(prospects, 2), _die(prospects, 3)
    return rules.COIN1 if moving <= building else rules.COIN2, dice, min(moving, building) / 2


@kernel
def _die(prospects: Prospects, action: int) -> int:
    four_is_best = prospects[action, rules.DICE1] <= prospects[action, rules.DICE2]
    return rules.DICE1 if four_is_best else rules.DICE2


@kernel
def _best(prospects: Prospects, action: int) -> float:
    return float(prospects[action, _die(prospects, action)])


class Advice(NamedTuple):
    optimum: float
    coin: Coin | None
    """None, with no dice and no prospects, if the game is won."""
    dice: dict[Action, Die]
    prospects: dict[Action, dict[Die, float]]


def advise(board: Board) -> Advice:
    """The optimum and the best first choices of a board whose table is in the cache."""
    if board.start == board.target:
        return Advice(0.0, None, {}, {})
    table, width = find_table(board.size, board.target), board.size + 2
    if table is None:
        raise InputError(f"{table_path(board.size, board.target)}: the table is missing")
    grid, pawn = grid_of(board), index_of(board.start, width)
    optimum, prospects = optimum_at(table, grid, pawn), prospects_at(table, grid, width, pawn)
    coin, dice, worth = best_choices(prospects)
    if abs(worth - optimum) > 2 * MAX_ERROR:
        raise InputError(
            f"{table_path(board.size, board.target)}: the table is damaged, since its values "
            "contradict each other; delete it, or run `maze solve optimum --clear`"
        )
    return Advice(
        optimum,
        COINS[coin],
        {action: DICE[die] for action, die in zip(ACTIONS, dice, strict=True)},
        {
            action: dict(zip(DICE, row, strict=True))
            for action, row in zip(ACTIONS, prospects.tolist(), strict=True)
        },
    )
