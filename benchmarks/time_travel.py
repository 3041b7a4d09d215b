"""Time travel's CPU time a case, beside LAPACK's for a system of the same size."""

import os
import random
import time
from collections import Counter
from collections.abc import Callable

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np

from mazekit.puzzles.time_travel import expected_cents, expected_distance, parse_walks


def contest_input(cases: int, points: int, hops: int, dense: bool) -> str:
    rng, lines = random.Random(0), [str(cases)]
    for _ in range(cases):
        shares = Counter(range(100) if dense else rng.choices(range(hops), k=100))
        goal, start = rng.sample(range(1, points - 1), 2)
        lines.append(f"{points} {hops} {goal} {start} {rng.randrange(2)}")
        lines.append(" ".join(str(shares[hop]) for hop in range(hops)))
    return "\n".join(lines)


def best_seconds(work: Callable[[], object], rounds: int) -> float:
    times = []
    for _ in range(rounds):
        began = time.process_time()
        work()
        times.append(time.process_time() - began)
    return min(times)


def seconds_a_case(solve: Callable[..., object], text: str, rounds: int) -> float:
    seconds = best_seconds(lambda: [solve(walk) for walk in parse_walks(text)], rounds)
    return seconds / len(parse_walks(text))


def main() -> None:
    hardest = contest_input(20, 100, 100, dense=True)
    ours = seconds_a_case(expected_cents, hardest, 20)
    matrix = 198 * np.eye(196) - 1
    lapack = best_seconds(lambda: np.linalg.solve(matrix, np.ones(196)), 200)
    print(f"N = M = 100, text to answer: {ours * 1e3:.3f} ms a case")
    print(f"  {ours / lapack:.1f} times one bare LAPACK solve of that size, {lapack * 1e3:.3f} ms")
    print(f"  as a fraction: {seconds_a_case(expected_distance, hardest, 2) * 1e3:.1f} ms")
    for points, hops in ((1000, 100), (1000, 2000)):
        text = contest_input(1, points, hops, dense=False)
        rounded = seconds_a_case(expected_cents, text, 2)
        exact = seconds_a_case(expected_distance, text, 1)
        print(f"N = {points}, M = {hops}: {rounded:.2f} s; as a fraction {exact:.1f} s")


if __name__ == "__main__":
    main()
