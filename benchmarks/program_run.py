"""A user's wait for a tournament of one program, from the command's start to its end.

python benchmarks/program_run.py [ROUNDS]

The 240 games of `quick` stand beside `xargs -P2` over the C judge, which throws other dice. So
each round has another seed. One game stands beside `python -c "import numpy, click"`.
"""

import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from startup import IMPORT, MAZE, ROOT, SAMPLE, Seconds, timed
from yardstick import build_baseline

from mazekit.generators.suites import load_suite

GAMES_A_BOARD = 2
TOURNAMENT = [*MAZE, "tournament", "--strategy", "exec:./planner", "--out", "run", "--overwrite"]
ONE_GAME = [*TOURNAMENT, "--boards", str(SAMPLE), "--games", "1"]


def whole_suite(folder: Path, seed: int) -> tuple[Seconds, Seconds]:
    (boards := folder / f"boards-{seed}").mkdir()
    for number, entry in enumerate(load_suite("quick", seed)):
        (boards / f"{number:03}.txt").write_text(entry.board.text())
    judge = f"{build_baseline()} judge {{}} {GAMES_A_BOARD} ./planner"
    yardstick = timed(["sh", "-c", f"ls {boards}/* | xargs -P2 -I{{}} {judge}"], folder, "")
    options = "--suite", "quick", "--seed", str(seed), "--jobs", "2", "--games", str(GAMES_A_BOARD)
    return timed([*TOURNAMENT, *options], folder, "cache"), yardstick


def report(name: str, pairs: list[tuple[Seconds, Seconds]]) -> None:
    ours, theirs = (
        statistics.median(each.wall for each in side) for side in zip(*pairs, strict=True)
    )
    ratios = sorted(a.wall / b.wall for a, b in pairs)
    cpu = statistics.median(a.cpu / b.cpu for a, b in pairs)
    print(
        f"{name}: {ours:.2f} s beside {theirs:.2f} s, ratio {statistics.median(ratios):.2f} "
        f"({ratios[0]:.2f} to {ratios[-1]:.2f}; {cpu:.2f} in CPU time)"
    )


def main(folder: Path, rounds: int) -> None:
    subprocess.run(
        ["c++", "-O2", ROOT / "examples/planner.cpp", "-o", folder / "planner"], check=True
    )
    timed(
        [*TOURNAMENT, "--suite", "quick", "--games", "2", "--seed", "99"], folder, "cache"
    )  # fills the cache
    report("240 games", [whole_suite(folder, seed) for seed in range(rounds)])
    pairs = [(timed(ONE_GAME, folder, "cache"), timed(IMPORT, folder, "")) for _ in range(rounds)]
    report("one game", pairs)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 5)
