"""Playing a built-in's games in this process."""

import traceback
from collections.abc import Callable

import numpy as np

from mazekit.errors import InputError
from mazekit.game.board import Board
from mazekit.game.grid import grid_of, index_of
from mazekit.game.luck import signed
from mazekit.game.recording import Recording
from mazekit.game.result import GameResult, Limits, Outcome
from mazekit.game.result_arrays import QUERY_LIMIT_CODE, SOLVED_CODE, GameResults
from mazekit.game.seeds import GameSeeds, board_seeds
from mazekit.game.simulate import play
from mazekit.game.state import Strategy
from mazekit.strategies.compiled import UNSOLVED, CompiledStrategy, Games
from mazekit.strategies.runner import GameRunner


class BuiltinRunner(GameRunner):
    def __init__(self, make: Callable[[], Strategy], limits: Limits) -> None:
        super().__init__(limits)
        self._make = make

    def play(
        self, board: Board, seeds: GameSeeds, recording: Recording | None = None
    ) -> GameResult:
        record = recording.choices.append if recording else None
        try:
            return play(board, self._make(), seeds, self.limits.max_queries, record)
        except InputError:
            raise
        except Exception as error:
            return GameResult(0, Outcome.CRASHED, f"it raised {error!r}", traceback.format_exc())


class CompiledRunner(BuiltinRunner):
    def __init__(self, strategy: type[CompiledStrategy], limits: Limits) -> None:
        super().__init__(strategy, limits)
        self._play_games = strategy.play_games

    def play_repeats(self, board: Board, seed: int, repeats: range, deadline: float) -> GameResults:
        grid, width, most = grid_of(board), board.size + 2, self.limits.max_queries
        ends = index_of(board.start, width), index_of(board.target, width)
        luck, own = map(signed, board_seeds(seed, board))
        games = Games(grid, grid.copy(), width, *ends, luck, own, repeats.start, most)
        counts = np.empty(len(repeats), np.int32)
        counts = counts[: self._play_games(games, counts)]
        unsolved = counts == UNSOLVED
        counts[unsolved] = most
        return GameResults(
            counts, np.where(unsolved, QUERY_LIMIT_CODE, SOLVED_CODE).astype("u1"), {}
        )
