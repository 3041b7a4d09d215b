"""A toolkit for "Game with coins". `__all__` is the whole public API; see docs/python.md."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mazekit.api import play, run_tournament
    from mazekit.errors import InputError
    from mazekit.game.board import Board
    from mazekit.game.board_file import read_board
    from mazekit.game.result import GameResult, Outcome
    from mazekit.game.state import State, Strategy
    from mazekit.game.words import Action, Coin, Die, Direction
    from mazekit.generators.kinds import generate
    from mazekit.tournaments.analysis.leaderboard import GroupResult, Leaderboard, Standing

__all__ = [
    "Action",
    "Board",
    "Coin",
    "Die",
    "Direction",
    "GameResult",
    "GroupResult",
    "InputError",
    "Leaderboard",
    "Outcome",
    "Standing",
    "State",
    "Strategy",
    "generate",
    "play",
    "read_board",
    "run_tournament",
]

# Imported on first use, so that `maze --help` loads neither NumPy nor numba.
_HOMES = {
    "api": ("play", "run_tournament"),
    "errors": ("InputError",),
    "game.board": ("Board",),
    "game.board_file": ("read_board",),
    "game.result": ("GameResult", "Outcome"),
    "game.state": ("State", "Strategy"),
    "game.words": ("Action", "Coin", "Die", "Direction"),
    "generators.kinds": ("generate",),
    "tournaments.analysis.leaderboard": ("GroupResult", "Leaderboard", "Standing"),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        for module, names in _HOMES.items():
            if name in names:
                return getattr(importlib.import_module(f"mazekit.{module}"), name)
        raise AttributeError(f"module 'mazekit' has no attribute {name!r}")
