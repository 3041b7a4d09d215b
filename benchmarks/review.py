"""How far the review's estimates can be trusted: against exact values, and against measured gaps.

python benchmarks/review.py [--games N] [--size 4]

It needs the 5 by 5 table of one target, and solves it first if the cache has none.
"""

import argparse
import time
from collections.abc import Iterator
from itertools import count, islice

import numpy as np

from mazekit import Board, generate
from mazekit.game.result import Limits, Recording
from mazekit.game.seeds import game_seeds
from mazekit.game.trace import Trace, trace_of_choices
from mazekit.generators.suites import DENSITIES
from mazekit.optimum.solver import solved_table
from mazekit.optimum.table import target_class
from mazekit.players.entrants.entrant import parse_entrant
from mazekit.progress import Silent
from mazekit.strategies.evaluation.evaluator import Evaluator
from mazekit.tournaments.review.decisions import Decisions, judge

SEED, TARGET = 5, (2, 3)


def games_of(player: str, boards: list[Board]) -> Iterator[Trace]:
    runner = parse_entrant(player).runner(Limits())
    for board in boards:
        seeds, recording = game_seeds(SEED, board), Recording()
        runner.play(board, seeds, recording)
        yield trace_of_choices(board, seeds.dice_key, recording.choices)


def costs_and_marks(games: list[Decisions]) -> tuple[np.ndarray, np.ndarray]:
    costs = np.concatenate([game.costs for game in games])
    return costs, costs > np.concatenate([game.noise for game in games])[:, None]


def against_exact_values(size: int, games: int) -> None:
    solved_table(size, TARGET, Silent())
    drawn = (generate("random", size, DENSITIES[n % len(DENSITIES)], SEED, n) for n in count())
    like_target = (b for b in drawn if target_class(size, b.target) == target_class(size, TARGET))
    boards = list(islice(like_target, games))
    print(f"{size} by {size}, {games} games each")
    for player in ("champion", "markov", "greedy"):
        traces = list(games_of(player, boards))
        estimates, is_called = costs_and_marks([judge(trace, Evaluator()) for trace in traces])
        costs, is_wrong = costs_and_marks([judge(trace) for trace in traces])
        agree = np.where(estimates > 0, costs > 0, ~is_wrong)
        print(
            f"  {player}: {costs.size:,} decisions, {agree.mean():.1%} judged as the table does;"
            f" {is_called.sum():,} called mistakes, {is_wrong[is_called].mean():.1%} rightly,"
            f" with {costs[is_called].sum() / costs.sum():.0%} of the true cost;"
            f" cost a game {estimates.sum() / games:.1f} estimated, {costs.sum() / games:.1f} true"
        )


def against_measured_gaps(games: int) -> None:
    """The gap is taken with luck off both sides, since so few games would not show it otherwise."""
    print(f"Queries a game, {games} games each")
    for size, density in ((10, 0.3), (20, 0.5), (20, 0.1), (20, 0), (40, 0.3)):
        boards = [generate("random", size, density, SEED, n) for n in range(games)]
        scores, figures = [], []
        for player in ("markov", "champion"):
            traces = list(games_of(player, boards))
            started = time.process_time()
            judged = [judge(trace) for trace in traces]
            seconds = time.process_time() - started
            costs, is_called = costs_and_marks(judged)
            scores.append(np.array([game.evaluation.adjusted() for game in judged]))
            called, close = costs[is_called].sum() / games, costs[~is_called].sum() / games
            figures.append(f"{player} {called:.1f} in mistakes and {close:.1f} within noise")
        gaps = scores[0] - scores[1]
        print(
            f"  size {size}, density {density:g}: {', '.join(figures)}; their gap {gaps.mean():.0f}"
            f" ± {1.96 * gaps.std(ddof=1) / games**0.5:.0f};"
            f" {len(costs) / seconds:,.0f} queries judged a CPU second"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=60, help="of each player, in each large group")
    parser.add_argument("--size", type=int, default=5, choices=(4, 5), help="for exact values")
    options = parser.parse_args()
    against_exact_values(options.size, 5 * options.games)
    against_measured_gaps(options.games)
