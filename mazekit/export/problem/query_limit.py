"""Choosing a package's query limit from games, and the chance that it leaves each player."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazekit.errors import InputError
from mazekit.export.problem.tail import GameLengths, PassChance, pass_chance, smallest_limit
from mazekit.game.board import Board
from mazekit.game.result import Limits
from mazekit.game.seeds import derive
from mazekit.players.entrants.entrant import BuiltinEntrant, Entrant
from mazekit.progress import Progress
from mazekit.strategies.builtins import Pace
from mazekit.tournaments.execution.batches import BatchResult
from mazekit.tournaments.execution.rounds import Rounds
from mazekit.tournaments.execution.workers import Workers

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
                f"probability {probability}; it lost {lost:,} of {played:,} games. Name a better "
                "player, a lower --probability, or a limit with --max-queries"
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

        self.progress.note(f"{player.name}: up to {games:,} games on {len(self.boards):,} tests")
        return sample_games(play, len(self.boards), games, limit_of)


def _default_games(player: Entrant) -> int:
    is_compiled = isinstance(player, BuiltinEntrant) and player.pace is Pace.COMPILED
    return _COMPILED_GAMES if is_compiled else _OTHER_GAMES
