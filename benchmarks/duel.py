"""A duel's error rates and length, over simulated duels on `quick` drawn from real games.

python benchmarks/duel.py [TRIALS [verdicts|rare|losses|luck]]
"""

import math
import sys
from collections import Counter
from functools import cache
from typing import NamedTuple

import numpy as np
from real_games import GROUPS, LIMIT, population, with_rare

from mazekit.tournaments.analysis.metric import METRICS, Metric
from mazekit.tournaments.analysis.sequential import DEFAULT_MARGIN as MARGIN
from mazekit.tournaments.analysis.sequential import (
    LEADER_GAMES,
    OPEN_OBSTACLES,
    decision,
    loss_rate,
    sequential_test,
    usual_decision,
)
from mazekit.tournaments.analysis.statistics import SamplingDesign, Values
from mazekit.tournaments.duel.schedule import FIRST_GAMES, games_after
from mazekit.tournaments.luck import GAMES_TRIED, LEAST_GAIN
from mazekit.tournaments.setup.plan import Indices

MOST_GAMES = 45_000
GROUP_OF_ROW = np.arange(MOST_GAMES) % len(GROUPS)
RANDOM = np.random.default_rng(0)


@cache
def layout(games: int) -> tuple[SamplingDesign, list[Indices]]:
    groups = [np.arange(first, games, len(GROUPS)) for first in range(len(GROUPS))]
    return SamplingDesign(np.arange(games), GROUP_OF_ROW[:games]), groups


def grown(games: int, leader_games: int = LEADER_GAMES) -> int:
    return math.ceil(games_after(games, leader_games) / len(GROUPS)) * len(GROUPS)


class Matchup(NamedTuple):
    metric: Metric = "mean"
    ratio: float = 1
    """Of A's queries to B's, in games that A wins."""
    rare: tuple[float, int] = 0, 0
    """How often each takes how many more queries."""
    lost_by_a: float = 0
    max_loss_rate: float | None = None
    limit: int = LIMIT


def duel(games: Values, matchup: Matchup) -> tuple[str, int]:
    boards = RANDOM.integers(games.shape[1], size=MOST_GAMES)
    repeats = RANDOM.integers(games.shape[2], size=(2, MOST_GAMES))
    a, b = with_rare(RANDOM, games[GROUP_OF_ROW, boards, repeats], *matchup.rare)[..., None]
    is_lost = RANDOM.random(a.shape) < matchup.lost_by_a if matchup.lost_by_a else a == LIMIT
    a = np.where(is_lost, matchup.limit, a * matchup.ratio)
    played = FIRST_GAMES
    while True:
        by_queries, _ = sequential_test(
            matchup.metric, MARGIN, *layout(played), a[:played], b[:played]
        )
        rate = loss_rate(is_lost[:played], np.arange(played), are_boards_fixed=False)
        if matchup.max_loss_rate:
            decided = decision(by_queries, rate, matchup.max_loss_rate)
        else:
            lost_by_b = int((b[:played] == LIMIT).sum())
            decided = usual_decision(by_queries, rate, lost_by_b, played >= LEADER_GAMES)
        if decided.obstacle not in OPEN_OBSTACLES or played == MOST_GAMES:
            return decided.obstacle or decided.verdict, played
        played = min(MOST_GAMES, grown(played, 0 if matchup.max_loss_rate else LEADER_GAMES))


def fixed_size(games: Values, metric: Metric) -> float:
    """The games with which a paired test at 5% finds a gap of one margin 4 times in 5."""
    scale = games.mean() if metric == "mean" else games.mean(axis=(1, 2), keepdims=True)
    return float(2 * (games / scale).var(axis=2).mean() * ((1.96 + 0.84) / MARGIN) ** 2)


def report(label: str, games: Values, trials: int, matchup: Matchup) -> None:
    verdicts, played = zip(*(duel(games, matchup) for _ in range(trials)), strict=True)
    shares = ", ".join(f"{v} {n / trials:.1%}" for v, n in sorted(Counter(verdicts).items()))
    length = f"{np.mean(played):,.0f} games"
    if matchup.ratio == 1 - 3 * MARGIN:
        lengths = np.array([np.mean(played), np.percentile(played, 90)])
        mean, high = lengths / fixed_size(games, matchup.metric)
        length += f", {mean:.0%} of the fixed size (9 in 10 within {high:.0%})"
    print(f"{label}, {matchup.metric}: {shares}; {length}", flush=True)


