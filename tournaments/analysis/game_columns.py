"""The columns of `games.csv` and of `Run.games`."""

from collections.abc import Callable

from mazekit.generators.suites import NamedBoard

GAME_COLUMNS = "strategy", "board", "repeat", "queries", "outcome"

BOARD_COLUMNS: dict[str, Callable[[NamedBoard], float | str]] = {
    "size": lambda entry: entry.group.size,
    "density": lambda entry: entry.group.density,
    "family": lambda entry: entry.group.family,
    "measured_density": lambda entry: round(entry.board.density, 4),
}
"""They follow the game's own. A new one goes last, as scripts may count columns."""
