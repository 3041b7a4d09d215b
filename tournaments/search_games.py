"""Plays the adversarial search's games on the workers, and measures what it finds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazekit.game.board import Board
from mazekit.game.result import GameResult, Limits
from mazekit.game.result_arrays import SOLVED_CODE
from mazekit.game.seeds import derive
from mazekit.generators.kinds import generate
from mazekit.generators.search.trials import Failure, Trial
from mazekit.generators.suites import DENSITIES
from mazekit.strategies.entrants.entrant import Entrant
from mazekit.tournaments.analysis.statistics import Estimate, SamplingDesign
from mazekit.tournaments.execution.batches import GameRange
from mazekit.tournaments.execution.schedule import Backlog, play_all
from mazekit.tournaments.execution.workers import Workers
from mazekit.tournaments.storage.results import out_of_queries

# A heat is short and the next must wait for it, so it is cut fine enough to share out.
_BATCHES_PER_HEAT = 16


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
        entrants = filter(None, (self.victim, self.rival))
        self._backlogs = {entrant.name: Backlog(entrant) for entrant in entrants}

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

    def _play(
        self, entrant: Entrant, trials: Sequence[Trial], seed: int, until_failure: bool = False
    ) -> _Games:
        """The first failure is the first in the trials' order, whichever worker is quickest."""
        backlog = self._backlogs[entrant.name]
        backlog.stretches.extend(GameRange(at, *trial) for at, trial in enumerate(trials))
        backlog.largest_batch = 1 + sum(len(trial.repeats) for trial in trials) // _BATCHES_PER_HEAT
        queries = [np.zeros(len(trial.repeats)) for trial in trials]
        losses: dict[tuple[int, int], GameResult] = {}
        for report in play_all([backlog], seed, self.limits, self.workers):
            self.queries_played += sum(int(piece.played.queries.sum()) for piece in report.pieces)
            self.on_progress()
            for at, first, played in report.pieces:
                offset = first - trials[at].repeats.start
                queries[at][offset : offset + len(played.queries)] = played.queries
                for repeat in (first + np.flatnonzero(played.outcomes != SOLVED_CODE)).tolist():
                    losses[at, repeat] = played.faults.get(repeat) or out_of_queries(self.limits)
            if losses and until_failure:
                backlog.drop_after(*min(losses))
        if not losses:
            return _Games(queries, 0, None)
        at, repeat = min(losses)
        return _Games(queries, len(losses), Failure(trials[at].board, repeat, losses[at, repeat]))
