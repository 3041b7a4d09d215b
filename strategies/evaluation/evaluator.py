"""What positions and anybody's games are worth, by the champion or by a solved table."""

from collections.abc import Iterable

import numpy as np

from mazekit.errors import InputError, counted
from mazekit.game import rules
from mazekit.game.board import Board, Grid
from mazekit.game.state import State
from mazekit.game.trace import Queries, Trace, trace_of_choices, trace_of_turns
from mazekit.game.turn import Turn, advance
from mazekit.kernels.jit import kernel
from mazekit.optimum.table import Table, fill_outcomes, find_table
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
        positions = list(map(_state_of, states))
        distinct = {state.key: state for state in positions if not state.won}
        found = {
            key: self.position(state).expected
            for key, state in distinct.items()
            if self.is_exact(state)
        }
        others = [key for key in distinct if key not in found]
        found.update(zip(others, estimate_each(distinct[key] for key in others), strict=True))
        return np.array([0 if state.won else found[state.key] for state in positions], np.float64)

    def game(self, start: Board | State, turns: Iterable[Turn]) -> GameEvaluation:
        """A game as a transcript has it."""
        board, turns = _state_of(start).as_board(), list(turns)
        state = State(board)
        for number, turn in enumerate(turns, 1):
            if advance(state, turn.action, turn.die, turn.direction) != turn:
                raise InputError(f"query {number} does not fit the board; is it of another game?")
        return self.traced(trace_of_turns(board, turns))

    def recorded(self, board: Board, dice_key: int, choices: bytes | bytearray) -> GameEvaluation:
        """A game as a `Recording` has it."""
        if max(choices, default=0) > 3:
            raise InputError("a recorded choice is 2 * coin + die, so it must be 0 to 3")
        return self.traced(trace_of_choices(board, dice_key, choices))

    def traced(self, trace: Trace) -> GameEvaluation:
        """A game, or a part of one."""
        wins = np.flatnonzero(trace.pawns[:-1] == trace.target)
        if len(wins):
            won = counted(int(wins[0]), "query", "queries")
            raise InputError(f"the game is won after {won}, but {len(trace)} are given")
        expected, outcomes, exact = self._values(trace.state_before(0), trace.queries)
        return account_for(expected, outcomes[:-1], trace.queries, exact)

    def _values(self, state: State, played: Queries) -> tuple[Numbers, Numbers, bool]:
        expected, outcomes = np.zeros(len(played) + 1), np.zeros((len(played) + 1, 4, 8))
        table = find_table(state.size, state.target) if self._exact else None
        if table is None:
            from mazekit.strategies.evaluation.estimated import estimate  # loads numba

            estimate(state, played, expected, outcomes)
        else:
            _look_up(table, state, played, expected, outcomes)
        return expected, outcomes, table is not None


def _state_of(position: Board | State) -> State:
    if isinstance(position, State):
        return position
    if isinstance(position, Board):
        return State(position)
    raise InputError(f"a position is a Board or a State, not {position!r:.40}")


def _look_up(
    table: Table, state: State, played: Queries, expected: Numbers, outcomes: Numbers
) -> None:
    """As `estimated.estimate`. A value is the mean over its outcomes, so that accounts add up."""
    unwon = _follow(table, state.grid.copy(), state.width, state.pawn_index, played, outcomes)
    expected[:unwon] = coin_means(die_means(outcomes[:unwon]).min(axis=-1)).min(axis=-1)


@kernel
def _follow(
    table: Table, grid: Grid, width: int, pawn: int, played: Queries, outcomes: Numbers
) -> int:
    """Returns the number of positions before the win."""
    for query in range(len(outcomes)):
        if query:
            step = rules.step_of(played[query - 1, 2], width)
            pawn = rules.apply(grid, pawn, played[query - 1, 0], step)[0]
        if pawn == table.target:
            return query
        fill_outcomes(table, grid, width, pawn, outcomes[query])
    return len(outcomes)
