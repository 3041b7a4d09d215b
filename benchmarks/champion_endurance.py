"""Does the champion finish? Many games over every kind and the sizes 3 to 40, then 100 by 100.

python benchmarks/champion_endurance.py [GAMES] [--strategy SPEC]

Every game has a new board. A size's share of the games falls with its square, as its cost rises.
"""

import argparse
import math
import sys

from mazekit.game.result import Limits, Outcome
from mazekit.game.seeds import game_seeds
from mazekit.generators.kinds import KINDS, generate
from mazekit.players.entrants.entrant import parse_entrant
from mazekit.players.hosting.runner import GameRunner
from mazekit.strategies.champion.search import PATIENCE

SIZES = range(3, 41)
DENSITIES = (0.02, 0.1, 0.3, 0.5, 0.7, 0.9)
SEED = 1


def report(runner: GameRunner, size: int, games_a_kind: int) -> tuple[int, int, int]:
    """Returns the games, the unsolved ones, and those in which the escape began."""
    results = []
    for name, kind in KINDS.items():
        for index in range(games_a_kind):
            density = DENSITIES[index % len(DENSITIES)] if kind.takes_density else None
            board = generate(name, size, density, SEED, index)
            results.append(runner.play(board, game_seeds(SEED, board, index)))
    queries = [result.queries for result in results]
    unsolved = sum(result.outcome is not Outcome.SOLVED for result in results)
    escapes = sum(count > PATIENCE * size for count in queries)
    print(
        f"size {size}: {len(results)} games, {unsolved} unsolved, {escapes} reached the escape,"
        f" mean {sum(queries) / len(queries):.1f}, longest {max(queries)}",
        flush=True,
    )
    return len(results), unsolved, escapes


def main(runner: GameRunner, games: int) -> None:
    scale = games / len(KINDS) / sum(size**-2 for size in SIZES)
    counts = [report(runner, size, math.ceil(scale / size**2)) for size in SIZES]
    played, unsolved, escapes = map(sum, zip(*counts, strict=True))
    print(f"in all: {played} games, {unsolved} unsolved, {escapes} reached the escape")
    unsolved += report(runner, 100, max(1, games // 16_000))[1]
    sys.exit(1 if unsolved else 0)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", type=int, nargs="?", default=2000)
    parser.add_argument("--strategy", default="champion")
    options = parser.parse_args()
    main(parse_entrant(options.strategy).runner(Limits()), options.games)
