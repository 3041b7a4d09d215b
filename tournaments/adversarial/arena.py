"""Plays the adversarial search's games on the workers, and measures what it finds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazekit.game.board import Board
from mazekit.game.result import Limits
from mazekit.game.seeds import derive
from mazekit.generators.kinds import generate
from mazekit.generators.suites import DENSITIES
from mazekit.players.entrants.entrant import Entrant
from mazekit.tournaments.adversarial.trials import Failure, Trial
from mazekit.tournaments.analysis.statistics import Estimate, SamplingDesign
from mazekit.tournaments.execution.batches import BatchResult
from mazekit.tournaments.execution.rounds import Rounds
from mazekit.tournaments.execution.workers import Workers


class Difficulty(NamedTuple):
    """Measured on dice that the search never saw."""

    games: int
    lost: int
    queries: Estimate
    regret: Estimate | None


class _Games(NamedTuple):
    queries: list[NDArray[np.float64]]
    lost: int
    first_failure: Failure | None


@dataclass
class Arena:
    """The search's `Scorer`. A game's score is the victim's queries, less the rival's if any."""

    victim: Entrant
    rival: Entrant | None
    seed: int
    limits: Limits
    workers: Workers
    on_progress: Callable[[], None] = lambda: None
    queries_played: int = 0

    def __post_init__(self) -> None:
        self._rounds: dict[int, Rounds] = {}

    def scores(self, trials: Sequence[Trial]) -> list[NDArray[np.float64]] | Failure:
        own = self._play(self.victim, trials, self.seed, until_failure=True)
        if own.first_failure or not self.rival:
            return own.first_failure or own.queries
        theirs = self._play(self.rival, trials, self.seed)
        return [a - b for a, b in zip(own.queries, theirs.queries, strict=True)]

    def first_failure(self, trials: Sequence[Trial]) -> Failure | None:
        return self._play(self.victim, trials, self.seed, until_failure=True).first_failure

    def difficulty(self, board: Board, games: int) -> Difficulty:
        return self._measure([board], games)

    def usual_difficulty(self, size: int, games: int) -> Difficulty:
        """On random boards with the densities of `standard`, a fresh board for each game."""
        seed, each = derive("usual boards", self.seed), max(1, games // len(DENSITIES))
        boards = [generate("random", size, d, seed, at) for d in DENSITIES for at in range(each)]
        return self._measure(boards, 1)

    def _measure(self, boards: list[Board], games: int) -> Difficulty:
        trials, seed = [Trial(b, range(games)) for b in boards], derive("fresh dice", self.seed)
        slots = np.unique([board.digest for board in boards], return_inverse=True)[1]
        design, own = (
            SamplingDesign(slots, np.zeros_like(slots)),
            self._play(self.victim, trials, seed),
        )
        queries, regret = np.array(own.queries), None
        if self.rival:
            regret = design.difference(
                queries, np.array(self._play(self.rival, trials, seed).queries)
            )
        mean = design.mean(queries, self.limits.max_queries)
        return Difficulty(queries.size, own.lost, mean, regret)

    def _count(self, batch: BatchResult) -> None:
        self.queries_played += sum(int(piece.played.queries.sum()) for piece in batch.pieces)
        self.on_progress()

    def _play(
        self, entrant: Entrant, trials: Sequence[Trial], seed: int, until_failure: bool = False
    ) -> _Games:
        """The first failure is the first in the trials' order, whichever worker is quickest."""
        rounds = self._rounds.setdefault(seed, Rounds(self.workers, seed, self.limits))
        ((queries, losses),) = rounds.play([entrant], trials, until_failure, self._count)
        if not losses:
            return _Games(queries, 0, None)
        at, repeat = min(losses)
        return _Games(queries, len(losses), Failure(trials[at].board, repeat, losses[at, repeat]))
