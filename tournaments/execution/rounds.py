"""Playing games round by round, for tournaments, duels, tuning and the adversarial search.

A round is any games of any entrants. The caller chooses the next one from the results so far, and
may leave a round at any point. No result depends on the number of workers.
"""

import logging
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazekit.errors import InternalError
from mazekit.game.board import Board
from mazekit.game.result import SOLVED_CODE, GameResult, Limits, Outcome, out_of_queries
from mazekit.players.entrants.entrant import BuiltinEntrant, Entrant
from mazekit.progress import Progress
from mazekit.tournaments.execution.batches import (
    BATCH_SECONDS,
    Batch,
    BatchResult,
    GameRange,
    lost_games,
)
from mazekit.tournaments.execution.cluster import Cluster
from mazekit.tournaments.execution.pool import LocalPool
from mazekit.tournaments.execution.workers import DEATHS_TO_BLAME_A_TASK, Workers

# The next round must wait for this one, so even a short one is cut fine enough to share out.
_BATCHES_PER_ROUND = 16
_MOST_GAMES = 200_000
_MOST_BOARDS = 1000
_MOST_GROWTH = 16
_log = logging.getLogger(__name__)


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


class Backlog:
    """An entrant's unplayed games, handed out in batches sized by how fast it plays."""

    def __init__(self, entrant: Entrant) -> None:
        self.entrant = entrant
        self.ranges: deque[GameRange] = deque()
        self._quota = 1
        self._deaths: Counter[tuple[str, int]] = Counter()

    def take(self, most_games: int) -> list[GameRange]:
        taken: list[GameRange] = []
        room = min(self._quota, most_games, _MOST_GAMES)
        while room and self.ranges and len(taken) < _MOST_BOARDS:
            games = self.ranges.popleft()
            taken.append(games._replace(repeats=games.repeats[:room]))
            if games.repeats[room:]:
                self.ranges.appendleft(games._replace(repeats=games.repeats[room:]))
            room -= len(taken[-1].repeats)
        return taken

    def drop_after(self, slot: int, repeat: int) -> None:
        """Give up the ranges that start after this game."""
        self.ranges = deque(r for r in self.ranges if (r.slot, r.repeats.start) < (slot, repeat))

    def settle(self, batch: Batch, result: BatchResult | None) -> BatchResult:
        """Take back the games of a batch that were not played."""
        if result is None:
            result = self._after_death(batch)
        else:
            pace = result.games * BATCH_SECONDS / max(result.seconds, 1e-6)
            self._quota = max(1, int(min(pace, _MOST_GROWTH * self._quota)))
        played, unplayed = result.games, []
        for games in batch.ranges:
            if games.repeats[played:]:
                unplayed.append(games._replace(repeats=games.repeats[played:]))
            played = max(0, played - len(games.repeats))
        self.ranges.extendleft(reversed(unplayed))
        return result

    def _after_death(self, batch: Batch) -> BatchResult:
        """Try again one game at a time; only a game that keeps killing its worker is lost."""
        name = self.entrant.name
        _log.warning("a worker died while playing %s", name)
        self._quota = 1
        _, board, repeats = batch.ranges[0]
        game = board.digest, repeats.start
        is_alone = len(batch.ranges) == len(repeats) == 1
        if is_alone:
            self._deaths[game] += 1
        if not is_alone or self._deaths[game] < DEATHS_TO_BLAME_A_TASK:
            return BatchResult(name, [], 0)
        if isinstance(self.entrant, BuiltinEntrant):
            raise InternalError(f"worker processes keep dying in a game of the built-in {name}")
        fault = GameResult(0, Outcome.CRASHED, "it killed the process that was judging it")
        return BatchResult(name, [lost_games(batch.ranges[0], fault, batch.limits)], 0)


class Rounds:
    """Entrants must be ready, and admitted by the workers. Their names must differ."""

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
