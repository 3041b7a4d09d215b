"""Points from 0 to 100, measured against two built-ins that play the run's own games."""

from contextlib import closing
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from mazekit.game.result import SOLVED_CODE
from mazekit.players.entrants.entrant import parse_entrant
from mazekit.progress import Progress
from mazekit.tournaments.analysis.statistics import Estimate, SamplingDesign, around
from mazekit.tournaments.execution.admission import checked_entrants
from mazekit.tournaments.execution.rounds import Rounds
from mazekit.tournaments.execution.workers import Workers
from mazekit.tournaments.storage.results import Results

FULL, LOST = 100, -100

_RATES = np.arange(10, 1001) / 10
"""What a doubling may cost. In a handful of games, no rate may bring `random` down to 0."""


@dataclass(frozen=True)
class Scale:
    champion: NDArray[np.float64]
    """Its queries by row and repeat, as logarithms to the base 2."""
    is_counted: NDArray[np.bool_]
    """A game that `champion` loses under the run's limits is held against nobody."""
    per_doubling: float

    def points(self, results: Results, entrant: int) -> Estimate:
        scores = _scores(_log_queries(results, entrant) - self.champion, self.per_doubling)
        scores[results.outcomes(entrant) != SOLVED_CODE] = LOST
        mean = float(scores[self.is_counted].mean())
        deviations = np.where(self.is_counted, scores - mean, 0) / self.is_counted.mean()
        return around(mean, SamplingDesign.of(results.plan).noise(deviations)).clipped(0, FULL)

    @property
    def rule(self) -> str:
        games = "all games" if self.is_counted.all() else "the games that champion won"
        return (
            f"A game scores {FULL} if it takes as many queries as the built-in player champion "
            f"took on the same board with the same dice, {self.per_doubling:.1f} less for each "
            "doubling of that and as much more for each halving, which puts random play at 0. "
            f"A lost game scores \N{MINUS SIGN}{-LOST}, no won game scores less, and the points "
            f"are the mean score of {games}, kept between 0 and {FULL}."
        )


def scale_of(results: Results, workers: Workers, progress: Progress, stores: bool) -> Scale:
    """With `stores`, the two built-ins' games go into the journal, whose lock the caller has."""
    entered = {entrant.spec: entrant for entrant in results.plan.entrants if not entrant.submission}
    pair = (
        entered.get(spec) or parse_entrant(spec, f"{spec} (for points)")
        for spec in ("champion", "random")
    )
    plan = replace(results.plan, entrants=tuple(pair))
    games = Results(plan, results.journal)
    if games.count_pending():
        games.journal = results.journal if stores else None
        _play(games, workers, progress)
    champion, is_won = _log_queries(games, 0), games.outcomes(0) == SOLVED_CODE
    is_counted = is_won if is_won.any() else ~is_won
    doublings = (_log_queries(games, 1) - champion)[is_counted]
    rates = (float(rate) for rate in _RATES if _scores(doublings, rate).mean() <= 0)
    return Scale(champion, is_counted, next(rates, float(_RATES[-1])))


def _scores(doublings: NDArray[np.float64], per_doubling: float) -> NDArray[np.float64]:
    return np.maximum(FULL - per_doubling * doublings, LOST)


def _play(games: Results, workers: Workers, progress: Progress) -> None:
    plan = games.plan
    progress.note("Playing champion and random, which set the scale of the points.")
    entrants = checked_entrants(plan, 1, progress)
    workers.admit(entrants, plan.distinct[:1])
    pending = ((entrant, games.pending(at)) for at, entrant in enumerate(entrants))
    with closing(Rounds(workers, plan.seed, plan.limits).stream(pending)) as batches:
        for batch in batches:
            games.add(batch)
            progress.update(games.total - games.count_pending(), games.total)


def _log_queries(results: Results, entrant: int) -> NDArray[np.float64]:
    """A start on the target takes no query."""
    return np.log2(np.maximum(results.queries(entrant), 1), dtype=np.float64)
