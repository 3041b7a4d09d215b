"""What a value costs in `Evaluator.values`, beside `Evaluator.position`.

python benchmarks/evaluator.py

Each list is 256 different positions of size 10, at most two queries from a board's start.
"""

import time
from itertools import product

import numpy as np

import mazekit
from mazekit import Action, Direction, State
from mazekit.generators.suites import DENSITIES

POSITIONS, BOARDS, ROUNDS = 256, 4, 5


def near(start: State) -> list[State]:
    """Fewer than POSITIONS where the pawn is hemmed in."""
    states = [start]
    for _ in range(2):
        states += [state.after(*query) for state in states for query in product(Action, Direction)]
    return list({state.key: state for state in states if not state.won}.values())[:POSITIONS]


def main() -> None:
    evaluator = mazekit.Evaluator()
    for density in DENSITIES:
        starts = (State(mazekit.generate("random", 10, density, 0, index)) for index in range(100))
        lists = [states for states in map(near, starts) if len(states) == POSITIONS][:BOARDS]
        if not lists:
            continue
        seconds = np.zeros((ROUNDS, len(lists), 2))
        for turn, (at, states) in product(range(ROUNDS), enumerate(lists)):
            began = time.process_time()
            singly = [evaluator.position(state).expected for state in states]
            between = time.process_time()
            together = evaluator.values(states)
            seconds[turn, at] = between - began, time.process_time() - between
            assert together.tolist() == singly
        single, shared = seconds.min(axis=0).mean(axis=0) / POSITIONS * 1e6
        print(
            f"density {density}: {shared:.0f} µs against {single:.0f}, {shared / single:.2f} of it"
        )


if __name__ == "__main__":
    main()
