"""A game's queries as an array with rows of action, die and direction, each by its index."""

import copy
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mazekit.errors import InputError
from mazekit.game import rules
from mazekit.game.dice import draw, roll, signed, toss
from mazekit.game.grid import Grid
from mazekit.game.state import State
from mazekit.game.turn import Turn, advance
from mazekit.game.words import ACTION_INDEX, DIE_INDEX, DIRECTION_INDEX
from mazekit.kernels.jit import kernel

Queries = NDArray[np.uint8]


def queries_of_turns(start: State, turns: Iterable[Turn]) -> Queries:
    rows, state = [], copy.copy(start)
    state.grid = start.grid.copy()
    for number, turn in enumerate(turns, 1):
        if advance(state, turn.action, turn.die, turn.direction) != turn:
            raise InputError(f"query {number} does not fit the board; is it of another game?")
        rows.append(
            (ACTION_INDEX[turn.action], DIE_INDEX[turn.die], DIRECTION_INDEX[turn.direction])
        )
    return np.array(rows, np.uint8).reshape(-1, 3)


def queries_of_choices(luck: int, choices: bytes | bytearray | Iterable[int]) -> Queries:
    """The game that a `Recording` holds."""
    numbers = np.array(bytearray(choices), np.uint8)
    if (numbers > 3).any():
        raise InputError("a recorded choice is 2 * coin + die, so it must be 0 to 3")
    return _throw(signed(luck), numbers)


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
def _throw(luck: int, choices: NDArray[np.uint8]) -> Queries:
    queries = np.empty((len(choices), 3), np.uint8)
    for query in range(len(choices)):
        bits, coin, die = draw(luck, query), choices[query] >> 1, choices[query] & 1
        queries[query, 0], queries[query, 1] = toss(coin, bits), die
        queries[query, 2] = roll(die, bits)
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
