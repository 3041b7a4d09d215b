"""The graph that `dijkstra` and `markov` plan on: where the pawn can stop if no block changes.

It is explored breadth first from the pawn, up to a horizon. Each stop has a *guess*: the queries
still needed if the pawn gives up moving there and builds. A plan lowers some of the guesses.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazekit.game.board import EDGE, Grid
from mazekit.game.rules import RAM, SLIDE, step_of
from mazekit.kernels.jit import no_alloc
from mazekit.kernels.vectors import unchecked
from mazekit.strategies.move_ends import CELL_ENDS, RAMS, SLIDES, Ends, fill_ends, mend_ends

DIRECTIONS = 8
STRAIGHT = 4
"""The first directions, which DICE1 shows."""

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
    """Arrays are flat, so that kernels can take them `unchecked`."""

    grid: Grid
    """As the last survey saw it."""
    width: int
    target: int
    horizon: int
    ends: Ends
    distances: NDArray[np.float64]
    """[cell]: in a straight line to the target."""
    cells: NDArray[np.int32]
    """[stop]"""
    stop_at: NDArray[np.int32]
    """[cell]"""
    visits: NDArray[np.int32]
    """[cell]: how often the pawn has arrived there in this game."""
    values: NDArray[np.float64]
    """[stop]: the guess, and after planning the queries that the plan expects."""
    successors: NDArray[np.int32]
    """[stop * MOVES + move], for the stops within the horizon."""
    exits: NDArray[np.int32]
    """[blocked * MOVES + move]: the pawn's next stop if its neighbour there is free, or not."""
    slid: NDArray[np.int64]
    """[direction]: by how much all slides within the horizon change the grid index."""


def new_frozen_board(grid: Grid, width: int, target: int, horizon: int) -> FrozenBoard:
    cells = len(grid)
    most_stops = min(cells, (horizon + 2) * MOVES + 3)
    return FrozenBoard(
        grid=grid.copy(),
        width=width,
        target=target,
        horizon=horizon,
        ends=np.zeros(cells * CELL_ENDS, np.int32),
        distances=_distances(width, target),
        cells=np.empty(most_stops, np.int32),
        stop_at=np.full(cells, _UNSEEN, np.int32),
        visits=np.zeros(cells, np.int32),
        values=np.empty(most_stops),
        successors=np.empty((PAWN + horizon) * MOVES, np.int32),
        exits=np.empty(2 * MOVES, np.int32),
        slid=np.empty(DIRECTIONS, np.int64),
    )


@lru_cache(maxsize=8)
def _distances(width: int, target: int) -> NDArray[np.float64]:
    rows, columns = np.divmod(np.arange(width * width), width)
    squares = (rows - target // width) ** 2 + (columns - target % width) ** 2
    return np.asarray(np.sqrt(squares), np.float64)


@no_alloc
def survey(frozen: FrozenBoard, grid: Grid, pawn: int, guess: Guess) -> int:
    """Fill in the graph. The stops from PAWN up to the number returned are within the horizon."""
    board = unchecked(frozen)
    _follow(board, grid, pawn)
    board.visits[pawn] += 1
    stops = _find_exits(board, pawn, _add(board, pawn, _add(board, board.target, 0)))
    for direction in range(DIRECTIONS):
        board.slid[direction] = 0
    end = PAWN
    while end < stops and end < PAWN + board.horizon:
        cell = board.cells[end]
        for direction in range(DIRECTIONS):
            at = cell * CELL_ENDS + direction
            slid, rammed = board.ends[at + SLIDES], board.ends[at + RAMS]
            stops = _link(board, slid, rammed, board.successors, end * MOVES + 2 * direction, stops)
            board.slid[direction] += slid - cell
        end += 1
    _guess_values(board, end, stops, guess)
    return end


@no_alloc
def _follow(board: FrozenBoard, grid: Grid, pawn: int) -> None:
    """Bring the ends up to date."""
    if board.ends[pawn * CELL_ENDS] == 0:  # no move ends in the border's corner
        fill_ends(board.ends, board.grid, board.width)
    for cell in range(len(grid)):
        if board.grid[cell] != grid[cell]:
            board.grid[cell] = grid[cell]
            mend_ends(board.ends, board.grid, board.width, cell)


@no_alloc
def _guess_values(board: FrozenBoard, end: int, stops: int, guess: Guess) -> None:
    cells_slid = 0
    for direction in range(DIRECTIONS):
        cells_slid += board.slid[direction] // step_of(direction, board.width)
    openness = 1 + guess.room * cells_slid / (DIRECTIONS * (end - PAWN))
    best = math.inf
    for stop in range(PAWN, stops):
        cell = board.cells[stop]
        far = guess.base + guess.slope * board.distances[cell]
        value = far * openness + guess.wear * board.visits[cell]
        if stop < end:
            best = min(best, value)
        board.values[stop] = value if stop < end else min(value, best + guess.way_back)
        board.stop_at[cell] = _UNSEEN
    board.values[TARGET], board.stop_at[board.target] = 0, _UNSEEN


@no_alloc
def _add(board: FrozenBoard, cell: int, stops: int) -> int:
    """Make the cell a stop unless it is one. Returns the new number of stops."""
    known = board.stop_at[cell]
    is_new = known == _UNSEEN
    # `cells` has a spare place, which saves a branch that no CPU could predict.
    board.stop_at[cell], board.cells[stops] = stops if is_new else known, cell
    return stops + int(is_new)


@no_alloc
def _link(
    board: FrozenBoard, slid: int, rammed: int, moves: NDArray[np.int32], at: int, stops: int
) -> int:
    """Note the stops of one direction's two moves. Returns the new number of stops."""
    stops = _add(board, rammed, _add(board, slid, stops))
    moves[at + SLIDE], moves[at + RAM] = board.stop_at[slid], board.stop_at[rammed]
    return stops


@no_alloc
def _find_exits(board: FrozenBoard, pawn: int, stops: int) -> int:
    for direction in range(DIRECTIONS):
        step = step_of(direction, board.width)
        slid = rammed = pushed = pawn
        if board.grid[pawn + step] != EDGE:
            at = (pawn + step) * CELL_ENDS + direction
            slid, rammed = board.ends[at + SLIDES], board.ends[at + RAMS]
            pushed = slid - step
        stops = _link(board, slid, rammed, board.exits, 2 * direction, stops)
        stops = _link(board, pawn, pushed, board.exits, MOVES + 2 * direction, stops)
    return stops
