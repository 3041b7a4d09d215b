"""Mean queries on `standard` beside the prototype planner's, for champions with any parameters.

python benchmarks/champion_strength.py [--games N] [--seed N] [champion:key=value ...]
"""

import argparse
from collections import defaultdict

import numpy as np

from mazekit.game.result import Limits
from mazekit.generators.suites import DENSITIES, SIZES, Group, load_suite
from mazekit.strategies.entrants.entrant import parse_entrant

PROTOTYPE = np.array(
    [
        [41.2, 37.6, 27.9, 25.5, 28.9],
        [162.7, 90.0, 64.4, 58.6, 63.4],
        [348.7, 172.5, 121.4, 100.4, 131.7],
        [723.5, 320.2, 193.0, 171.9, 258.6],
    ]
)
"""Mean queries of a hand-tuned C++ planner, by size and density."""


def report(spec: str, games: int, seed: int) -> None:
    by_group, unsolved = defaultdict(list), 0
    with parse_entrant(spec).runner(Limits()) as player:
        for entry in load_suite("standard", seed):
            played = player.play_repeats(entry.board, seed, range(games), float("inf"))
            by_group[entry.group].append(played.queries.mean())
            unsolved += int(np.count_nonzero(played.outcomes))
    boards = np.array([[by_group[Group(size, density)] for density in DENSITIES] for size in SIZES])
    means = boards.mean(axis=2)
    margins = 1.96 * boards.std(axis=2, ddof=1) / np.sqrt(boards.shape[2])
    score = np.exp(np.log(means).mean())
    margin = score * np.sqrt(((margins / means) ** 2).sum()) / means.size
    print(f"{spec}: {boards.size * games} games, {unsolved} unsolved")
    for size, *columns in zip(SIZES, means, margins, means / PROTOTYPE, strict=True):
        cells = (f"{a:6.1f} ± {b:4.1f} ({c:.2f})" for a, b, c in zip(*columns, strict=True))
        print(f"  {size:2}", *cells)
    print(f"  geometric mean {score:.1f} ± {margin:.1f}  (target: at most 83)")
    print(f"  worst ratio {(means / PROTOTYPE).max():.2f}  (target: at most 1)", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("strategies", nargs="*", default=["champion"])
    parser.add_argument("--games", type=int, default=3, help="games a board")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    for strategy in options.strategies:
        report(strategy, options.games, options.seed)
