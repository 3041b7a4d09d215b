"""Playing games round by round, for tournaments, duels, tuning and the adversarial search.

A round is any games of any entrants. The caller chooses the next one from the results so far, and
may leave a round at any point. No result depends on the number of workers.
"""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazekit.game.board import Board
from mazekit.game.result import SOLVED_CODE, GameResult, Limits, out_of_queries
from mazekit.players.entrants.entrant import Entrant
from mazekit.progress import Progress
from mazekit.tournaments.execution.backlog import Backlog
from mazekit.tournaments.execution.batches import Batch, BatchResult, GameRange
from mazekit.tournaments.execution.cluster import Cluster
from mazekit.tournaments.execution.pool import LocalPool
from mazekit.tournaments.execution.workers import Workers

# The next round must wait for this one, so even a short one is cut fine enough to share out.
_BATCHES_PER_ROUND = 16


class RoundResult(NamedTuple):
    """One entrant's games on each board of a round."""

    queries: list[NDArray[np.float64]]
    """By board, then by game. A lost game counts as the query limit."""
    losses: dict[tuple[int, int], GameResult]
    """By the board's position and the repeat."""


@contextmanager
def open_workers(jobs: int | None, scheduler: str | None, progress: Progress) -> Iterator[Workers]:
    """The cluster at `scheduler`, or else `jobs` processes on this machine."""
    with Cluster(scheduler, progress) if scheduler else LocalPool(jobs) as workers:
        yield workers


class Rounds:
    """Entrants must be `checked`, and admitted by the workers. Their names must differ."""

    def __init__(self, workers: Workers, seed: int, limits: Limits) -> None:
        self.workers, self.seed, self.limits = workers, seed, limits
        self._backlogs: dict[str, Backlog] = {}

    def stream(
        self, games: Iterable[tuple[Entrant, Iterable[GameRange]]]
    ) -> Generator[BatchResult, None, None]:
        """Results as they finish, one entrant after another. Close it to stop the round."""
        backlogs = [self._backlog_of(entrant, ranges) for entrant, ranges in games]
        total = sum(len(games.repeats) for backlog in backlogs for games in backlog.ranges)
        running = 0
        try:
            while True:
                for backlog in backlogs:
                    while backlog.ranges and self.workers.has_room():
                        ranges = backlog.take(1 + total // _BATCHES_PER_ROUND)
                        running += 1
                        self.workers.submit(Batch(backlog.entrant, ranges, self.seed, self.limits))
                if not running:
                    return
                batch, result = self.workers.next_done()
                assert isinstance(batch, Batch)
                running -= 1
                result = self._backlogs[batch.entrant.name].settle(batch, result)
                if result.pieces:
                    yield result
        finally:
            if running:
                self.workers.abandon()

    def play(
        self,
        entrants: Sequence[Entrant],
        games: Sequence[tuple[Board, range]],
        until_loss: bool = False,
        on_batch: Callable[[BatchResult], None] = lambda _: None,
    ) -> list[RoundResult]:
        """Each entrant plays these repeats on these boards.

        With `until_loss`, an entrant stops at its first lost game in the order given, whichever
        worker is quickest. Only that loss, the least key, and the games before it then count.
        """
        ranges = [GameRange(position, *game) for position, game in enumerate(games)]
        results = {
            entrant.name: RoundResult([np.zeros(len(r.repeats)) for r in ranges], {})
            for entrant in entrants
        }
        with closing(self.stream((entrant, ranges) for entrant in entrants)) as stream:
            for batch in stream:
                queries, losses = results[batch.entrant_name]
                for at, first, played in batch.pieces:
                    offset = first - ranges[at].repeats.start
                    queries[at][offset : offset + len(played.queries)] = played.queries
                    for lost in (first + np.flatnonzero(played.outcomes != SOLVED_CODE)).tolist():
                        losses[at, lost] = played.faults.get(lost) or out_of_queries(self.limits)
                if losses and until_loss:
                    self._backlogs[batch.entrant_name].drop_after(*min(losses))
                on_batch(batch)
        return list(results.values())

    def _backlog_of(self, entrant: Entrant, ranges: Iterable[GameRange]) -> Backlog:
        """Kept from round to round, since it has learnt the entrant's pace."""
        backlog = self._backlogs.setdefault(entrant.name, Backlog(entrant))
        backlog.entrant = entrant
        backlog.ranges.clear()
        backlog.ranges.extend(games for games in ranges if games.repeats)
        return backlog
