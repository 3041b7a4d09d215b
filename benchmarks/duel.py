"""A duel's error rates and length, over simulated duels on `quick` drawn from real games.

python benchmarks/duel.py [TRIALS]
"""

import sys
from collections import Counter
from functools import cache

import numpy as np
from real_games import GROUPS, LIMIT, population, with_rare

from mazekit.tournaments.analysis.metric import Metric
from mazekit.tournaments.analysis.statistics import SamplingDesign, Values
from mazekit.tournaments.duel.schedule import FIRST_GAMES, grown
from mazekit.tournaments.duel.sequential import look
from mazekit.tournaments.duel.terms import DEFAULT_MARGIN as MARGIN
from mazekit.tournaments.setup.plan import Indices

MOST_GAMES = 45_000
GROUP_OF_ROW = np.arange(MOST_GAMES) % len(GROUPS)
RANDOM = np.random.default_rng(0)


@cache
def layout(games: int) -> tuple[SamplingDesign, list[Indices]]:
    groups = [np.arange(first, games, len(GROUPS)) for first in range(len(GROUPS))]
    return SamplingDesign(np.arange(games), GROUP_OF_ROW[:games]), groups


def duel(games: Values, metric: Metric, ratio: float, rare: tuple[float, int]) -> tuple[str, int]:
    boards = RANDOM.integers(games.shape[1], size=MOST_GAMES)
    repeats = RANDOM.integers(games.shape[2], size=(2, MOST_GAMES))
    a, b = with_rare(RANDOM, games[GROUP_OF_ROW, boards, repeats], *rare)[..., None]
    played = FIRST_GAMES
    while True:
        verdict, _ = look(metric, MARGIN, *layout(played), a[:played] * ratio, b[:played])
        if verdict != "undecided" or played == MOST_GAMES:
            return verdict, played
        played = min(MOST_GAMES, grown(played, len(GROUPS)))


def fixed_size(games: Values, metric: Metric) -> float:
    """The games with which a paired test at 5% finds a gap of one margin 4 times in 5."""
    scale = games.mean() if metric == "mean" else games.mean(axis=(1, 2), keepdims=True)
    return float(2 * (games / scale).var(axis=2).mean() * ((1.96 + 0.84) / MARGIN) ** 2)


def report(
    label: str,
    games: Values,
    trials: int,
    metric: Metric = "mean",
    ratio: float = 1,
    rare: tuple[float, int] = (0, 0),
) -> None:
    verdicts, played = zip(*(duel(games, metric, ratio, rare) for _ in range(trials)), strict=True)
    shares = ", ".join(f"{v} {n / trials:.1%}" for v, n in sorted(Counter(verdicts).items()))
    length = f"{np.mean(played):,.0f} games"
    if ratio != 1:
        mean, high = np.array([np.mean(played), np.percentile(played, 90)]) / fixed_size(
            games, metric
        )
        length += f", {mean:.0%} of the fixed size (9 in 10 within {high:.0%})"
    print(f"{label}, {metric}: {shares}; {length}", flush=True)


def main() -> None:
    trials = int(sys.argv[1]) if sys.argv[1:] else 100
    random, dijkstra = population("random", 40, 60), population("dijkstra", 16, 6)
    metrics: tuple[Metric, ...] = ("mean", "geomean")
    for metric in metrics:
        for name, games in (("random", random), ("dijkstra", dijkstra)):
            report(f"{name}, equal", games, trials, metric)
            report(f"{name}, A is 3 margins better", games, trials, metric, 1 - 3 * MARGIN)
        report("dijkstra, A is 1 margin worse", dijkstra, trials, metric, 1 + MARGIN)
        report("equal, 1 game in 60 stalls", random, trials, metric, rare=(1 / 60, 200_000))
        report("equal, 1 game in 500 is lost", dijkstra, trials, metric, rare=(0.002, LIMIT))


if __name__ == "__main__":
    main()
