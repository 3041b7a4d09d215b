"""What solving takes, and whether `optimal` plays as well as the tables say.

By default: all 3 by 3 and 4 by 4 targets, and a few 5 by 5 sweeps on one thread and on all.
`--solve ROW COLUMN` also solves that 5 by 5 target, which takes minutes. The cache is left alone.
`--play GAMES` instead plays each board of `tiny` that often, from the tables in the cache.
"""

import argparse
import os
import resource
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from mazekit.game.seeds import game_seeds
from mazekit.game.simulate import play
from mazekit.generators.suites import load_suite
from mazekit.optimum.iteration import Iteration
from mazekit.optimum.solver import solved_table
from mazekit.optimum.table import target_classes
from mazekit.progress import Silent
from mazekit.strategies.optimal import Optimal


class Notes(Silent):
    def note(self, message: str) -> None:
        print(message, file=sys.stderr)


def time_solving(size: int, target: tuple[int, int]) -> None:
    wall, cpu = time.perf_counter(), time.process_time()
    solved_table(size, target, Notes())
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    print(f"{size} by {size}, target {target}: {wall:.2f} s, {cpu:.2f} s of CPU")


def time_sweeps(sweeps: int = 3) -> None:
    iteration = Iteration(5, (1, 2))
    for jobs in sorted({1, os.cpu_count() or 1}):
        with ThreadPoolExecutor(jobs) as threads:
            began = time.perf_counter()
            for _ in range(sweeps):
                iteration.improve(threads)
        seconds = (time.perf_counter() - began) / sweeps
        print(f"5 by 5, {jobs} thread(s): {seconds:.2f} s a sweep")


def compare_play(games: int) -> None:
    suite = load_suite("tiny")
    Optimal.prepare([entry.board for entry in suite], Notes())
    queries = np.array(
        [
            [play(board, Optimal(), game_seeds(0, board, game)).queries for game in range(games)]
            for board in (entry.board for entry in suite)
        ]
    )
    margin = 1.96 * np.sqrt(queries.var(axis=1, ddof=1).sum() / games) / len(suite)
    solved = np.mean([entry.optimum or 0.0 for entry in suite])
    print(f"tiny: solved {solved:.3f}; played {queries.mean():.3f} +- {margin:.3f} (95%)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--solve", nargs=2, type=int, metavar=("ROW", "COLUMN"))
    parser.add_argument("--play", type=int, metavar="GAMES")
    options = parser.parse_args()
    if options.play:
        compare_play(options.play)
        return
    with tempfile.TemporaryDirectory() as folder:
        os.environ["MAZE_CACHE_DIR"] = folder
        for size in (3, 4):
            for target in target_classes(size):
                time_solving(size, target)
        time_sweeps()
        if options.solve:
            time_solving(5, tuple(options.solve))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(f"peak memory: {peak * (1 if sys.platform == 'darwin' else 1024) / 1e9:.2f} GB")


if __name__ == "__main__":
    main()
