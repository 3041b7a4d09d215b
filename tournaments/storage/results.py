"""Every game's result, in five bytes a game."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from mazekit.game.result import OUTCOMES, GameResult, Limits, Outcome
from mazekit.tournaments.execution.batches import BatchResult, GameRange
from mazekit.tournaments.setup.plan import Plan

_PENDING = 255
MOST_FAULTS_KEPT = 1000


def out_of_queries(limits: Limits) -> GameResult:
    most = limits.max_queries
    return GameResult(most, Outcome.QUERY_LIMIT, f"not won within {most:,} queries")


class Results:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        shape = len(plan.entrants), len(plan.distinct), plan.games
        self._queries = np.zeros(shape, np.int32)
        self._outcomes = np.full(shape, _PENDING, np.uint8)
        self._index = {name: index for index, name in enumerate(plan.names)}
        self.faults: list[dict[tuple[int, int], GameResult]] = [{} for _ in plan.entrants]
        """For each entrant, by (slot, repeat); the first MOST_FAULTS_KEPT to arrive."""
        self.seconds = [0.0] * len(plan.entrants)

    def add(self, report: BatchResult) -> None:
        """A journal may hold entrants and repeats that this plan leaves out; they are skipped."""
        if (entrant := self._index.get(report.entrant_name)) is None:
            return
        self.seconds[entrant] += report.seconds
        for slot, first, (queries, outcomes, faults) in report.pieces:
            count = max(0, min(len(queries), self.plan.games - first))
            self._queries[entrant, slot, first : first + count] = queries[:count]
            self._outcomes[entrant, slot, first : first + count] = outcomes[:count]
            for repeat, fault in faults.items():
                if repeat < self.plan.games and len(self.faults[entrant]) < MOST_FAULTS_KEPT:
                    self.faults[entrant][slot, repeat] = fault

    def queries(self, entrant: int) -> NDArray[np.int32]:
        """By row and repeat. An unsolved game counts as the query limit."""
        return self._queries[entrant][self.plan.slots]  # type: ignore[no-any-return]

    def outcomes(self, entrant: int) -> NDArray[np.uint8]:
        """By row and repeat, as positions in OUTCOMES."""
        return self._outcomes[entrant][self.plan.slots]  # type: ignore[no-any-return]

    def loss(self, entrant: int, row: int, repeat: int) -> GameResult:
        """What is known of a game that was not solved."""
        slot = int(self.plan.slots[row])
        outcome = OUTCOMES[self._outcomes[entrant, slot, repeat]]
        if outcome is Outcome.QUERY_LIMIT:
            return out_of_queries(self.plan.limits)
        unlisted = GameResult(0, outcome, "replay it for the cause")
        return self.faults[entrant].get((slot, repeat), unlisted)

    @property
    def total(self) -> int:
        return self._outcomes.size

    def count_pending(self, entrant: int | None = None) -> int:
        outcomes = self._outcomes if entrant is None else self._outcomes[entrant]
        return int(np.count_nonzero(outcomes == _PENDING))

    def pending(self, entrant: int) -> Iterator[GameRange]:
        is_pending = np.pad(self._outcomes[entrant] == _PENDING, ((0, 0), (1, 1)))
        slots, edges = np.nonzero(is_pending[:, 1:] != is_pending[:, :-1])
        for slot, (first, end) in zip(slots[::2].tolist(), edges.reshape(-1, 2), strict=True):
            yield GameRange(slot, self.plan.distinct[slot], range(first, end))
