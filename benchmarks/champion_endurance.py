"""Does the champion finish? Many games over every kind and the sizes 3 to 40, then 100 by 100.

python benchmarks/champion_endurance.py [GAMES]

Every game has a new board. A size's share of the games falls with its square, as its cost rises.
"""

import math
import sys

from mazekit.game.result import Outcome
from mazekit.game.seeds import game_seeds
from mazekit.game.simulate import play
from mazekit.generators.kinds import KINDS, generate
from mazekit.strategies.champion.player import Champion
from mazekit.strategies.champion.search import PATIENCE

SIZES = range(3, 41)
DENSITIES = (0.02, 0.1, 0.3, 0.5, 0.7, 0.9)
SEED = 1


def report(size: int, games_a_kind: int) -> tuple[int, int, int]:
    """Returns the games, the unsolved ones, and those in which the escape began."""
    results = []
    for name, kind in KINDS.items():
        for index in range(games_a_kind):
            density = None if kind.default_density is None else DENSITIES[index % len(DENSITIES)]
            board = generate(name, size, density, SEED, index)
            results.append(play(board, Champion(), game_seeds(SEED, board, index)))
    queries = [result.queries for result in results]
    unsolved = sum(result.outcome is not Outcome.SOLVED for result in results)
    escapes = sum(count > PATIENCE * size for count in queries)
    print(
        f"size {size}: {len(results)} games, {unsolved} unsolved, {escapes} reached the escape,"
        f" mean {sum(queries) / len(queries):.1f}, longest {max(queries)}",
        flush=True,
    )
    return len(results), unsolved, escapes


def main(games: int) -> None:
    scale = games / len(KINDS) / sum(size**-2 for size in SIZES)
    counts = [report(size, math.ceil(scale / size**2)) for size in SIZES]
    played, unsolved, escapes = map(sum, zip(*counts, strict=True))
    print(f"in all: {played} games, {unsolved} unsolved, {escapes} reached the escape")
    unsolved += report(100, len(DENSITIES))[1]
    sys.exit(1 if unsolved else 0)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 5_000)
