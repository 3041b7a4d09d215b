"""Choosing a package's query limit from games, and the chance that it leaves each player."""

import bisect
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazekit.errors import InputError, counted
from mazekit.game.board import Board
from mazekit.game.result import MOST_QUERIES, Limits
from mazekit.game.seeds import derive
from mazekit.players.entrants.entrant import BuiltinEntrant, Entrant
from mazekit.progress import Progress
from mazekit.strategies.builtins import Pace
from mazekit.tournaments.execution.batches import BatchResult
from mazekit.tournaments.execution.rounds import Rounds
from mazekit.tournaments.execution.workers import Workers

_DRAWS = 2000


class GameLengths:
    """One player's games on one test: the queries of each win, and infinity for each loss.

    A game is a Markov chain, so the chance that it lasts beyond q queries falls exponentially once
    q is large. Such a tail is fitted to the longest games (peaks over a threshold).
    """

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
            within = self.games - beyond
            return rng.beta(max(beyond, 0.5), max(within, 0.5), _DRAWS)  # neither may be 0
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


HIGHEST_LIMIT = 1_000_000
"""More queries than this cannot pass through a judge's pipes in a contest's time."""
NO_CHANCE = 1e-6

_COMPILED_GAMES, _OTHER_GAMES = 100_000, 1500
_FEWEST_GAMES_A_TEST = 20
_FIRST_ROUND_SHARE = 0.2
_LATER_ROUNDS = 8
_CUTOFF_IN_LIMITS = 4
"""Once the limit is known, a game this many times as long counts as never won."""

Queries = NDArray[np.float64]
PlayRound = Callable[[list[range]], list[Queries]]
"""Plays these repeats of each test. A lost game is infinite."""


class QueryLimit(NamedTuple):
    queries: int
    probability: float | None
    """What the first player was to reach; None if the setter gave the limit."""
    chances: dict[str, PassChance]


def sample_games(
    play: PlayRound, tests: int, games: int, limit_of: Callable[[list[GameLengths]], int | None]
) -> list[GameLengths]:
    """A first round plays all tests alike; later ones favour those that are likeliest to fail."""
    first = max(_FEWEST_GAMES_A_TEST, int(games * _FIRST_ROUND_SHARE / tests))
    lengths = [GameLengths(queries) for queries in play([range(first)] * tests)]
    each_round = max(0, games - first * tests) // _LATER_ROUNDS
    for _ in range(_LATER_ROUNDS if each_round else 0):
        limit = limit_of(lengths)
        if limit is None or pass_chance(lengths, limit).high < NO_CHANCE:
            break
        shares = np.cumsum([math.sqrt(test.failure(limit)) + 1e-12 for test in lengths])
        counts = np.diff(np.rint(shares / shares[-1] * each_round), prepend=0).astype(int).tolist()
        repeats = [range(t.games, t.games + n) for t, n in zip(lengths, counts, strict=True)]
        lengths = [
            GameLengths(np.concatenate([test.queries, more]))
            for test, more in zip(lengths, play(repeats), strict=True)
        ]
    return lengths


@dataclass
class LimitSearch:
    """Its games never use the package's own dice, so the chances hold for any seed."""

    boards: Sequence[Board]
    seed: int
    limits: Limits
    games: int | None
    """For each player, over all tests."""
    workers: Workers
    progress: Progress

    def choose(self, players: Sequence[Entrant], probability: float) -> QueryLimit:
        """The smallest limit at which the first player passes with this probability."""
        good, *others = players
        lengths = self._measure(good, HIGHEST_LIMIT, lambda ls: smallest_limit(ls, probability))
        limit = smallest_limit(lengths, probability)
        if limit is None or limit > HIGHEST_LIMIT:
            lost, played = sum(t.lost for t in lengths), sum(t.games for t in lengths)
            raise InputError(
                f"no limit up to {HIGHEST_LIMIT:,} lets {good.name} pass all tests with "
                f"probability {probability}; it lost {lost:,} of {counted(played, 'game')}. "
                "Name a better player, a lower --probability, or a limit with --max-queries"
            )
        chances = {good.name: pass_chance(lengths, limit), **self.assess(others, limit).chances}
        return QueryLimit(limit, probability, chances)

    def assess(self, players: Sequence[Entrant], limit: int) -> QueryLimit:
        cutoff = _CUTOFF_IN_LIMITS * limit
        lengths = {p.name: self._measure(p, cutoff, lambda _: limit) for p in players}
        return QueryLimit(limit, None, {n: pass_chance(ls, limit) for n, ls in lengths.items()})

    def _measure(
        self, player: Entrant, cutoff: int, limit_of: Callable[[list[GameLengths]], int | None]
    ) -> list[GameLengths]:
        limits = replace(self.limits, max_queries=cutoff)
        rounds = Rounds(self.workers, derive("query limit", self.seed), limits)
        games = max(self.games or _default_games(player), _FEWEST_GAMES_A_TEST * len(self.boards))
        done = 0

        def count(batch: BatchResult) -> None:
            nonlocal done
            done += batch.games
            self.progress.update(done, games)

        def play(repeats: list[range]) -> list[Queries]:
            ranges = list(zip(self.boards, repeats, strict=True))
            queries, losses = rounds.play([player], ranges, on_batch=count)[0]
            for test, repeat in losses:
                queries[test][repeat - repeats[test].start] = math.inf
            return queries

        self.progress.note(
            f"{player.name}: up to {counted(games, 'game')} on {counted(len(self.boards), 'test')}"
        )
        return sample_games(play, len(self.boards), games, limit_of)


def _default_games(player: Entrant) -> int:
    is_compiled = isinstance(player, BuiltinEntrant) and player.pace is Pace.COMPILED
    return _COMPILED_GAMES if is_compiled else _OTHER_GAMES
