"""A toolkit for "Game with coins". `__all__` is the whole public API; see docs/python.md."""

import importlib
from typing import TYPE_CHECKING, Any

from mazekit.registration import register_environment

if TYPE_CHECKING:
    from mazekit.api.boards import exact_optimum, load_suite
    from mazekit.api.games import Game, play, record_game, strategy
    from mazekit.api.runs import Run, open_run
    from mazekit.api.tournaments import compare, run_duel, run_tournament, tune
    from mazekit.errors import InputError
    from mazekit.game.board import Board
    from mazekit.game.board_file import read_board
    from mazekit.game.result import GameResult, Outcome
    from mazekit.game.state import State, Strategy
    from mazekit.game.turn import Turn
    from mazekit.game.words import Action, Coin, Die, Direction
    from mazekit.generators.kinds import generate
    from mazekit.strategies.evaluation.evaluator import Evaluator
    from mazekit.strategies.evaluation.results import Evaluation, GameEvaluation
    from mazekit.tournaments.analysis.leaderboard import Leaderboard
    from mazekit.tournaments.analysis.standing import GroupResult, Standing
    from mazekit.tournaments.analysis.statistics import Estimate
    from mazekit.tournaments.compare.result import Comparison
    from mazekit.tournaments.duel.result import Duel
    from mazekit.tournaments.tuning.result import Tuning

__all__ = [
    "Action",
    "Board",
    "Coin",
    "Comparison",
    "Die",
    "Direction",
    "Duel",
    "Estimate",
    "Evaluation",
    "Evaluator",
    "Game",
    "GameEvaluation",
    "GameResult",
    "GroupResult",
    "InputError",
    "Leaderboard",
    "Outcome",
    "Run",
    "Standing",
    "State",
    "Strategy",
    "Tuning",
    "Turn",
    "compare",
    "exact_optimum",
    "generate",
    "load_suite",
    "open_run",
    "play",
    "read_board",
    "record_game",
    "run_duel",
    "run_tournament",
    "strategy",
    "tune",
]

# Imported on first use, so that a player's file or `maze --help` loads only what it needs.
_HOMES = {
    "tournaments.compare.result": ("Comparison",),
    "tournaments.analysis.statistics": ("Estimate",),
    "tournaments.duel.result": ("Duel",),
    "tournaments.tuning.result": ("Tuning",),
    "api.boards": ("exact_optimum", "load_suite"),
    "api.games": ("Game", "play", "record_game", "strategy"),
    "api.runs": ("Run", "open_run"),
    "api.tournaments": ("compare", "run_duel", "run_tournament", "tune"),
    "errors": ("InputError",),
    "game.board": ("Board",),
    "game.board_file": ("read_board",),
    "game.result": ("GameResult", "Outcome"),
    "game.state": ("State", "Strategy"),
    "game.turn": ("Turn",),
    "game.words": ("Action", "Coin", "Die", "Direction"),
    "generators.kinds": ("generate",),
    "strategies.evaluation.evaluator": ("Evaluator",),
    "strategies.evaluation.results": ("Evaluation", "GameEvaluation"),
    "tournaments.analysis.leaderboard": ("Leaderboard",),
    "tournaments.analysis.standing": ("GroupResult", "Standing"),
}

register_environment()

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        for module, names in _HOMES.items():
            if name in names:
                return getattr(importlib.import_module(f"mazekit.{module}"), name)
        raise AttributeError(f"module 'mazekit' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
