"""Every number that shapes the weights."""

from typing import NamedTuple

import numpy as np

SEED = 1000
"""Clear of 0 to 99, the seeds on which figures are reported."""

WIDTHS = (128, 128, 64)

PRICES = np.array(
    [
        # base, slope, finish, build, forget, steer, aim, dig
        [200, 40, 30, 0.85, 0.002, 1, 0.06, 12],  # suits an empty board
        [40, 50, 150, 0.28, 0.001, 0.2, 0.05, 1.5],  # density 0.1
        [5, 20, 68, 0.33, 0.001, 0.85, 0.06, 4],  # 0.3
        [34, 7.3, 12, 0.39, 0.005, 1, 0.06, 1.5],  # 0.5
        [12, 10, 0, 0.43, 0.001, 0.2, 0.04, 0.2],  # 0.8
        [415, 70, 0, 1, 0.0005, 0, 0, 0],  # never steers, and hates to build
        [50, 11, 0, 1, 0.019, 0, 0, 0],  # never steers, and likes to build
        [100, 15, 0, 0.5, 0.01, 3, 0.35, 5],  # steers hard
    ],
    np.float32,
).T.copy()
"""A plan a line. The network learns whom to believe when, so they need only differ usefully."""


class Stage(NamedTuple):
    name: str
    sizes: range
    size_power: float  # a size is drawn in proportion to this power of it
    positions: int
    rates: tuple[float, float]  # at the start and at the end
    traces: tuple[float, float]
    mutated_share: float = 0  # of boards that get the edits of the adversarial search


TRUNK = Stage("trunk", range(3, 45), -1.0, 11_000_000, (7e-4, 4e-4), (0.8, 0.5))
"""One network learns all sizes; then each expert starts from it."""

EXPERTS = (
    Stage("large", range(14, 57), -1.5, 10_000_000, (4e-4, 0), (0.5, 0.3), 0.2),
    Stage("medium", range(7, 14), 0, 6_000_000, (4e-4, 0), (0.5, 0.3), 0.2),
    Stage("small", range(3, 7), 2, 3_000_000, (4e-4, 0), (0.5, 0.3), 0.2),
)

RANDOM_SHARE = 0.8
EMPTY_SHARE = 0.08
"""The other games are spread evenly over all kinds."""

MOST_MUTATIONS = 6

EXPLORATION = 0.1
LONGEST_GAME = 600
REMEMBERED = 160_000
ROUND = 4096
BATCH = 2048
BATCHES_A_ROUND = 8
WARM_UP_ROUNDS = 20
FOLLOWING = 0.2
"""The playing network moves this share of the way to the learning one in each round."""
