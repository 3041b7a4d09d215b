"""How often the gate fails a change, over simulated runs of `quick` drawn from real games.

python benchmarks/gate.py [TRIALS [gains]]
"""

import sys
from collections.abc import Callable

import numpy as np
from real_games import GROUPS, LIMIT, draw_boards, draw_games, population, with_rare

from mazekit.tournaments.analysis.gate import GroupRecords, Judgement, judge_strategy, record_of
from mazekit.tournaments.analysis.statistics import Values
from mazekit.tournaments.setup.readers import LossTolerance

BOARDS_EACH = 8
RANDOM = np.random.default_rng(0)
Change = Callable[[Values], Values]


def records(queries: Values) -> GroupRecords:
    copies = np.ones(BOARDS_EACH, int)
    return {g: record_of(q, q == LIMIT, copies) for g, q in zip(GROUPS, queries, strict=True)}


def judged(games: Values, repeats: int, old: Change, new: Change, noise: bool) -> Judgement:
    boards = draw_boards(RANDOM, games, BOARDS_EACH)
    runs = [records(change(draw_games(RANDOM, games, boards, repeats))) for change in (old, new)]
    return judge_strategy(runs[0], runs[1], LIMIT, False, LossTolerance(noise=noise))


def slower(fraction: float) -> Change:
    return lambda queries: np.rint(queries * (1 + fraction)).astype(int)


def stalling(chance: float, extra: int) -> Change:
    return lambda queries: with_rare(RANDOM, queries, chance, extra)


def report(strategy: str, games: Values, repeats: int, trials: int) -> None:
    same, losing, stall = slower(0), stalling(0.01, LIMIT), stalling(1 / 60, 200_000)
    claims = [judged(games, repeats, same, same, False).detectable for _ in range(50)]
    claimed = float(np.median([claim for claim in claims if claim]))
    cases: dict[str, tuple[Change, Change, bool]] = {
        "equal": (same, same, False),
        "equal, both stall for 200,000 in 1 game of 60": (stall, stall, False),
        "equal, both lose 1%": (losing, losing, False),
        "equal, both lose 1%, --loss-tolerance noise": (losing, losing, True),
        "starts to stall for 200,000 in 1 game of 60": (same, stall, False),
        "starts to stall for 20,000 in 1 game of 60": (same, stalling(1 / 60, 20_000), False),
        "10% slower": (same, slower(0.1), False),
        f"{claimed:.0%} slower, as the gate says it would catch": (same, slower(claimed), False),
        "the same, both lose 1%, --loss-tolerance noise": (
            losing,
            lambda queries: losing(slower(claimed)(queries)),
            True,
        ),
    }
    print(f"{strategy}, --games {repeats}: share of runs that fail")
    for label, case in cases.items():
        count = trials if label.startswith("equal") else trials // 4
        failed = np.mean([not judged(games, repeats, *case).passed for _ in range(count)])
        print(f"  {failed:6.1%} of {count:,}  {label}", flush=True)


def gains(games: Values, trials: int) -> None:
    for saved in (0, 0.17):
        statuses = [
            judged(games, 5, slower(0), slower(-saved), False).status for _ in range(trials)
        ]
        print(
            f"{statuses.count('better') / trials:6.1%} are better, with {saved:.0%} fewer queries"
        )


def main() -> None:
    trials = int(sys.argv[1]) if sys.argv[1:] else 600
    if sys.argv[2:] == ["gains"]:
        gains(population("dijkstra", 16, 6), trials)
        return
    random = population("random", 40, 60)
    report("random", random, 2, trials)
    report("random", random, 10, trials)
    report("dijkstra", population("dijkstra", 16, 6), 2, trials)


if __name__ == "__main__":
    main()
