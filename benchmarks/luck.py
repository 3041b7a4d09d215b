"""What taking luck off gains on `quick`, and that it is unbiased.

python benchmarks/luck.py [SEEDS [FOLDER]]

A FOLDER keeps the runs, so that another evaluator is measured on the same games.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np

from mazekit import run_tournament
from mazekit.progress import Silent
from mazekit.tournaments.analysis.statistics import SamplingDesign, Values
from mazekit.tournaments.compare.pairing import scores_of
from mazekit.tournaments.compare.result import Scores
from mazekit.tournaments.execution.pool import LocalPool
from mazekit.tournaments.luck import LuckMeter, adjusted_scores
from mazekit.tournaments.storage.folder import RunFolder

CASES = {
    "champion": (["champion:generation=1", "champion:generation=1,effort=0"], None),
    "planners": (["markov", "dijkstra"], None),
    "losses": (["dijkstra", "greedy"], 60),
}
FIRST_SEED, GROUPS, BOARDS_EACH, TRIALS = 100, 15, 8, 1000


def measured(case: str, seed: int, folder: Path) -> tuple[list[Scores], Values]:
    """Both players' scores; and their queries, luck and expected queries by group and board."""
    (strategies, limit), run = CASES[case], RunFolder(folder / f"{case}-{seed}")
    if not run.leaderboard_csv.exists():
        run_tournament(strategies, seed=seed, max_queries=limit, jobs=1, out=run.path, resume=True)
    with run.results_to_extend() as results, LocalPool(1) as pool:
        meter = LuckMeter(pool, Silent(), exact=False)
        scores = [scores_of(run.path, results, at, meter) for at in (0, 1)]
        parts = []
        for at in (0, 1):
            coin_luck, die_luck, expected, _ = meter.figures(results, at)[:, results.plan.slots]
            parts.append([results.queries(at), coin_luck + die_luck, expected])
    return scores, np.reshape(parts, (2, 3, GROUPS, BOARDS_EACH, -1))


def design_for(boards_each: int) -> SamplingDesign:
    return SamplingDesign(np.arange(GROUPS * boards_each), np.repeat(range(GROUPS), boards_each))


def report_gain(runs: list[list[Scores]]) -> None:
    design, figures = design_for(BOARDS_EACH), []
    for a, b in runs:
        assert a.adjusted and b.adjusted
        gaps = a.queries - b.queries, a.adjusted.queries - b.adjusted.queries
        variances = [noise.variance for gap in gaps if (noise := design.noise(gap))]
        figures.append([*variances, a.seconds + b.seconds, a.adjusted.seconds + b.adjusted.seconds])
    raw, adjusted, playing, adjusting = np.sum(figures, axis=0)
    each = ", ".join(f"{run[0] / run[1]:.1f}" for run in figures)
    print(f"  gain a game {raw / adjusted:.2f} (by seed: {each})")
    print(f"  gain a second {raw / adjusted * playing / (playing + adjusting):.2f}")


def report_honesty(parts: Values) -> None:
    luck = parts[:, 1].reshape(2, -1)
    errors = luck.std(axis=1) / np.sqrt(luck.shape[1])
    print(
        "  mean luck", *(f"{m:+.2f} ± {e:.2f}" for m, e in zip(luck.mean(1), errors, strict=True))
    )
    # These games become a population with known true means once their luck averages exactly 0,
    # for short and long games alike, as it does among all games.
    parts = parts.copy()
    for _, helped, expected in parts:
        length = np.log(expected + 10)
        helped -= np.polyval(np.polyfit(length.ravel(), helped.ravel(), 1), length)
    truth, design = parts[:, 0].mean(axis=(1, 2, 3)), design_for(BOARDS_EACH)
    random, found = np.random.default_rng(0), []
    for boards in random.integers(parts.shape[3], size=(TRIALS, GROUPS, BOARDS_EACH)):
        run = parts[:, :, np.arange(GROUPS)[:, None], boards].reshape(2, 3, boards.size, -1)
        a, b = (adjusted_scores(*player) for player in run)
        mean, gap = design.mean(a), design.difference(a, b)
        found.append(
            [mean.value, not mean.excludes(truth[0]), not gap.excludes(truth[0] - truth[1])]
        )
    mean_of_a, covers_mean, covers_gap = np.mean(found, axis=0)
    error = np.std(found, axis=0)[0] / np.sqrt(TRIALS)
    print(f"  simulated runs: bias {mean_of_a - truth[0]:+.2f} ± {error:.2f} of {truth[0]:.1f}")
    print(f"  intervals cover the mean {covers_mean:.1%}, the gap {covers_gap:.1%}", flush=True)


def main() -> None:
    seeds = range(FIRST_SEED, FIRST_SEED + (int(sys.argv[1]) if sys.argv[1:] else 1))
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(sys.argv[2] if sys.argv[2:] else scratch)
        for case, (strategies, limit) in CASES.items():
            scores, parts = zip(*(measured(case, seed, folder) for seed in seeds), strict=True)
            lost = np.mean([side.failed / side.queries.size for run in scores for side in run])
            print(" against ".join(strategies) + f", limit {limit}, {lost:.0%} lost" * bool(limit))
            report_gain(list(scores))
            report_honesty(np.concatenate(parts, axis=3))


if __name__ == "__main__":
    main()
