"""Plays the adversarial search's games on the workers, and measures what it finds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazekit.game.board import Board
from mazekit.game.result import GameResult, Limits, Outcome
from mazekit.game.seeds import derive, game_seeds
from mazekit.players.entrants.entrant import Entrant
from mazekit.tournaments.adversarial.result import Difficulty, LostGame
from mazekit.tournaments.analysis.statistics import SamplingDesign
from mazekit.tournaments.execution.batches import BatchResult
from mazekit.tournaments.execution.rounds import Rounds
from mazekit.tournaments.execution.workers import Workers
from mazekit.tournaments.storage.games import StoredGame


class BoardGames(NamedTuple):
    """Some games on one board."""

    board: Board
    repeats: range


class _Games(NamedTuple):
    queries: list[NDArray[np.float64]]
    lost: int
    first_failure: LostGame | None


@dataclass
class Arena:
    """A game's score is the victim's queries, less the rival's if any."""

    victim: Entrant
    rival: Entrant | None
    seed: int
    limits: Limits
    workers: Workers
    on_progress: Callable[[], None] = lambda: None
    queries_played: int = 0

    def __post_init__(self) -> None:
        self._rounds: dict[int, Rounds] = {}

    def scores(self, wanted: Sequence[BoardGames]) -> list[NDArray[np.float64]] | LostGame:
        """Each game's; or the first game that the victim loses."""
        own = self._play(self.victim, wanted, self.seed, until_failure=True)
        if own.first_failure or not self.rival:
            return own.first_failure or own.queries
        theirs = self._play(self.rival, wanted, self.seed)
        return [a - b for a, b in zip(own.queries, theirs.queries, strict=True)]

    def first_failure(self, wanted: Sequence[BoardGames]) -> LostGame | None:
        return self._play(self.victim, wanted, self.seed, until_failure=True).first_failure

    def difficulty(self, boards: Sequence[Board], games: int) -> Difficulty:
        """From so many games on each board."""
        wanted = [BoardGames(board, range(games)) for board in boards]
        slots = np.unique([board.digest for board in boards], return_inverse=True)[1]
        design = SamplingDesign(slots, np.zeros_like(slots))
        own = self._play(self.victim, wanted, self._fresh_seed)
        queries, regret = np.array(own.queries), None
        if self.rival:
            theirs = self._play(self.rival, wanted, self._fresh_seed)
            regret = design.difference(queries, np.array(theirs.queries))
        mean = design.mean(queries, self.limits.max_queries)
        return Difficulty(queries.size, own.lost, mean, regret)

    def fresh_games(self, board: Board, count: int) -> list[StoredGame]:
        """The victim's first games of those that `difficulty` measures, with their moves."""
        seed, choices = self._fresh_seed, dict[int, bytes]()

        def keep(batch: BatchResult) -> None:
            for _, first, played in batch.pieces:
                for game in range(len(played.queries)):
                    if played.choices:
                        choices[first + game] = played.choices.of_game(game)

        rounds = Rounds(self.workers, seed, self.limits)
        (([queries], losses),) = rounds.play([self.victim], [(board, range(count))], on_batch=keep)
        return [
            StoredGame(
                entrant=self.victim,
                board=board,
                seeds=game_seeds(seed, board, repeat),
                limits=self.limits,
                result=losses.get((0, repeat)) or GameResult(int(queries[repeat]), Outcome.SOLVED),
                stored_choices=choices.get(repeat),
            )
            for repeat in range(count)
        ]

    @property
    def _fresh_seed(self) -> int:
        return derive("fresh dice", self.seed)

    def _count(self, batch: BatchResult) -> None:
        self.queries_played += sum(int(piece.played.queries.sum()) for piece in batch.pieces)
        self.on_progress()

    def _play(
        self, entrant: Entrant, wanted: Sequence[BoardGames], seed: int, until_failure: bool = False
    ) -> _Games:
        """The first failure is the first in the order given, whichever worker is quickest."""
        rounds = self._rounds.setdefault(seed, Rounds(self.workers, seed, self.limits))
        ((queries, losses),) = rounds.play([entrant], wanted, until_failure, self._count)
        if not losses:
            return _Games(queries, 0, None)
        at, repeat = min(losses)
        return _Games(queries, len(losses), LostGame(wanted[at].board, repeat, losses[at, repeat]))
