"""A step of the Gymnasium environment, with its observation and resets, beside `baseline loop`.

python benchmarks/environment.py

Times are CPU times on one core, with random actions.
"""

import resource
import statistics
import tempfile
import time
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from yardstick import build_baseline, run_baseline

from mazekit import generate

ID = "mazekit:Coins-v0"
COPIES = 1024
ROUNDS = 3
CASES: list[tuple[str, int, int, dict[str, Any]]] = [
    ("10 by 10", COPIES, 10, {}),
    ("10 by 10, episodes of at most 40 queries", COPIES, 10, {"max_queries": 40}),
    ("10 by 10, copy=False", COPIES, 10, {"copy": False}),
    ("10 by 10, features", COPIES, 10, {"observation": "features"}),
    ("40 by 40", COPIES, 40, {}),
    ("40 by 40, copy=False", COPIES, 40, {"copy": False}),
    ("10 by 10, one environment from make", 1, 10, {}),
]


def c_seconds_per_query(size: int, folder: Path) -> float:
    queries, began = 0, childrens_cpu_seconds()
    for index in range(5):
        (file := folder / "board.txt").write_text(generate("random", size, 0.3, 1, index).text())
        queries += run_baseline("loop", file, 50_000 // size**2)[0]
    return (childrens_cpu_seconds() - began) / queries


def childrens_cpu_seconds() -> float:
    return float(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]))


def seconds_per_step(env: Any, actions: Any, is_single: bool) -> float:
    began = time.process_time()
    for action in actions:
        _, _, terminated, truncated, _ = env.step(action)
        if is_single and (terminated or truncated):
            env.reset()
    return float((time.process_time() - began) / np.size(actions))


def main(folder: Path) -> None:
    build_baseline()
    rng = np.random.default_rng(0)
    for title, copies, size, arguments in CASES:
        env: Any
        if is_single := copies == 1:
            env, actions = gymnasium.make(ID, size=size), rng.integers(8, size=10_000).tolist()
        else:
            env = gymnasium.make_vec(ID, copies, size=size, density=0.3, **arguments)
            actions = rng.integers(8, size=(5000 // size, copies))
        env.reset(seed=0)
        seconds_per_step(env, actions, is_single)
        rounds = [
            (seconds_per_step(env, actions, is_single), c_seconds_per_query(size, folder))
            for _ in range(ROUNDS)
        ]
        step = statistics.median(ours for ours, _ in rounds)
        ratio = statistics.median(ours / c for ours, c in rounds)
        print(f"{title}: {step * 1e9:,.0f} ns, {1e-6 / step:.2f} M steps/s, {ratio:.1f} C queries")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
