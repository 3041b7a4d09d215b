"""The champion's CPU time a query, by size, beside the C baseline and another player.

python benchmarks/champion_speed.py [--beside PYTHON] [--rounds N]

The other player is the compact model, or the champion of the installation that PYTHON belongs to,
such as an earlier release. Both are compiled for AVX2 at most, and take turns board by board.
"""

import argparse
import os
import platform
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from yardstick import run_baseline

from mazekit.generators.kinds import generate
from mazekit.generators.suites import DENSITIES, SIZES

WORKER = """
import sys, time, mazekit
from mazekit.strategies.champion.player import Champion
for line in sys.stdin:
    size, density, seed = line.split()
    board = mazekit.generate("random", int(size), float(density), int(seed))
    started = time.process_time()
    queries = mazekit.play(board, Champion({})).queries
    print(time.process_time() - started, queries, flush=True)
"""
OTHER = "model='compact'"
AVX2 = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx2"}


class Player:
    def __init__(self, python: str, parameters: str, folder: str) -> None:
        has_avx512 = platform.system() == "Linux" and "avx512f" in Path("/proc/cpuinfo").read_text()
        self._process = subprocess.Popen(
            [python, "-c", WORKER.format(parameters)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            cwd=folder,  # or it would import this checkout
            env=os.environ | (AVX2 if has_avx512 else {}),
        )
        self.game(5, 0.1, 0)  # compiles

    def game(self, size: int, density: float, seed: int) -> list[float]:
        """Its seconds, with the referee and the set-up, and its queries."""
        assert self._process.stdin and self._process.stdout
        print(size, density, seed, file=self._process.stdin, flush=True)
        return list(map(float, self._process.stdout.readline().split()))


def main(folder: str) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--beside", metavar="PYTHON")
    parser.add_argument("--rounds", type=int, default=6, help="boards a density at size 40")
    options = parser.parse_args()
    python, parameters = (options.beside, "") if options.beside else (sys.executable, OTHER)
    players = Player(sys.executable, "", folder), Player(python, parameters, folder)
    file = Path(folder, "board.txt")
    for size in (*SIZES, 100):
        seeds = range(max(1, options.rounds * 40 // size))
        games = [[p.game(size, d, seed) for p in players] for seed in seeds for d in DENSITIES]
        seconds, queries = np.sum(games, axis=0).T
        ours, theirs = seconds / queries
        file.write_text(generate("random", min(size, 40)).text())  # the baseline's largest
        c_queries, c_seconds = run_baseline("loop", file, 200)
        print(
            f"size {size}: {ours * 1e6:.0f} us a query beside {theirs * 1e6:.0f}, ratio"
            f" {ours / theirs:.2f}; {ours * c_queries / c_seconds:,.0f} queries of the C baseline",
            flush=True,
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(scratch)
