"""Judging a program beside `baseline judge`, and the cost of a trivial Python class.

python benchmarks/players.py
"""

import shlex
import statistics
import tempfile
import time
from pathlib import Path

from yardstick import build_baseline, run_baseline

from mazekit import Board, generate
from mazekit.game.result import Limits
from mazekit.game.simulate import load_kernels
from mazekit.players.entrants.entrant import parse_entrant

ROUNDS = 7
TRIVIAL_CLASS = """
from random import getrandbits

class Trivial:
    def choose_coin(self, state): return "COIN2" if getrandbits(1) else "COIN1"
    def choose_die(self, state, action): return "DICE2"
"""


def ours(spec: str, board: Board, games: int) -> tuple[int, float]:
    """As a tournament's worker plays them, recording each, once its simulator is compiled."""
    load_kernels()
    with parse_entrant(spec).runner(Limits(seconds=60)) as runner:
        runner.play_repeats(board, 1, range(games if ".py:" in spec else 1), float("inf"))
        started = time.perf_counter()
        played = runner.play_repeats(board, 0, range(games), deadline=float("inf"))
        seconds = time.perf_counter() - started
    if played.outcomes.any():
        raise SystemExit(f"{spec} lost a game: {played.faults}")
    return int(played.queries.sum()), seconds


def side_by_side(board: Board, games: int, folder: Path) -> list[tuple[tuple[int, float], ...]]:
    bot, file = shlex.join([str(build_baseline()), "bot"]), folder / "board.txt"
    file.write_text(board.text())
    return [
        (run_baseline("judge", file, games, bot), ours(f"exec:{bot}", board, games))
        for _ in range(ROUNDS)
    ]


def main(folder: Path) -> None:
    rounds = side_by_side(generate("random", 40, 0.3, seed=1), 6, folder)
    c, maze = (statistics.median(s / q for q, s in side) for side in zip(*rounds, strict=True))
    print(f"judging a query: C {c * 1e6:.1f} us, maze {maze * 1e6:.1f} us")
    print(f"  ratio {maze / c:.2f}")

    games = 200
    rounds = side_by_side(Board((".....",) * 5, (1, 1), (1, 2)), games, folder)
    extra = [
        (seconds - queries * maze - c_seconds + c_queries * c) / games
        for (c_queries, c_seconds), (queries, seconds) in rounds
    ]
    print(f"starting a game: {statistics.median(extra) * 1e3:+.2f} ms beside C")

    (folder / "trivial.py").write_text(TRIVIAL_CLASS)
    for size, games in ((5, 5000), (40, 100)):
        queries, seconds = ours(
            f"{folder}/trivial.py:Trivial", generate("random", size, 0.3, 1), games
        )
        print(f"a trivial class at size {size}: {seconds / queries * 1e6:.2f} us a query")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
