"""How long a user waits for whole commands, each beside a yardstick that takes turns with it.

python benchmarks/commands.py ROW... [--other OTHER_MAZE] [--rounds N]

  program   2,400 games of examples/planner.cpp on `quick`, beside `xargs -P2` over the C judge
  one-game  one game of it as a tournament, beside an import: `python -c "import numpy, click"`
  default   the default tournament, cold and warm, beside another installation of `maze`
  light     `judge`, `replay` and the two puzzles, beside an import
  review    a cold review of 240 games of the planner, beside the other installation

A cold command has an empty cache. Each line has medians, and the range of the ratios.
"""

import argparse
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from yardstick import build_baseline

from mazekit.generators.reindeer import reindeer_maze
from mazekit.generators.suites import load_suite

ROOT = Path(__file__).resolve().parent.parent
SAMPLE = ROOT / "examples/sample.txt"
MAZE = [sys.executable, "-m", "mazekit"]
IMPORT = [sys.executable, "-c", "import numpy, click"]
PLANNER = ["tournament", "planner.cpp", "--out", "run", "--overwrite"]
GAMES_A_BOARD = 20


class Seconds(NamedTuple):
    wall: float
    cpu: float


Pairs = Iterator[tuple[str, Seconds, Seconds]]
"""What was timed, our time, and the yardstick's."""


def timed(command: Sequence[object], folder: Path, cache: str = "cache") -> Seconds:
    environment = {**os.environ, "MAZE_CACHE_DIR": str(folder / cache)}
    words = list(map(str, command))
    began, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(words, cwd=folder, env=environment, capture_output=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return Seconds(time.perf_counter() - began, sum(after[:2]) - sum(before[:2]))


def program(folder: Path, rounds: int, _other: Path) -> Pairs:
    """The C judge throws other dice, so each round has another seed."""
    subprocess.run(["c++", "-O2", "planner.cpp", "-o", "planner"], cwd=folder, check=True)
    tournament = [*MAZE, *PLANNER, "--suite", "quick", "--jobs", 2]
    timed([*tournament, "--games", 4, "--seed", 99], folder)  # fills the cache
    judge = f"{build_baseline()} judge {{}} {GAMES_A_BOARD} ./planner"
    for seed in range(rounds):
        boards = folder / f"boards-{seed}"
        boards.mkdir()
        for entry in load_suite("quick", seed):
            (boards / f"{entry.name}.txt").write_text(entry.board.text())
        ours = timed([*tournament, "--games", GAMES_A_BOARD, "--seed", seed], folder)
        theirs = timed(["sh", "-c", f"ls {boards.name}/* | xargs -P2 -I{{}} {judge}"], folder)
        yield "2,400 games", ours, theirs


def one_game(folder: Path, rounds: int, _other: Path) -> Pairs:
    command = [*MAZE, *PLANNER, "--boards", SAMPLE, "--games", 1]
    timed(command, folder)  # builds it
    for _ in range(rounds):
        yield "one game", timed(command, folder), timed(IMPORT, folder)


def default(folder: Path, rounds: int, other: Path) -> Pairs:
    for number in range(rounds):
        for state in "cold", "warm":
            command = ["tournament", "--out", "run", "--overwrite"]
            ours = timed([*MAZE, *command], folder, f"ours-{number}")
            shutil.rmtree(folder / "run")
            theirs = timed([other, *command], folder, f"theirs-{number}")
            shutil.rmtree(folder / "run")
            yield f"default, {state}", ours, theirs


def light(folder: Path, rounds: int, _other: Path) -> Pairs:
    solution = folder / "solution"
    subprocess.run(["c++", "-O1", ROOT / "examples/solution.cpp", "-o", solution], check=True)
    (folder / "maze.txt").write_text(reindeer_maze(141, 0))
    commands: dict[str, list[object]] = {
        "judge": ["judge", SAMPLE, "--", solution],
        "replay": ["replay", SAMPLE.with_suffix(".interaction")],
        "reindeer": ["solve", "reindeer", "maze.txt"],
        "time-travel": ["solve", "time-travel", ROOT / "tests/data/time-travel/sample.in"],
    }
    for name, words in commands.items():
        for _ in range(rounds):
            yield name, timed([*MAZE, *words], folder), timed(IMPORT, folder)


def review(folder: Path, rounds: int, other: Path) -> Pairs:
    """The other installation plays the games, as this one reads what earlier releases stored."""
    timed([other, *PLANNER, "--suite", "quick", "--games", 2], folder)
    for number in range(rounds):
        ours, theirs = f"ours-{number}", f"theirs-{number}"
        for copy in ours, theirs:
            shutil.copytree(folder / "run", folder / copy)
        yield (
            "review, cold",
            timed([*MAZE, "review", ours], folder, f"cache-{ours}"),
            timed([other, "review", theirs], folder, f"cache-{theirs}"),
        )


ROWS = {
    "program": program,
    "one-game": one_game,
    "default": default,
    "light": light,
    "review": review,
}


def report(pairs: Pairs) -> None:
    by_name = defaultdict(list)
    for name, ours, theirs in pairs:
        by_name[name].append((ours, theirs))
    for name, timings in by_name.items():
        our_wall = statistics.median(ours.wall for ours, _ in timings)
        their_wall = statistics.median(theirs.wall for _, theirs in timings)
        ratios = [ours.wall / theirs.wall for ours, theirs in timings]
        cpu_ratio = statistics.median(ours.cpu / theirs.cpu for ours, theirs in timings)
        print(
            f"{name:13} {our_wall:5.2f} s beside {their_wall:5.2f} s: ratio "
            f"{statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f}), "
            f"{cpu_ratio:.2f} in CPU time",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("rows", nargs="+", choices=ROWS, metavar="ROW")
    parser.add_argument("--other", type=lambda text: Path(text).absolute())
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    if {"default", "review"} & set(options.rows) and not options.other:
        parser.error("default and review need --other")
    for row in options.rows:
        with tempfile.TemporaryDirectory() as folder:
            shutil.copy(ROOT / "examples/planner.cpp", folder)
            report(ROWS[row](Path(folder), options.rounds, options.other))


if __name__ == "__main__":
    main()
