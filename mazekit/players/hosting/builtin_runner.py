"""Playing a built-in's games in this process."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray

from mazekit.errors import InputError, InternalError
from mazekit.game.board import Board, grid_of, index_of
from mazekit.game.result import (
    QUERY_LIMIT_CODE,
    SOLVED_CODE,
    GameResult,
    GameResults,
    Limits,
    Recording,
)
from mazekit.game.seeds import GameSeeds, board_seeds, draws
from mazekit.game.simulate import finished, play
from mazekit.game.state import Strategy
from mazekit.players.hosting.runner import GameRunner
from mazekit.strategies.compiled import QUERIES_PER_CALL, UNSOLVED, CompiledStrategy, Games

_GAMES_PER_CALL = 16384


class BuiltinRunner(GameRunner):
    def __init__(self, make: Callable[[], Strategy], limits: Limits) -> None:
        super().__init__(limits)
        self._make = make

    def play(
        self, board: Board, seeds: GameSeeds, recording: Recording | None = None
    ) -> GameResult:
        record = recording.choices.append if recording else None
        with _our_failures():
            return play(board, self._make(), seeds, self.limits.max_queries, record)


class CompiledRunner(BuiltinRunner):
    def __init__(self, strategy: type[CompiledStrategy], limits: Limits) -> None:
        super().__init__(strategy, limits)
        self._play_games = strategy.play_games

    def play(
        self, board: Board, seeds: GameSeeds, recording: Recording | None = None
    ) -> GameResult:
        """A recorded game is played in parts, so that Ctrl-C is heard and keeps the choices."""
        most, counts = self.limits.max_queries, np.empty(1, np.int32)
        game = self._games(board, *np.array(seeds, np.uint64).reshape(2, 1))
        while True:
            if recording:
                room = min(most - game.first_query, QUERIES_PER_CALL)
                choices = np.empty(room, np.uint8)
                game = game._replace(max_queries=game.first_query + room, choices=choices)
            with _our_failures():
                pawn = self._play_games(game, counts)[1]
            queries = game.max_queries if counts[0] == UNSOLVED else int(counts[0])
            if recording:
                recording.choices += game.choices[: queries - game.first_query].tobytes()
            if pawn == game.target or queries == most:
                return finished(queries, pawn == game.target)
            game = game._replace(first_grid=game.scratch_grid, start=pawn, first_query=queries)

    def play_repeats(self, board: Board, seed: int, repeats: range, deadline: float) -> GameResults:
        numbers = np.arange(repeats.start, min(repeats.stop, repeats.start + _GAMES_PER_CALL))
        games = self._games(board, *(draws(key, numbers) for key in board_seeds(seed, board)))
        counts = np.empty(len(numbers), np.int32)
        with _our_failures():
            counts = counts[: self._play_games(games, counts)[0]]
        unsolved = counts == UNSOLVED
        counts[unsolved] = self.limits.max_queries
        return GameResults(
            counts, np.where(unsolved, QUERY_LIMIT_CODE, SOLVED_CODE).astype("u1"), {}
        )

    def _games(
        self, board: Board, dice_key: NDArray[np.uint64], player: NDArray[np.uint64]
    ) -> Games:
        grid, width = grid_of(board), board.size + 2
        return Games(
            first_grid=grid,
            scratch_grid=grid.copy(),
            scratch_cells=np.empty(2 * len(grid), np.int32),
            width=width,
            start=index_of(board.start, width),
            target=index_of(board.target, width),
            dice_key=dice_key.view(np.int64),
            player=player.view(np.int64),
            first_query=0,
            max_queries=self.limits.max_queries,
            choices=np.empty(0, np.uint8),
        )


@contextmanager
def _our_failures() -> Iterator[None]:
    """A built-in is our code, so what it raises is never a lost game."""
    try:
        yield
    except (InputError, InternalError):
        raise
    except Exception as error:
        raise InternalError(f"a built-in strategy raised {error!r}") from error
