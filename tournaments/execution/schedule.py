"""Handing games to workers, in batches sized by how fast each entrant plays."""

import logging
from collections import Counter, deque
from collections.abc import Iterable, Iterator

import numpy as np

from mazekit.game.result import OUTCOMES, GameResult, Limits, Outcome
from mazekit.game.result_arrays import GameResults
from mazekit.strategies.entrants.entrant import Entrant
from mazekit.tournaments.execution.batches import (
    BATCH_SECONDS,
    Batch,
    BatchResult,
    GameRange,
    RangeResults,
)
from mazekit.tournaments.execution.workers import Workers

_MOST_GAMES = 200_000
_MOST_BOARDS = 1000
_MOST_GROWTH = 16
_DEATHS_TO_BLAME_A_GAME = 3
_log = logging.getLogger(__name__)


class Backlog:
    """The games that one entrant has yet to start."""

    def __init__(self, entrant: Entrant, stretches: Iterable[GameRange] = ()) -> None:
        self.entrant, self.stretches = entrant, deque(stretches)
        self.largest_batch = _MOST_GAMES
        self._quota = 1
        self._deaths: Counter[tuple[int, int]] = Counter()

    def take(self) -> list[GameRange]:
        taken: list[GameRange] = []
        room = min(self._quota, self.largest_batch)
        while room and self.stretches and len(taken) < _MOST_BOARDS:
            stretch = self.stretches.popleft()
            taken.append(stretch._replace(repeats=stretch.repeats[:room]))
            if stretch.repeats[room:]:
                self.stretches.appendleft(stretch._replace(repeats=stretch.repeats[room:]))
            room -= len(taken[-1].repeats)
        return taken

    def drop_after(self, slot: int, repeat: int) -> None:
        """Give up the stretches that start after this game."""
        kept = [s for s in self.stretches if (s.slot, s.repeats.start) < (slot, repeat)]
        self.stretches = deque(kept)

    def settle(self, batch: Batch, report: BatchResult | None) -> BatchResult:
        """Take back the games of a batch that were not played."""
        if report is None:
            report = self._after_death(batch)
        else:
            pace = report.games * BATCH_SECONDS / max(report.seconds, 1e-6)
            self._quota = max(1, int(min(pace, _MOST_GROWTH * self._quota)))
        played, unplayed = report.games, []
        for stretch in batch.stretches:
            if stretch.repeats[played:]:
                unplayed.append(stretch._replace(repeats=stretch.repeats[played:]))
            played = max(0, played - len(stretch.repeats))
        self.stretches.extendleft(reversed(unplayed))
        return report

    def _after_death(self, batch: Batch) -> BatchResult:
        """Try again one game at a time; only a game that keeps killing its worker is lost."""
        _log.warning("a worker died while playing %s", self.entrant.name)
        self._quota = 1
        slot, _, repeats = batch.stretches[0]
        self._deaths[slot, repeats.start] += len(batch.stretches) == len(repeats) == 1
        if self._deaths[slot, repeats.start] < _DEATHS_TO_BLAME_A_GAME:
            return BatchResult(self.entrant.name, [], 0)
        fault = GameResult(0, Outcome.CRASHED, "it killed the process that was judging it")
        queries = np.array([batch.limits.max_queries], np.int32)
        outcomes = np.array([OUTCOMES.index(fault.outcome)], np.uint8)
        piece = RangeResults(
            slot, repeats.start, GameResults(queries, outcomes, {repeats.start: fault})
        )
        return BatchResult(self.entrant.name, [piece], 0)


def play_all(
    backlogs: Iterable[Backlog], seed: int, limits: Limits, workers: Workers
) -> Iterator[BatchResult]:
    """Play every game, one entrant after another, and yield results as they finish."""
    by_name = {backlog.entrant.name: backlog for backlog in backlogs}

    def hand_out() -> int:
        started = 0
        for backlog in by_name.values():
            while backlog.stretches and workers.has_room():
                workers.submit(Batch(backlog.entrant, backlog.take(), seed, limits))
                started += 1
        return started

    running = hand_out()
    while running:
        batch, report = workers.next_done()
        report = by_name[batch.entrant.name].settle(batch, report)
        if report.pieces:
            yield report
        running += hand_out() - 1
