"""The chance of winning every test within a query limit, from games that are mostly far shorter.

A game is a Markov chain, so the chance that it lasts beyond q queries falls exponentially once q
is large. Each test gets such a tail, fitted to its longest games (peaks over a threshold).
"""

import bisect
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazekit.game.result import MOST_QUERIES

_DRAWS = 2000


class GameLengths:
    """One player's games on one test: the queries of each win, and infinity for each loss."""

    def __init__(self, queries: NDArray[np.float64]) -> None:
        self.queries = np.sort(queries)
        self.games = len(queries)
        wins = self.queries[np.isfinite(self.queries)]
        self.lost = self.games - len(wins)
        self.longest_win = int(wins[-1]) if len(wins) else 0
        # More games in the tail would make the fit steadier, and fewer make it truer.
        wanted = min(len(wins) // 4, int(2 * math.sqrt(len(wins))))
        threshold = wins[-wanted - 1] if wanted else math.inf
        peaks = wins[wins > threshold]
        self._threshold = float(threshold) if len(peaks) else math.inf
        self._peaks = len(peaks)
        self._excess = float((peaks - threshold - 0.5).sum())  # a half, as queries are whole

    def failure(self, limit: int) -> float:
        """The chance that a new game is not won within the limit."""
        if limit < self._threshold:
            return self._count_beyond(limit) / self.games
        # The exponential tail, averaged over the rates that the peaks allow. With the best rate
        # alone, few games would give too low a limit.
        decay: float = (1 + (limit - self._threshold) / self._excess) ** -self._peaks
        return (self.lost + self._peaks * decay) / self.games

    def failure_draws(self, limit: int, rng: np.random.Generator) -> NDArray[np.float64]:
        """Values of `failure` that these games leave plausible."""
        if limit < self._threshold:
            beyond = self._count_beyond(limit)
            return rng.beta(beyond or 0.5, self.games - beyond or 0.5, _DRAWS)
        counts = self.lost, self._peaks, self.games - self.lost - self._peaks
        lost, peaks, others = (rng.gamma(count, size=_DRAWS) for count in counts)
        rates = rng.gamma(self._peaks, 1 / self._excess, _DRAWS)
        return (lost + peaks * np.exp(-rates * (limit - self._threshold))) / (lost + peaks + others)

    def _count_beyond(self, limit: int) -> int:
        return self.games - int(np.searchsorted(self.queries, limit, side="right"))


class PassChance(NamedTuple):
    """Of winning every test, with a 95% interval that takes the tails' shape for granted."""

    value: float
    low: float
    high: float
    extrapolated: float
    """The share of the expected failures that is on tests where no game failed."""
    games: int
    longest_win: int


def pass_probability(tests: Sequence[GameLengths], limit: int) -> float:
    return math.prod(1 - test.failure(limit) for test in tests)


def pass_chance(tests: Sequence[GameLengths], limit: int) -> PassChance:
    value, rng = pass_probability(tests, limit), np.random.default_rng(0)
    draws = math.prod((1 - test.failure_draws(limit, rng) for test in tests), start=np.ones(_DRAWS))
    low, high = np.quantile(draws, [0.025, 0.975]).tolist()
    failures = sum(test.failure(limit) for test in tests)
    unseen = sum(test.failure(limit) for test in tests if test.queries[-1] <= limit)
    return PassChance(
        value,
        min(low, value),
        max(high, value),
        unseen / failures if failures else 1.0,
        sum(test.games for test in tests),
        max(test.longest_win for test in tests),
    )


def smallest_limit(tests: Sequence[GameLengths], probability: float) -> int | None:
    """None if the player loses too many games at any limit."""
    limits = range(1, MOST_QUERIES)
    at = bisect.bisect_left(limits, probability, key=lambda limit: pass_probability(tests, limit))
    return limits[at] if at < len(limits) else None
