"""The graph that `dijkstra` and `markov` plan on: where the pawn can stop if no block changes.

It is explored breadth first from the pawn, up to a horizon. Each stop has a *guess*: the queries
still needed if the pawn gives up moving there and builds. A plan lowers some of the guesses.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazekit.game.grid import BLOCK, EDGE, EMPTY, Grid
from mazekit.game.rules import RAM, SLIDE, step_of, travel
from mazekit.kernels.jit import lean
from mazekit.strategies.planning.best_dice import DIRECTIONS

MOVES = 2 * DIRECTIONS
"""Move `2 * direction + action` is a SLIDE or a RAM."""

TARGET, PAWN = 0, 1
"""The first two stops."""
_UNSEEN = -1


class Guess(NamedTuple):
    """(base + slope * distance) * (1 + room * the mean length of a slide) + wear * visits"""

    base: float
    slope: float
    room: float
    """An open board has few stops, so the same distance takes more building."""
    wear: float
    """Drives the pawn away from a place that has not helped."""
    way_back: float
    """Beyond the horizon, a guess is at most this much above the best within it."""


class FrozenBoard(NamedTuple):
    cells: NDArray[np.int32]
    """[stop]"""
    stop_at: NDArray[np.int32]
    """[cell]"""
    visits: NDArray[np.int32]
    """[cell]: how often the pawn has arrived there in this game."""
    values: NDArray[np.float64]
    """[stop]: the guess, and after planning the queries that the plan expects."""
    successors: NDArray[np.int32]
    """[stop, move], for the stops within the horizon."""
    exits: NDArray[np.int32]
    """[blocked, move]: the pawn's next stop if its neighbour in that direction is free, or not."""


def new_frozen_board(cells: int, horizon: int) -> FrozenBoard:
    most_stops = min(cells, (horizon + 2) * MOVES + 2)
    return FrozenBoard(
        np.empty(most_stops, np.int32),
        np.full(cells, _UNSEEN, np.int32),
        np.zeros(cells, np.int32),
        np.empty(most_stops),
        np.empty((PAWN + horizon, MOVES), np.int32),
        np.empty((2, MOVES), np.int32),
    )


@lean
def survey(board: FrozenBoard, grid: Grid, width: int, pawn: int, target: int, guess: Guess) -> int:
    """Fill in the graph. The stops from PAWN up to the number returned are within the horizon."""
    board.visits[pawn] += 1
    stops = _add(board, pawn, _add(board, target, 0))
    stops = _find_exits(board, grid, width, pawn, stops)
    end, cells_slid = PAWN, 0
    while end < min(stops, len(board.successors)):
        cell, successors = board.cells[end], board.successors[end]
        for direction in range(DIRECTIONS):
            step = step_of(direction, width)
            stops = _follow(board, grid, cell, step, successors[2 * direction :], stops)
            cells_slid += (board.cells[successors[2 * direction + SLIDE]] - cell) // step
        end += 1
    openness = 1 + guess.room * cells_slid / (DIRECTIONS * (end - PAWN))
    best = math.inf
    for stop in range(PAWN, stops):
        cell = board.cells[stop]
        far = guess.base + guess.slope * math.sqrt(squared_distance(width, cell, target))
        value = far * openness + guess.wear * board.visits[cell]
        if stop < end:
            best = min(best, value)
        board.values[stop] = value if stop < end else min(value, best + guess.way_back)
        board.stop_at[cell] = _UNSEEN
    board.values[TARGET], board.stop_at[target] = 0, _UNSEEN
    return end


@lean
def squared_distance(width: int, cell: int, other: int) -> int:
    rows, columns = cell // width - other // width, cell % width - other % width
    return rows * rows + columns * columns


@lean
def _add(board: FrozenBoard, cell: int, stops: int) -> int:
    """Make the cell a stop unless it is one. Returns the new number of stops."""
    if board.stop_at[cell] != _UNSEEN:
        return stops
    board.stop_at[cell], board.cells[stops] = stops, cell
    return stops + 1


@lean
def _follow(
    board: FrozenBoard, grid: Grid, cell: int, step: int, by_action: NDArray[np.int32], stops: int
) -> int:
    """Note where SLIDE and RAM end. Returns the new number of stops."""
    rammed, hit, _ = travel(grid, cell, RAM, step)
    stops = _add(board, rammed, _add(board, hit - step, stops))
    by_action[SLIDE], by_action[RAM] = board.stop_at[hit - step], board.stop_at[rammed]
    return stops


@lean
def _find_exits(board: FrozenBoard, grid: Grid, width: int, pawn: int, stops: int) -> int:
    for direction in range(DIRECTIONS):
        step = step_of(direction, width)
        neighbour = grid[pawn + step]
        for blocked in range(2):
            if neighbour != EDGE:
                grid[pawn + step] = BLOCK if blocked else EMPTY
            stops = _follow(board, grid, pawn, step, board.exits[blocked, 2 * direction :], stops)
        grid[pawn + step] = neighbour
    return stops
