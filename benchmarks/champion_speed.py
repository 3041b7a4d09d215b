"""The champion's CPU time a query beside the C baseline's, by size, and whole games as a bot.

python benchmarks/champion_speed.py
"""

import resource
import shlex
import statistics
import sys
import tempfile
import time
from pathlib import Path

from yardstick import run_baseline

from mazekit.game.board import Board
from mazekit.game.seeds import game_seeds
from mazekit.game.simulate import play
from mazekit.generators.kinds import generate
from mazekit.generators.suites import DENSITIES
from mazekit.strategies.champion.player import Champion


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def ours(boards: list[Board]) -> float:
    """Seconds a query, with the referee and each game's set-up."""
    started = time.process_time()
    queries = sum(play(board, Champion(), game_seeds(0, board)).queries for board in boards)
    return (time.process_time() - started) / queries


def baseline(file: Path) -> float:
    started = children_seconds()
    queries, _ = run_baseline("loop", file, 1000)
    return (children_seconds() - started) / queries


def beside_baseline(density: float, file: Path) -> None:
    rounds = []
    for first in range(0, 50, 10):
        boards = [generate("random", 40, density, 0, first + index) for index in range(10)]
        file.write_text(boards[0].text())
        rounds.append((ours(boards), baseline(file)))
    champion, c = (statistics.median(side) for side in zip(*rounds, strict=True))
    print(
        f"40x40, density {density}: {champion * 1e6:.0f} us a query, C {c * 1e9:.1f} ns,"
        f" ratio {champion / c:,.0f}  (target: at most 10,000)"
    )


def as_a_bot(file: Path) -> None:
    bot = shlex.join([sys.executable, "-m", "mazekit", "bot", "champion"])
    file.write_text(generate("empty", 40).text())
    started = time.perf_counter()
    queries, _ = run_baseline("judge", file, 1, bot)
    seconds = time.perf_counter() - started
    megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    print(
        f"maze bot, empty 40x40: {queries} queries, {seconds:.1f} s, {megabytes:.0f} MB"
        "  (target: 12 s, 1024 MB)"
    )


def main(file: Path) -> None:
    ours([generate("random", 5)])  # compiles
    file.write_text(generate("random", 5).text())
    baseline(file)
    as_a_bot(file)
    for density in DENSITIES:
        beside_baseline(density, file)
    for size in 5, 10, 20, 40, 100:
        count = 200 // size
        seconds = ours([generate("random", size, d, 0, i) for d in DENSITIES for i in range(count)])
        print(
            f"size {size}: {seconds * 1e6:.0f} us a query, {seconds * 1e9 / size**2:.0f} ns a cell"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch) / "board.txt")
