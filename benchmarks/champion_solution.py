"""The exported C++ solution beside the Python player that it copies, on a sample of `standard`.

python benchmarks/champion_solution.py [--boards N] [--effort E]

The games are the same, so `champion_strength.py` gives the score of both.
"""

import argparse
import resource
import subprocess
import tempfile
import time
from pathlib import Path

from mazekit.export.solution import SOLUTION_SEED, SOLUTION_STRATEGY, solution_source
from mazekit.game.recording import Recording
from mazekit.game.result import Limits
from mazekit.game.seeds import GameSeeds
from mazekit.game.turn import opening, turns_of
from mazekit.generators.kinds import generate
from mazekit.generators.suites import DENSITIES, SIZES
from mazekit.players.entrants.entrant import parse_entrant

MEMORY = 256 << 20


def run(program: Path, heard: str) -> tuple[list[str], float]:
    """Its words and its CPU seconds, start-up included. It fails if it needs more than MEMORY."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    limited = ["sh", "-c", f'ulimit -v {MEMORY >> 10}; exec "$0"', str(program)]
    said = subprocess.check_output(limited, input=heard, text=True).split()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return said, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main(folder: Path) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--boards", type=int, default=8, help="a group; the suite has 200")
    parser.add_argument("--effort", type=float, help="default: the solution's own")
    options = parser.parse_args()
    source, program, spec = solution_source(), folder / "solution", SOLUTION_STRATEGY
    command = ["g++", "-O2", "-xc++", "-", "-o", str(program)]
    if options.effort:
        command.append(f"-DEFFORT={options.effort}")
        spec = f"{spec.partition(',effort')[0]},effort={options.effort}"
    subprocess.run(command, input=source, text=True, check=True)
    print(f"{len(source):,} bytes; every game is given {MEMORY >> 20} MB of address space")
    runner = parse_entrant(spec).runner(Limits())
    runner.play(generate("random", 3), GameSeeds(0, 0))  # loads the kernels
    for size in SIZES:
        python, cpp, same = 0.0, [], 0
        boards = [
            generate("random", size, d, 0, i) for d in DENSITIES for i in range(options.boards)
        ]
        for dice_key, board in enumerate(boards):
            recording, started = Recording(), time.process_time()
            runner.play(board, GameSeeds(dice_key, SOLUTION_SEED), recording)
            python += time.process_time() - started
            turns = list(turns_of(board, dice_key, recording.choices))
            heard = [(t.action, t.direction, *(n for _, c in t.report() for n in c)) for t in turns]
            text = opening(board) + "\n".join(" ".join(map(str, words)) for words in heard)
            said, seconds = run(program, text)
            same += said == [word for turn in turns for word in (turn.coin, turn.die)]
            cpp.append(seconds)
        print(
            f"size {size}: {same} of {len(boards)} games the same, slowest {max(cpp):.2f} s,"
            f" {sum(cpp) / python:.2f} times the time of Python with its kernels loaded",
            flush=True,
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
