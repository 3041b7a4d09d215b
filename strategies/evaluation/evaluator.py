"""What positions and anybody's games are worth, by the champion or by a solved table."""

import copy
from collections.abc import Iterable
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mazekit.errors import InputError
from mazekit.game import rules
from mazekit.game.board import Board, Grid
from mazekit.game.state import State
from mazekit.game.trace import Queries, trace_of_choices, trace_of_turns
from mazekit.game.turn import Turn, advance
from mazekit.kernels.jit import kernel
from mazekit.optimum.table import Table, find_table, optimum_at
from mazekit.strategies.evaluation.results import (
    Evaluation,
    GameEvaluation,
    Numbers,
    account_for,
    coin_means,
    die_means,
)


class Evaluator:
    """Estimates the queries left. With `exact`, it reads a solved table where the cache has one.

    A query's values depend on the game before it and never on its own coin or die.
    """

    def __init__(self, exact: bool = False) -> None:
        self._exact = exact

    @property
    def identity(self) -> str:
        """Changes when the estimates do."""
        from mazekit.strategies.evaluation.estimated import weights_digest  # loads numba

        return weights_digest()

    def is_exact(self, position: Board | State) -> bool:
        return self._exact and find_table(position.size, position.target) is not None

    def position(self, position: Board | State) -> Evaluation:
        expected, outcomes, exact = self._values(_state_of(position), np.zeros((0, 3), np.uint8))
        return Evaluation(float(expected[0]), outcomes[0], exact)

    def values(self, states: Iterable[Board | State]) -> Numbers:
        """For each, the `expected` of `position`, which is 0 if it is won."""
        from mazekit.strategies.evaluation.estimated import estimate_each  # loads numba

        if not isinstance(states, Iterable):
            raise InputError(f"expected a list of positions, not {states!r:.40}")
        keys, found, unknown = [], {}, {}
        for state in map(_state_of, states):
            key = state.key
            keys.append(key)
            if key in found or key in unknown:
                continue
            if state.won:
                found[key] = 0.0
            elif self.is_exact(state):
                found[key] = self.position(state).expected
            else:
                unknown[key] = state
        found.update(zip(unknown, estimate_each(unknown.values()), strict=True))
        return np.array([found[key] for key in keys], np.float64)

    def game(self, start: Board | State, turns: Iterable[Turn]) -> GameEvaluation:
        """A game as a transcript has it."""
        return self.stretch(start, queries_of_turns(_state_of(start), turns))

    def recorded(
        self, board: Board, dice_key: int, choices: Iterable[int], limit: int | None = None
    ) -> GameEvaluation:
        """A game from its dice key and its choices, `2 * coin + die`; at most `limit` queries."""
        return self.stretch(board, queries_of_choices(board, dice_key, islice(choices, limit)))

    def stretch(self, start: Board | State, queries: ArrayLike) -> GameEvaluation:
        """Queries from any position on, as rows of action, die and direction, each from 0."""
        state = _state_of(start)
        played = checked_queries(state, queries)
        expected, outcomes, exact = self._values(state, played)
        return account_for(expected, outcomes[:-1], played, exact)

    def _values(self, state: State, played: np.ndarray) -> tuple[np.ndarray, np.ndarray, bool]:
        expected, outcomes = np.zeros(len(played) + 1), np.zeros((len(played) + 1, 4, 8))
        table = find_table(state.size, state.target) if self._exact else None
        if table is None:
            from mazekit.strategies.evaluation.estimated import estimate  # loads numba

            estimate(state, played, expected, outcomes)
        else:
            look_up(table, state, played, expected, outcomes)
        return expected, outcomes, table is not None


def _state_of(position: Board | State) -> State:
    if isinstance(position, State):
        return position
    if isinstance(position, Board):
        return State(position)
    raise InputError(f"a position is a Board or a State, not {position!r:.40}")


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
    length = _length(*position, queries)
    if length < len(queries):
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


def look_up(
    table: Table, state: State, played: NDArray[np.uint8], expected: Numbers, outcomes: Numbers
) -> None:
    """As `estimated.estimate`. A value is the mean over its outcomes, so that accounts add up."""
    unwon = _follow(table, state.grid.copy(), state.width, state.pawn_index, played, outcomes)
    expected[:unwon] = coin_means(die_means(outcomes[:unwon]).min(axis=-1)).min(axis=-1)


@kernel
def _follow(
    table: Table, grid: Grid, width: int, pawn: int, played: NDArray[np.uint8], outcomes: Numbers
) -> int:
    """Returns the number of positions before the win."""
    later = grid.copy()
    for query in range(len(outcomes)):
        if query:
            step = rules.step_of(played[query - 1, 2], width)
            pawn = rules.apply(grid, pawn, played[query - 1, 0], step)[0]
        if pawn == table.target:
            return query
        for action in range(4):
            for direction in range(8):
                for cell in range(len(grid)):
                    later[cell] = grid[cell]
                stop = rules.apply(later, pawn, action, rules.step_of(direction, width))[0]
                outcomes[query, action, direction] = optimum_at(table, later, stop)
    return len(outcomes)
