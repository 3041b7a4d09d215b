"""The adversarial search beside random sampling with the same budget, both judged on fresh dice.

python benchmarks/adversarial.py [STRATEGY [BUDGET [SEEDS]]]
"""

import statistics
import sys

from mazekit import Board, generate
from mazekit.game.result import Limits
from mazekit.generators.layouts import Stream
from mazekit.players.entrants.entrant import parse_entrant
from mazekit.progress import Silent
from mazekit.tournaments.adversarial.arena import Arena
from mazekit.tournaments.adversarial.breeding import Breeder
from mazekit.tournaments.adversarial.result import LostGame
from mazekit.tournaments.adversarial.search import Evolution, SearchBudget
from mazekit.tournaments.execution.pool import LocalPool

SIZE = 20
FRESH_GAMES = 1000
HEATS = 4


def sampled(arena: Arena, budget: int, stream: Stream) -> Board:
    """Random boards of every density, raced by successive halving: sampling at its best."""
    games, played = 4, 0
    totals = {
        generate("random", SIZE, round(density, 2), stream.below(2**53)): 0.0
        for density in stream.uniforms(budget // HEATS // games).tolist()
    }
    for _ in range(HEATS):
        scores = arena.scores([(board, range(played, played + games)) for board in totals])
        if isinstance(scores, LostGame):
            return scores.board
        totals = {b: totals[b] + s.sum() for b, s in zip(totals, scores, strict=True)}
        ranked = sorted(totals, key=lambda board: -totals[board])
        totals = {board: totals[board] for board in ranked[: max(1, len(ranked) // 4)]}
        played, games = played + games, 4 * games
    return next(iter(totals))


def main(strategy: str = "random", budget: str = "10000", seeds: str = "5") -> None:
    victim = parse_entrant(strategy).admitted([generate("random", SIZE)], Silent())
    results = []
    with LocalPool(None) as pool:
        for seed in range(int(seeds)):
            arena = Arena(victim, None, seed, Limits(), pool)
            breeder = Breeder(SIZE, Stream("search", seed), from_random=True)
            found = Evolution(breeder, arena, SearchBudget(int(budget))).run()
            boards = (
                found.board if isinstance(found, LostGame) else found,
                sampled(arena, int(budget), Stream("sampling", seed)),
            )
            results.append([arena.difficulty([b], FRESH_GAMES).queries.value for b in boards])
            print("seed {}: search {:,.0f}, sampling {:,.0f}".format(seed, *results[-1]))
    search, sampling = map(statistics.mean, zip(*results, strict=True))
    print(f"mean: search {search:,.0f}, sampling {sampling:,.0f}, ratio {search / sampling:.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
