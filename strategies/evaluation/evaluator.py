"""The champion's value function as a judge of positions and of anybody's games."""

from collections.abc import Iterable
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from mazekit.errors import InputError
from mazekit.game.board import Board
from mazekit.game.state import State
from mazekit.game.turn import Turn
from mazekit.optimum.table import find_table
from mazekit.strategies.evaluation.exact import look_up
from mazekit.strategies.evaluation.queries import (
    checked_queries,
    queries_of_choices,
    queries_of_turns,
)
from mazekit.strategies.evaluation.results import Evaluation, GameEvaluation, Numbers, account_for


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
        """The expected queries of each position: 0 if it is won, and the same for equal ones.

        Neighbours in the list that differ by a query or two share most of the work. Their values
        are then close to those of `position`, but not the same.
        """
        from mazekit.strategies.evaluation.estimated import estimate_each  # loads numba

        if not isinstance(states, Iterable):
            raise InputError(f"expected a list of positions, not {states!r:.40}")
        keys, found, unknown = [], {}, {}
        for state in map(_state_of, states):
            keys.append(key := state.key)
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
        self, board: Board, luck: int, choices: Iterable[int], limit: int | None = None
    ) -> GameEvaluation:
        """A game from its luck key and its choices, `2 * coin + die`; at most `limit` queries."""
        return self.stretch(board, queries_of_choices(board, luck, islice(choices, limit)))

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
