"""Whatever plays an entrant's games in this process or from it."""

import time
import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from mazekit.errors import InputError
from mazekit.game.board import Board
from mazekit.game.grid import grid_of, index_of
from mazekit.game.luck import signed
from mazekit.game.result import OUTCOMES, GameResult, Limits, Outcome
from mazekit.game.seeds import GameSeeds, board_seeds, draws
from mazekit.game.simulate import Recorder, play
from mazekit.game.state import Strategy
from mazekit.strategies.compiled import UNSOLVED, CompiledStrategy, Games

SOLVED_CODE = OUTCOMES.index(Outcome.SOLVED)
QUERY_LIMIT_CODE = OUTCOMES.index(Outcome.QUERY_LIMIT)


class Played(NamedTuple):
    """Consecutive games. An unsolved one is charged the query limit."""

    queries: NDArray[np.int32]
    outcomes: NDArray[np.uint8]
    faults: dict[int, GameResult]
    """By repeat: the games lost in another way than by the query limit."""


class Player(ABC):
    def __init__(self, limits: Limits) -> None:
        self.limits = limits

    @abstractmethod
    def play(self, board: Board, seeds: GameSeeds, record: Recorder | None = None) -> GameResult:
        """One game. Whatever the player does wrong is in the result, not raised."""

    def play_repeats(self, board: Board, seed: int, repeats: range, deadline: float) -> Played:
        """At least the first of these games, and more until the `time.monotonic` deadline."""
        queries, outcomes, faults = [], [], {}
        streams = (draws(key, repeats).tolist() for key in board_seeds(seed, board))
        for repeat, luck, own in zip(repeats, *streams, strict=True):
            result = self.play(board, GameSeeds(luck, own))
            solved = result.outcome is Outcome.SOLVED
            queries.append(result.queries if solved else self.limits.max_queries)
            outcomes.append(OUTCOMES.index(result.outcome))
            if result.message:
                faults[repeat] = result
            if time.monotonic() > deadline:
                break
        return Played(np.array(queries, np.int32), np.array(outcomes, np.uint8), faults)

    def tidy(self) -> None:  # noqa: B027
        """Clear away what finished games left behind."""

    def close(self) -> None:  # noqa: B027
        """End every process that this player started."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class BuiltinPlayer(Player):
    def __init__(self, make: Callable[[], Strategy], limits: Limits) -> None:
        super().__init__(limits)
        self._make = make

    def play(self, board: Board, seeds: GameSeeds, record: Recorder | None = None) -> GameResult:
        try:
            return play(board, self._make(), seeds, self.limits.max_queries, record)
        except InputError:
            raise
        except Exception as error:
            return GameResult(0, Outcome.CRASHED, f"it raised {error!r}", traceback.format_exc())


class CompiledPlayer(BuiltinPlayer):
    def __init__(self, strategy: type[CompiledStrategy], limits: Limits) -> None:
        super().__init__(strategy, limits)
        self._play_games = strategy.play_games

    def play_repeats(self, board: Board, seed: int, repeats: range, deadline: float) -> Played:
        grid, width, most = grid_of(board), board.size + 2, self.limits.max_queries
        ends = index_of(board.start, width), index_of(board.target, width)
        luck, own = map(signed, board_seeds(seed, board))
        games = Games(grid, grid.copy(), width, *ends, luck, own, repeats.start, most)
        counts = np.empty(len(repeats), np.int32)
        counts = counts[: self._play_games(games, counts)]
        unsolved = counts == UNSOLVED
        counts[unsolved] = most
        return Played(counts, np.where(unsolved, QUERY_LIMIT_CODE, SOLVED_CODE).astype("u1"), {})
