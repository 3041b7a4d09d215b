"""Suites and exact optima."""

from mazekit.api.arguments import board_of, shown_progress
from mazekit.game.board import Board
from mazekit.game.state import State
from mazekit.generators import suites
from mazekit.optimum.solver import solved_table
from mazekit.strategies.evaluation.evaluator import Evaluator
from mazekit.tournaments.setup.settings import checked_argument


def load_suite(name: str, seed: int = 0) -> dict[str, Board]:
    """A suite's boards by their names in `games.csv`."""
    entries = suites.load_suite(name, checked_argument("seed", seed))
    return {entry.name: entry.board for entry in entries}


def exact_optimum(position: Board | State, *, progress: bool = True) -> float:
    """The expected queries left under perfect play, up to 5 by 5. Solves the table if need be."""
    state = position if isinstance(position, State) else State(board_of(position))
    if state.won:
        return 0.0
    with shown_progress(progress, "%") as bar:
        solved_table(state.size, state.target, bar)
    return Evaluator(exact=True).position(state).expected
