"""The exported C++ solution's CPU time, built in several ways, beside its Python twin.

python benchmarks/champion_solution.py [--boards N] [--beside MAZE] [--build COMMAND]...
    A query's time on a sample of `standard`, and whether the games are the twin's. MAZE is another
    release's command: its solution is built at -O2, and this one is given its effort.
python benchmarks/champion_solution.py --slowest N [--build COMMAND]...
    Each build's slowest of N games on an empty 40 by 40 board.
"""

import argparse
import re
import resource
import shlex
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

from mazekit.export.solution import SOLUTION_EFFORT, SOLUTION_SEED, solution_source, twin_strategy
from mazekit.game.board import Board
from mazekit.game.result import Limits, Outcome, Recording
from mazekit.game.seeds import GameSeeds
from mazekit.game.turn import opening, turns_of
from mazekit.generators.kinds import generate
from mazekit.generators.suites import DENSITIES, SIZES
from mazekit.players.entrants.entrant import parse_entrant

BUILDS = "g++ -O2", "g++ -O2 -DNO_AVX2", "g++", "g++ -O2 -m32", "g++ -O3 -march=native"
LIMITS = Limits(seconds=60, megabytes=256)


def built(source: str, command: str, folder: Path) -> Path:
    program = Path(tempfile.mkdtemp(dir=folder)) / "solution"
    words = [*shlex.split(command), "-xc++", "-", "-o", str(program)]
    subprocess.run(words, input=source, text=True, check=True)
    return program


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def transcript(board: Board, dice_key: int, recording: Recording) -> tuple[str, list[str]]:
    """All that the judge sent, and the player's words."""
    turns = list(turns_of(board, dice_key, recording.choices))
    heard = [(t.action, t.direction, *(n for _, cell in t.report() for n in cell)) for t in turns]
    text = opening(board) + "\n".join(" ".join(map(str, words)) for words in heard)
    return text, [word for turn in turns for word in (turn.coin, turn.die)]


def time_queries(programs: dict[str, Path], effort: float, boards_a_group: int) -> None:
    """The programs take turns at each game, start-up included. Ratios are to the first."""
    twin = parse_entrant(twin_strategy(effort)).runner(Limits())
    twin.play(generate("random", 3), GameSeeds(0, 0))  # loads the kernels
    groups = [(size, density) for size in SIZES for density in DENSITIES]
    boards = [generate("random", *g, 0, index) for g in groups for index in range(boards_a_group)]
    seconds, same, queries = dict.fromkeys([*programs, "Python"], 0.0), Counter[str](), 0
    for dice_key, board in enumerate(boards):
        recording, started = Recording(), time.process_time()
        queries += twin.play(board, GameSeeds(dice_key, SOLUTION_SEED), recording).queries
        seconds["Python"] += time.process_time() - started
        heard, said = transcript(board, dice_key, recording)
        for name, program in programs.items():
            started = children_seconds()
            same[name] += subprocess.check_output(program, input=heard, text=True).split() == said
            seconds[name] += children_seconds() - started
    first = next(iter(seconds.values()))
    for name, spent in seconds.items():
        games = f"{same[name]} of {len(boards)} games the same" if name in programs else ""
        print(f"{name:24} {spent / queries * 1e6:6.0f} us a query {spent / first:6.2f}  {games}")


def time_slowest(name: str, program: Path, games: int) -> None:
    times = []
    with parse_entrant(f"exec:{program}").runner(LIMITS) as runner:
        for index in range(games):
            board, started = generate("random", 40, 0, 0, index), children_seconds()
            result = runner.play(board, GameSeeds(index, SOLUTION_SEED))
            assert result.outcome is Outcome.SOLVED, result
            times.append((children_seconds() - started, result.queries))
    seconds, queries = max(times)
    print(f"{name:24} slowest of {games}: {seconds:.2f} s, {queries} queries", flush=True)


def main(folder: Path) -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--boards", type=int, default=2, help="a group; the suite has 200")
    parser.add_argument("--beside", metavar="MAZE")
    parser.add_argument("--build", action="append", metavar="COMMAND")
    parser.add_argument("--slowest", type=int, metavar="N")
    options = parser.parse_args()
    source, programs, effort = solution_source(), {}, SOLUTION_EFFORT
    print(f"{len(source):,} bytes")
    if options.beside:
        other = subprocess.check_output([options.beside, "export", "solution"], text=True)
        effort = int(re.findall(r"#define EFFORT (\d+)", other)[0])
        programs["the other release"] = built(other, BUILDS[0], folder)
    for command in options.build or BUILDS:
        programs[command] = built(source, f"{command} -DEFFORT={effort}", folder)
    if options.slowest:
        for name, program in programs.items():
            time_slowest(name, program, options.slowest)
    else:
        time_queries(programs, effort, options.boards)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
