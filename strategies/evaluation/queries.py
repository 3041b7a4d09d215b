"""The queries that a caller gives the evaluator, checked before any kernel sees them."""

import copy
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from mazekit.errors import InputError
from mazekit.game import rules
from mazekit.game.board import Board
from mazekit.game.grid import Grid
from mazekit.game.state import State
from mazekit.game.trace import Queries, trace_of_choices, trace_of_turns
from mazekit.game.turn import Turn, advance
from mazekit.kernels.jit import kernel


def queries_of_turns(start: State, turns: Iterable[Turn]) -> Queries:
    turns, state = list(turns), copy.copy(start)
    state.grid = start.grid.copy()
    for number, turn in enumerate(turns, 1):
        if advance(state, turn.action, turn.die, turn.direction) != turn:
            raise InputError(f"query {number} does not fit the board; is it of another game?")
    return trace_of_turns(start.as_board(), turns).queries


def queries_of_choices(board: Board, dice_key: int, choices: Iterable[int]) -> Queries:
    """The game that a `Recording` holds."""
    numbers = bytearray(choices)
    if max(numbers, default=0) > 3:
        raise InputError("a recorded choice is 2 * coin + die, so it must be 0 to 3")
    return trace_of_choices(board, dice_key, numbers).queries


def checked_queries(state: State, rows: ArrayLike) -> Queries:
    """Kernels check no index, so nothing impossible may reach them."""
    queries = np.asarray(rows) if np.size(rows) else np.zeros((0, 3), np.uint8)
    if queries.ndim != 2 or queries.shape[1] != 3 or queries.dtype.kind not in "iu":
        raise InputError("expected rows of three whole numbers: action, die and direction")
    action, die, direction = queries.T
    wrong = (queries < 0).any(axis=1) | (action > 3) | (die > 1) | (direction > 3 + 4 * (die == 1))
    if wrong.any():
        raise InputError(f"query {wrong.argmax() + 1}: no coin and die can show this")
    queries = np.array(queries, np.uint8, order="C")
    position = state.grid.copy(), state.width, state.pawn_index, state.target_index
    if (length := _length(*position, queries)) < len(queries):
        raise InputError(f"the game is won after {length} queries, but {len(queries)} are given")
    return queries


@kernel
def _length(grid: Grid, width: int, pawn: int, target: int, queries: Queries) -> int:
    """How many of the queries are played before the game is won."""
    for query in range(len(queries)):
        if pawn == target:
            return query
        step = rules.step_of(queries[query, 2], width)
        pawn = rules.apply(grid, pawn, queries[query, 0], step)[0]
    return len(queries)
