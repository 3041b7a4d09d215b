"""What a new user waits for, beside another installation of `maze`, such as an earlier release.

python benchmarks/first_run.py OTHER_MAZE [--rounds N] [--only tournament|review]

A cold command has an empty cache of compiled code. The review is of 240 games of
examples/planner.cpp on `quick`. The two installations take turns, and the medians are printed.
"""

import argparse
import shutil
import statistics
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from startup import MAZE, ROOT, Seconds, timed

Timings = Iterator[tuple[str, Seconds]]


def tournaments(maze: list[str], folder: Path, _: Path) -> Timings:
    for state in "cold", "warm":
        yield f"tournament, {state}", timed([*maze, "tournament", "--out", state], folder, "cache")


def review(maze: list[str], folder: Path, run: Path) -> Timings:
    shutil.copytree(run, folder / "run")
    yield "review, cold", timed([*maze, "review", "run"], folder, "cache")


def played_run(maze: list[str], folder: Path) -> None:
    subprocess.run(["c++", "-O2", ROOT / "examples/planner.cpp", "-o", folder / "sol"], check=True)
    options = ["--suite", "quick", "--games", "2", "--strategy", "exec:./sol", "--out", "run"]
    timed([*maze, "tournament", *options], folder, "cache")


def main(scratch: Path) -> None:
    jobs = {"tournament": tournaments, "review": review}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", choices=jobs)
    options = parser.parse_args()
    other = [str(options.other.absolute())]
    chosen = [job for name, job in jobs.items() if options.only in (None, name)]
    if review in chosen:
        played_run(other, scratch)  # by the other, as this one reads what earlier releases stored
    found: dict[str, list[list[Seconds]]] = defaultdict(lambda: [[], []])
    for job in chosen * options.rounds:
        for side, maze in enumerate((MAZE, other)):
            for name, took in job(maze, Path(tempfile.mkdtemp(dir=scratch)), scratch / "run"):
                found[name][side].append(took)
    for name, sides in found.items():
        ours, theirs = (Seconds(*map(statistics.median, zip(*s, strict=True))) for s in sides)
        print(
            f"{name:17} {ours.wall:5.1f} s against {theirs.wall:5.1f}: "
            f"{ours.wall / theirs.wall:.2f}; in CPU time {ours.cpu:5.1f} s against "
            f"{theirs.cpu:5.1f}: {ours.cpu / theirs.cpu:.2f}"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
