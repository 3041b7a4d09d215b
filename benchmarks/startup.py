"""How soon commands finish, beside `python -c "import numpy, click"`.

python benchmarks/startup.py

A cold call has an empty kernel cache.
"""

import os
import resource
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from mazekit.generators.reindeer import reindeer_maze

ROOT = Path(__file__).parent.parent
SAMPLE = ROOT / "examples/sample.txt"
MAZE = [sys.executable, "-m", "mazekit"]
IMPORT = [sys.executable, "-c", "import numpy, click"]
ROUNDS = 5


class Seconds(NamedTuple):
    wall: float
    cpu: float


def timed(command: list[str], folder: Path, cache: str) -> Seconds:
    environment = {**os.environ, "MAZE_CACHE_DIR": str(folder / cache)}
    began, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return Seconds(time.perf_counter() - began, sum(after[:2]) - sum(before[:2]))


def light_commands(folder: Path) -> dict[str, list[object]]:
    solution = folder / "solution"
    subprocess.run(["c++", "-O1", ROOT / "examples/solution.cpp", "-o", solution], check=True)
    (folder / "maze.txt").write_text(reindeer_maze(141, 0))
    return {
        "--help": ["--help"],
        "judge": ["judge", SAMPLE, "--", solution],
        "play exec:": ["play", SAMPLE, "--strategy", f"exec:{shlex.quote(str(solution))}"],
        "replay": ["replay", SAMPLE.with_suffix(".interaction")],
        "solve reindeer": ["solve", "reindeer", "maze.txt"],
        "solve time-travel": ["solve", "time-travel", ROOT / "tests/data/time-travel/sample.in"],
    }


def summary(pairs: list[tuple[Seconds, Seconds]]) -> str:
    wall = statistics.median(ours.wall for ours, _ in pairs)
    ratio, cpu = (statistics.median(a[kind] / b[kind] for a, b in pairs) for kind in (0, 1))
    return f"{wall:5.2f} s, {ratio:4.2f} imports ({cpu:4.2f} in CPU time)"


def main(folder: Path) -> None:
    for number, (name, words) in enumerate(light_commands(folder).items()):
        command, cold, warm = [*MAZE, *map(str, words)], [], []
        for round_number in range(ROUNDS):
            cache, yardstick = f"cache-{number}-{round_number}", timed(IMPORT, folder, "")
            cold.append((timed(command, folder, cache), yardstick))
            warm.append((timed(command, folder, cache), yardstick))
        print(f"{name:18} cold {summary(cold)}   warm {summary(warm)}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
