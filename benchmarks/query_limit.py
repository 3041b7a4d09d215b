"""Is the query limit of `maze export problem` as safe as it says? A long run counts the failures.

The limit is chosen several times, each from its own games. The long run then plays every test
many times on other dice, and gives each limit's true chance of failing some test.
"""

import argparse

import numpy as np

from mazekit.export.problem.package import sample_board
from mazekit.export.problem.query_limit import HIGHEST_LIMIT, LimitSearch
from mazekit.export.problem.secret_tests import spread
from mazekit.game.result import Limits
from mazekit.generators.suites import load_suite, sliced
from mazekit.players.entrants.entrant import parse_entrant
from mazekit.progress import Silent
from mazekit.tournaments.execution.pool import LocalPool
from mazekit.tournaments.execution.rounds import Rounds
from mazekit.tournaments.setup.readers import size_range


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("strategies", nargs="*", default=["random"])
    parser.add_argument("--size", type=size_range, default="5-10")
    parser.add_argument("--tests", type=int, default=10)
    parser.add_argument("--probability", type=float, default=0.999)
    parser.add_argument("--games", type=int, default=1500, help="for each choice of the limit")
    parser.add_argument("--choices", type=int, default=40, help="how often the limit is chosen")
    parser.add_argument("--long", type=int, default=100_000, help="games a test in the long run")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    suite = sliced(load_suite("standard", options.seed), [options.size], None)
    boards = [sample_board(), *(entry.board for entry in spread(suite, options.tests))]
    limits = Limits(HIGHEST_LIMIT)

    for spec in options.strategies:
        player = parse_entrant(spec).admitted(boards, Silent())
        with LocalPool(options.jobs) as pool:
            searches = (
                LimitSearch(boards, seed, limits, options.games, pool, Silent())
                for seed in range(options.choices)
            )
            chosen = [search.choose([player], options.probability) for search in searches]
            games = [(board, range(options.long)) for board in boards]
            queries = np.array(Rounds(pool, options.seed, limits).play([player], games)[0].queries)

        found = np.array([limit.queries for limit in chosen])
        failures = np.array([1 - (queries <= limit).mean(axis=1).prod() for limit in found])
        counted = np.mean([(queries > limit).sum() for limit in found])
        chances = [limit.chances[spec] for limit in chosen]
        covered = sum(
            c.low <= 1 - true <= c.high for c, true in zip(chances, failures, strict=True)
        )
        extrapolated = np.mean([chance.extrapolated for chance in chances])
        best = np.quantile(queries.max(axis=0), options.probability)
        print(
            f"{spec}, {len(boards)} tests: limits {found.min():,} to {found.max():,}, "
            f"the long run's {best:,.0f}; {extrapolated:.0%} extrapolated\n"
            f"  fails {failures.mean():.3%} ({failures.min():.3%} to {failures.max():.3%}) "
            f"for a stated {1 - options.probability:.3%}, from {counted:.0f} failed games; "
            f"{covered} of {len(chosen)} intervals hold the long run's chance",
            flush=True,
        )


if __name__ == "__main__":
    main()
