"""Train an agent on 4 by 4 boards with one target, and enter it in a tournament.

python examples/train_agent.py

It is Q-learning with an n-tuple network: an action's value is a sum of four table entries, each
looked up by the pawn's cell and the blocks in one half of the board. It saves learning.png.
"""

import random
from typing import Any

import gymnasium
import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

import mazekit
from mazekit.gym import as_strategy

Array = NDArray[Any]

TARGET = 2, 2
COPIES, STEPS, CHECKS = 1024, 12_000, 8
TRAINING_NOISE, PLAYING_NOISE = 0.15, 0.005
"""The share of random actions. A few keep the trained agent from going round in circles."""

CELLS = np.arange(16).reshape(4, 4)
HALVES = CELLS[:2], CELLS[2:], CELLS[:, :2], CELLS[:, 2:]
TABLE_SIZE = 16 * 2**8
# Multiplying the planes of the blocks and the pawn by this gives a row in each half's table.
DIGITS = np.zeros((len(HALVES), 32), np.int32)
for table, half in enumerate(HALVES):
    DIGITS[table, half.ravel()] = 16 << np.arange(8)
    DIGITS[table, 16:] = table * TABLE_SIZE + np.arange(16)
# An error corrects all eight actions, as it is mostly the position's, and the chosen one most.
SHARES = (0.05 + 0.025 * np.eye(8)).astype(np.float32)

rng = np.random.default_rng(0)


def random_boards(count: int) -> list[mazekit.Board]:
    starts = [(r, c) for r in range(1, 5) for c in range(1, 5) if (r, c) != TARGET]
    boards = []
    for row, column in rng.choice(starts, count):
        blocks = rng.random((4, 4)) < 0.3
        blocks[row - 1, column - 1] = blocks[TARGET[0] - 1, TARGET[1] - 1] = False
        rows = tuple("".join(".#"[block] for block in line) for line in blocks.tolist())
        boards.append(mazekit.Board(rows, TARGET, (row, column)))
    return boards


def rows_for(observations: Array) -> Array:
    """[table, copy]"""
    planes = observations[:, :2].reshape(-1, 32).astype(np.int32)
    rows: Array = np.einsum("tk,ck->tc", DIGITS, planes)
    return rows


def noisy_best(values: Array, noise: float) -> Array:
    is_random = rng.random(len(values)) < noise
    return np.where(is_random, rng.integers(8, size=len(values)), values.argmax(axis=1))


def mean_queries(weights: Array, envs: Any) -> float:
    """Over one episode of each copy."""
    observations, _ = envs.reset()
    queries, is_running = 0, np.ones(envs.num_envs, bool)
    while is_running.any():
        actions = noisy_best(weights[rows_for(observations)].sum(axis=0), PLAYING_NOISE)
        observations, _, terminated, truncated, _ = envs.step(actions)
        queries += is_running.sum()
        is_running &= ~(terminated | truncated)
    return float(queries / envs.num_envs)


def train(envs: Any, test_envs: Any) -> tuple[Array, dict[int, float]]:
    """The weights, and the mean queries on the test boards by the steps of training."""
    weights, curve = np.full((len(HALVES) * TABLE_SIZE, 8), -5, np.float32), {}
    rows, copies = rows_for(envs.reset(seed=0)[0]), np.arange(COPIES)
    for step in range(1, STEPS + 1):
        entries = weights.take(rows, axis=0)
        values = entries.sum(axis=0)
        actions = noisy_best(values, TRAINING_NOISE)
        observations, rewards, terminated, _, _ = envs.step(actions)
        next_rows = rows_for(observations)
        later = weights.take(next_rows, axis=0).sum(axis=0)
        errors = (
            rewards + ~terminated * later[copies, later.argmax(axis=1)] - values[copies, actions]
        )
        errors *= (rewards < 0) * (1 - step / STEPS) ** 2  # a step without a cost is a reset
        weights[rows] = entries + errors.astype(np.float32)[:, None] * SHARES[actions]
        rows = next_rows
        if step % (STEPS // CHECKS) == 0:
            curve[step * COPIES] = mean_queries(weights, test_envs)
    return weights, curve


def main() -> None:
    tests = random_boards(200)
    optimum = np.mean([mazekit.exact_optimum(board) for board in tests])
    envs = gymnasium.make_vec(
        "mazekit:Coins-v0", COPIES, board=random_boards(5000), max_queries=200
    )
    test_envs = gymnasium.make_vec("mazekit:Coins-v0", 2 * COPIES, board=tests, max_queries=1000)
    test_envs.reset(seed=COPIES)
    weights, curve = train(envs, test_envs)

    figure = Figure()
    axes = figure.subplots()
    axes.plot(list(curve), np.array(list(curve.values())) / optimum, marker="o")
    axes.set(xlabel="steps of training", ylabel="queries, as a ratio to the optimum", ylim=1)
    figure.savefig("learning.png")

    def agent(observation: Array) -> int:
        if random.random() < PLAYING_NOISE:
            return random.randrange(8)
        return int(weights[rows_for(observation[None])].sum(axis=0).argmax())

    entrants: dict[str, Any] = {"agent": as_strategy(agent, envs), "greedy": "greedy"}
    ranking = mazekit.run_tournament(entrants, boards=tests, games=10)
    for standing in ranking.standings:
        name, mean = standing.strategy, standing.mean_queries
        print(f"{name}: {mean:.1f} queries, {mean / optimum:.2f} times the optimum")


if __name__ == "__main__":
    main()
