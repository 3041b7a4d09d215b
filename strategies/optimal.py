"""`optimal`: perfect play on boards up to 5 by 5, read from the solved tables."""

from collections.abc import Iterable

from mazekit.game.board import Board
from mazekit.game.state import State
from mazekit.game.words import ACTION_INDEX, COINS, DICE, Action, Coin, Die
from mazekit.optimum.solver import solve_missing, solved_table
from mazekit.optimum.table import Table, best_choices, find_table, prospects_at
from mazekit.progress import Progress, Silent


class Optimal:
    def __init__(self) -> None:
        self._table: Table | None = None

    @staticmethod
    def prepare(boards: Iterable[Board], progress: Progress) -> None:
        solve_missing(boards, progress)

    def choose_coin(self, state: State) -> Coin:
        if self._table is None:
            self._table = find_table(state.size, state.target) or self._solve(state)
        prospects = prospects_at(self._table, state.grid, state.width, state.pawn_index)
        coin, self._dice, _ = best_choices(prospects)
        return COINS[coin]

    def choose_die(self, state: State, action: Action) -> Die:
        return DICE[self._dice[ACTION_INDEX[action]]]

    @staticmethod
    def _solve(state: State) -> Table:
        """For a game that `prepare` did not see, as on another machine of a cluster."""
        return solved_table(state.size, state.target, Silent())
