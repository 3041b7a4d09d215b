"""Plays the adversarial search's games on the workers, and measures what it finds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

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

BoardGames = tuple[Board, range]
"""Some repeats on one board."""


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
        self._rounds = Rounds(self.workers, self.seed, self.limits)
        self._fresh = Rounds(self.workers, derive("fresh dice", self.seed), self.limits)

    def scores(self, wanted: Sequence[BoardGames]) -> list[NDArray[np.float64]] | LostGame:
        """Each game's; or the first game that the victim loses."""
        own = self.until_loss(wanted)
        if isinstance(own, LostGame) or not self.rival:
            return own
        ((theirs, _),) = self._rounds.play([self.rival], wanted, on_batch=self._count)
        return [a - b for a, b in zip(own, theirs, strict=True)]

    def until_loss(self, wanted: Sequence[BoardGames]) -> list[NDArray[np.float64]] | LostGame:
        """The victim's queries; or the first game, in the order given, that it loses."""
        ((queries, losses),) = self._rounds.play([self.victim], wanted, True, self._count)
        if not losses:
            return queries
        at, repeat = min(losses)
        return LostGame(wanted[at][0], repeat, losses[at, repeat])

    def difficulty(self, boards: Sequence[Board], games: int) -> Difficulty:
        """From so many games on each board."""
        wanted = [(board, range(games)) for board in boards]
        slots = np.unique([board.digest for board in boards], return_inverse=True)[1]
        design = SamplingDesign(slots, np.zeros_like(slots))
        (own,) = self._fresh.play([self.victim], wanted, on_batch=self._count)
        queries, regret = np.array(own.queries), None
        if self.rival:
            (theirs,) = self._fresh.play([self.rival], wanted, on_batch=self._count)
            regret = design.difference(queries, np.array(theirs.queries))
        mean = design.mean(queries, self.limits.max_queries)
        return Difficulty(queries.size, len(own.losses), mean, regret)

    def fresh_games(self, board: Board, count: int) -> list[StoredGame]:
        """The victim's first games of those that `difficulty` measures, with their moves."""
        choices: dict[int, bytes] = {}

        def keep(batch: BatchResult) -> None:
            for _, first, played in batch.pieces:
                for game in range(len(played.queries)):
                    if played.choices:
                        choices[first + game] = played.choices.of_game(game)

        wanted = [(board, range(count))]
        (([queries], losses),) = self._fresh.play([self.victim], wanted, on_batch=keep)
        return [
            StoredGame(
                entrant=self.victim,
                board=board,
                seeds=game_seeds(self._fresh.seed, board, repeat),
                limits=self.limits,
                result=losses.get((0, repeat)) or GameResult(int(queries[repeat]), Outcome.SOLVED),
                stored_choices=choices.get(repeat),
            )
            for repeat in range(count)
        ]

    def _count(self, batch: BatchResult) -> None:
        self.queries_played += sum(int(piece.played.queries.sum()) for piece in batch.pieces)
        self.on_progress()