def verdicts(random: Values, dijkstra: Values, trials: int) -> None:
    for metric in METRICS:
        equal = Matchup(metric)
        for name, games in (("random", random), ("dijkstra", dijkstra)):
            report(f"{name}, equal", games, trials, equal)
            report(f"{name}, A is 3 margins better", games, trials, Matchup(metric, 1 - 3 * MARGIN))
        report("dijkstra, A is 1 margin worse", dijkstra, trials, Matchup(metric, 1 + MARGIN))
        stalling, losing = (
            Matchup(metric, rare=(1 / 60, 200_000)),
            Matchup(metric, rare=(0.002, LIMIT)),
        )
        report("equal, 1 game in 60 stalls", random, trials, stalling)
        report("equal, 1 game in 500 is lost", dijkstra, trials, losing)


def rare(games: Values, trials: int) -> None:
    """With no option. A halves B's queries, and with a low limit its losses leave it ahead."""
    print(f"no loss in {LEADER_GAMES:,} games at 1 in 500: {(1 - 1 / 500) ** LEADER_GAMES:.2%}")
    for limit in (LIMIT, 2000):
        for rate in (1 / 500, 0):
            matchup = Matchup(ratio=0.5, lost_by_a=rate, limit=limit)
            report(f"A loses {rate:.1%}, limit {limit:,}", games, trials, matchup)


def losses(games: Values, trials: int) -> None:
    """The same with `--max-loss-rate 0.1%`."""
    for limit in (LIMIT, 2000):
        for times in (5, 1, 0.2, 0):
            matchup = Matchup(ratio=0.5, lost_by_a=times * 0.001, max_loss_rate=0.001, limit=limit)
            report(f"A loses at {times} times 0.1%, limit {limit:,}", games, trials, matchup)
    report("equal, --max-loss-rate 0.1%", games, trials, Matchup(max_loss_rate=0.001))


def duel_choosing_luck(games: Values, gain: float) -> str:
    """Of equal players. Adjusted scores are made up, to be like a control variate of this gain."""
    boards = RANDOM.integers(games.shape[1], size=MOST_GAMES)
    means = games.mean(axis=2)[GROUP_OF_ROW, boards]
    repeats = RANDOM.integers(games.shape[2], size=(2, 2, MOST_GAMES))
    raw, other = games[GROUP_OF_ROW, boards, repeats]
    adjusted = means + ((raw - means) + (other - means) * math.sqrt(gain - 1)) / gain

    def measured_gain(count: int) -> float:
        before, after = (np.subtract(*s[:, : min(count, played)]).var() for s in (raw, adjusted))
        return float(before / after)

    def verdict_of(scores: Values) -> str:
        return sequential_test("mean", MARGIN, *layout(played), *scores[:, :played, None])[0]

    played, is_raw_enough, verdict = FIRST_GAMES, True, "undecided"
    while played <= MOST_GAMES:
        is_raw_enough = is_raw_enough and verdict_of(raw) in ("a", "b")
        pays = not is_raw_enough and measured_gain(GAMES_TRIED) > LEAST_GAIN
        verdict = verdict_of(adjusted if pays else raw)
        if verdict != "undecided" and played >= LEADER_GAMES:
            break
        played = grown(played)
    return verdict


def luck(games: Values, trials: int) -> None:
    """Near the threshold, the choice depends most on the very games that are then tested."""
    for gain in (1.3, 1.5, 3):
        apart = sum(duel_choosing_luck(games, gain) in ("a", "b") for _ in range(trials))
        print(f"equal, luck gains {gain}: told apart {apart / trials:.1%}", flush=True)


def main() -> None:
    trials, parts = (
        int(sys.argv[1]) if sys.argv[1:] else 100,
        sys.argv[2:] or ["verdicts", "rare", "losses", "luck"],
    )
    dijkstra = population("dijkstra", 16, 6)
    if "verdicts" in parts:
        verdicts(population("random", 40, 60), dijkstra, trials)
    if "rare" in parts:
        rare(dijkstra, trials)
    if "losses" in parts:
        losses(dijkstra, trials)
    if "luck" in parts:
        luck(dijkstra, trials)


if __name__ == "__main__":
    main()
