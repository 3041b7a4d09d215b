"""`maze tournament` beside the C loop: a query's cost, two jobs, a million games, the report.

python benchmarks/tournament.py
"""

import csv
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

import psutil
from yardstick import run_baseline

from mazekit import generate

ROUNDS = 3
BOARDS = 20


class Run(NamedTuple):
    seconds: float
    queries: int
    megabytes: float
    report_bytes: int


def write_boards(folder: Path, size: int) -> Path:
    folder.mkdir()
    for index in range(BOARDS):
        density = (0, 0.1, 0.3, 0.5, 0.8)[index % 5]
        (folder / f"{index}.txt").write_text(generate("random", size, density, 1, index).text())
    return folder


def c_loop(boards: Path, games: int) -> tuple[int, float]:
    runs = [run_baseline("loop", board, games) for board in boards.iterdir()]
    return sum(queries for queries, _ in runs), sum(seconds for _, seconds in runs)


def tournament(boards: Path, games: int, jobs: int, *flags: str) -> Run:
    """On `jobs` cores, parent included. Memory is the peak of all its processes together."""
    out = boards.parent / "run"
    shutil.rmtree(out, ignore_errors=True)
    options = {"boards": boards, "games": games, "jobs": jobs, "strategy": "random", "out": out}
    command = [sys.executable, "-m", "mazekit", "tournament", *flags]
    command += [f"--{key}={value}" for key, value in options.items()]
    cores = sorted(os.sched_getaffinity(0))[:jobs]
    started, peak = time.perf_counter(), 0
    process = psutil.Popen(command, stdout=subprocess.DEVNULL)
    process.cpu_affinity(cores)
    while True:
        try:
            family = [process, *process.children()]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        except psutil.NoSuchProcess:
            pass
        try:
            code = process.wait(0.1)
            break
        except psutil.TimeoutExpired:
            continue
    seconds = time.perf_counter() - started
    if code:
        sys.exit(f"maze tournament exited with {code}")
    with (out / "leaderboard.csv").open() as file:
        (row,) = csv.DictReader(file)
    queries = round(float(row["mean_queries"]) * int(row["games"]))
    report = out / "report.html"
    return Run(seconds, queries, peak / 2**20, report.stat().st_size if report.exists() else 0)


def best(boards: Path, variants: list[tuple[Any, ...]]) -> list[Run]:
    """The variants take turns, so that a slow spell of the machine falls on all alike."""
    rounds = [[tournament(boards, *variant) for variant in variants] for _ in range(ROUNDS)]
    return [min(runs) for runs in zip(*rounds, strict=True)]


def large_boards(boards: Path) -> None:
    games = 2500
    c_each = min(seconds / queries for queries, seconds in (c_loop(boards, 400) for _ in range(3)))
    each = {}
    for jobs in (1, 2):
        start_up, run = best(boards, [(1, jobs), (games, jobs)])
        each[jobs] = (run.seconds - start_up.seconds) / (run.queries - start_up.queries)
    print(f"40x40: C {c_each * 1e9:.1f} ns a query, maze {each[1] * 1e9:.1f} ns")
    print(f"  one core, to C      {each[1] / c_each:.2f}")
    print(f"  two jobs, to one    {each[1] / each[2]:.2f}")


def small_boards(boards: Path) -> None:
    games = 1_000_000 // BOARDS
    c_seconds = min(c_loop(boards, games)[1] for _ in range(ROUNDS))
    million, bare = best(boards, [(games, 1), (games, 1, "--no-report")])
    ten_million = tournament(boards, 10 * games, 1)
    print(f"5x5, a million games: C {c_seconds:.2f} s, maze {million.seconds:.2f} s in all")
    print(f"  to C                {million.seconds / c_seconds:.2f}")
    print(f"  memory              {million.megabytes:.0f} MB")
    growth = ten_million.seconds / million.seconds
    print(f"  ten times the games {growth:.1f}, {ten_million.megabytes:.0f} MB")
    print(f"  the report adds     {million.seconds - bare.seconds:.2f} s")
    print(f"  the report's size   {million.report_bytes / 1e3:.0f} kB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        large_boards(write_boards(Path(scratch, "large"), 40))
        small_boards(write_boards(Path(scratch, "small"), 5))
