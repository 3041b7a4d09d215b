"""Luck-adjusted mean queries on a sample of `standard`, for any built-ins, with 95% intervals.

python benchmarks/champion_strength.py [--boards N] [--seed N] [--size N] [--density D] [SPEC ...]

A sample's boards may be easier or harder than the whole suite's. The evaluator's estimates at the
start tell by how much, and that is taken off too. Ratios are to the first strategy.
"""

import argparse
import time

import numpy as np
from numpy.typing import NDArray

from mazekit.game.board import Board
from mazekit.game.result import Limits, Outcome, Recording
from mazekit.game.seeds import game_seeds
from mazekit.generators.kinds import generate
from mazekit.generators.suites import DENSITIES, SIZES
from mazekit.players.entrants.entrant import parse_entrant
from mazekit.strategies.evaluation.evaluator import Evaluator

SUITE_BOARDS = 200

Scores = NDArray[np.float64]
"""By size, density and board."""


def scores_of(spec: str, boards: list[Board], seed: int) -> Scores:
    raw, adjusted, seconds, unsolved = [], [], [], 0
    with parse_entrant(spec).runner(Limits()) as runner:
        runner.play(generate("random", 3), game_seeds(seed, boards[0]))  # loads the kernels
        for board in boards:
            seeds, recording, started = game_seeds(seed, board), Recording(), time.process_time()
            result = runner.play(board, seeds, recording)
            seconds.append(time.process_time() - started)
            unsolved += result.outcome is not Outcome.SOLVED
            raw.append(result.queries)
            adjusted.append(
                Evaluator().recorded(board, seeds.dice_key, recording.choices).adjusted()
            )
    print(
        f"{spec}: {len(boards)} games, {unsolved} unsolved, raw mean {np.mean(raw):.1f},"
        f" {sum(seconds) / sum(raw) * 1e6:.0f} us a query, slowest game {max(seconds):.2f} s"
    )
    return np.array(adjusted)


def geometric_mean(scores: Scores, reference: Scores | None = None) -> str:
    """Of the groups' means, or of their ratios to the reference's."""
    means = scores.mean(axis=2, keepdims=True)
    shares = scores / means
    if reference is not None:
        others = reference.mean(axis=2, keepdims=True)
        means, shares = means / others, shares - reference / others
    value = np.exp(np.log(means).mean())
    error = np.sqrt(shares.var(axis=2, ddof=1).sum() / scores.shape[2]) / means.size
    return f"{value:.4g} ± {1.96 * error * value:.2g}"


def _start(group: tuple[int, float], seed: int, index: int) -> float:
    return Evaluator().position(generate("random", *group, seed, index)).expected


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("strategies", nargs="*", default=["champion"])
    parser.add_argument("--boards", type=int, default=20, help=f"a group, of {SUITE_BOARDS}")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--size", type=int, action="append")
    parser.add_argument("--density", type=float, action="append")
    options = parser.parse_args()
    sizes, densities = options.size or SIZES, options.density or DENSITIES
    groups = [(size, density) for size in sizes for density in densities]
    boards = [
        generate("random", *g, options.seed, i) for g in groups for i in range(options.boards)
    ]
    starts = np.array(
        [[_start(group, options.seed, i) for i in range(SUITE_BOARDS)] for group in groups]
    )
    ease = starts.mean(axis=1, keepdims=True) - starts[:, : options.boards]
    first = None
    for spec in options.strategies:
        scores = (scores_of(spec, boards, options.seed) + ease.ravel()).reshape(
            len(sizes), len(densities), -1
        )
        for row, size in enumerate(sizes):
            cells = [np.s_[row : row + 1, column : column + 1] for column in range(len(densities))]
            print(f"  {size:3}", *(f"{geometric_mean(scores[cell]):>16}" for cell in cells))
            if first is not None:
                print("     ", *(f"{geometric_mean(scores[c], first[c]):>16}" for c in cells))
        ratio = "" if first is None else f", ratio {geometric_mean(scores, first)}"
        print(f"  geometric mean {geometric_mean(scores)}{ratio}", flush=True)
        first = scores if first is None else first


if __name__ == "__main__":
    main()
