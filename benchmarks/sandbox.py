"""The CPU time that the sandbox adds to a game.

python benchmarks/sandbox.py

It counts the judge and every process that it starts. What the kernel's own threads spend on taking
a sandbox down is not in that, so the whole machine's time is given too: run it on a quiet one.
Each neighbour of the source is watched, which costs a sandboxed game more. A submission has none.
"""

import math
import resource
import statistics
import tempfile
from dataclasses import replace
from pathlib import Path

import psutil

from mazekit import Board
from mazekit.game.result import Limits
from mazekit.players.entrants.entrant import parse_entrant
from mazekit.players.hosting.runner import GameRunner

ROOT = Path(__file__).parent.parent
BOARD = Board((".....",) * 5, (1, 1), (1, 2))
ROUNDS, GAMES = 7, 100


def cpu_seconds() -> tuple[float, float]:
    """Ours, and the machine's."""
    used = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    machine = psutil.cpu_times()
    busy = machine.user + machine.nice + machine.system + machine.irq + machine.softirq
    return sum(each.ru_utime + each.ru_stime for each in used), busy


def milliseconds_a_game(runner: GameRunner) -> list[float]:
    before = cpu_seconds()
    played = runner.play_repeats(BOARD, 0, range(GAMES), math.inf)
    if played.outcomes.any():
        raise SystemExit(f"it lost a game: {played.faults}")
    return [(end - start) * 1000 / GAMES for start, end in zip(before, cpu_seconds(), strict=True)]


def main(folder: Path, neighbours: int) -> None:
    folder.mkdir(parents=True)
    for number in range(neighbours):
        (folder / f"{number}.txt").touch()
    print(f"With {neighbours} neighbours")
    (folder / "planner.cpp").write_bytes((ROOT / "examples/planner.cpp").read_bytes())
    entrant = parse_entrant("planner.cpp", folder=folder)
    with (
        entrant.runner(Limits()) as free,
        replace(entrant, is_sandboxed=True).runner(Limits()) as held,
    ):
        rounds = [(milliseconds_a_game(free), milliseconds_a_game(held)) for _ in range(ROUNDS)]
    for at, whose in enumerate(("judge and player", "whole machine")):
        without = statistics.median(outside[at] for outside, _ in rounds)
        extra = statistics.median(inside[at] - outside[at] for outside, inside in rounds)
        print(f"{whose}: {without:.2f} ms a game, and {extra:.2f} ms more in the sandbox")


if __name__ == "__main__":
    for count in 0, 100:
        with tempfile.TemporaryDirectory() as scratch:
            main(Path(scratch, "home/project"), count)
