"""Every number that shapes the weights."""

from functools import partial
from typing import NamedTuple

import numpy as np

from mazekit.strategies.champion.features import FEATURES
from mazekit.strategies.champion.search import SearchOptions
from mazekit.strategies.champion.value_maps import CELL_PRICES, PRICE_INPUTS
from training.selfplay import Style

SEED = 1000
"""Clear of 0 to 99, the seeds on which figures are reported."""

VALUE_SHAPES = (FEATURES, 48), (96, 64), (64, 32), (32, 1)
PRICE_SHAPES = (PRICE_INPUTS, 32), (32, 32), (32, CELL_PRICES)

# By price: guess, build, forget, steer, aim, dig, wreck, creep. They start as the teacher's.
LEAST_PRICES = np.array([1, 0.01, 0.0005, 0.2, 0.002, 0.2, 0.05, 0.02], np.float32)[:, None]
"""A price of 0 could never grow."""
SOFTNESS = np.array([0, 1, 2, 0, 1, 0, 1, 1.05], np.float32)[:, None]
MOST_SATURATION = 0.95
"""Nor could one at its upper limit shrink."""


class Stage(NamedTuple):
    """Pairs are the values at the start and at the end. Amounts are in positions."""

    name: str  # which also seeds its boards and dice
    style: Style
    positions: int
    value_rates: tuple[float, float]
    price_rates: tuple[float, float]
    traces: tuple[float, float] = (0, 0)
    siblings: bool = True  # whether the value network learns from them too
    round: int = 512  # between the price network's steps
    batches: int = 4  # for the value network, in each round
    remembered: int = 24_000
    longest_game: int = 250
    following: float = 0.15  # the playing network's share of the way to the learning one, a round


IMITATE = Style(
    imitate=True,
    study_share=1.0,
    passes=2,
    shared_dropped=0.9,
    largest_error=0.1,
    exploration=0.05,
    least_weight=0.4,
    most_weight=4.0,
)
STUDY = IMITATE._replace(imitate=False, passes=1, largest_error=0.2)
PLAY = STUDY._replace(study_share=0.0, passes=0, largest_error=0.5, exploration=0.1)
MIXED = PLAY._replace(
    study_share=0.2, passes=2, shared_dropped=0.7, least_weight=0.7, most_weight=3.0
)

_study = partial(Stage, remembered=40_000, following=0.05)
_play = partial(Stage, siblings=False, round=2048, longest_game=400, following=0.1)
_mixed = partial(_play, batches=6, remembered=120_000)
STAGES = (
    # The prices alone imitate the large model, so that the maps become estimates themselves.
    Stage("p1", IMITATE, 150_000, (0, 0), (1e-2, 2e-3), round=256, batches=1),
    # Both networks imitate it.
    Stage("p2", IMITATE, 250_000, (3e-3, 2e-4), (2e-3, 2e-4)),
    # Both learn from their own look-ahead.
    _study("p3", STUDY, 250_000, (1e-3, 1e-4), (1.5e-3, 1e-4), (0.7, 0.7)),
    # From here on, the value network learns by TD(lambda) alone.
    _play("q1", PLAY, 600_000, (7e-4, 0), (0, 0), (0.7, 0.4), remembered=200_000),
    # The prices go on learning, from the siblings of a fifth of the positions.
    _mixed("q2", MIXED, 1_200_000, (7e-4, 1e-4), (1.5e-3, 1e-4), (0.7, 0.5)),
    # The prices stay as they are, which halves the cost of a position.
    _play("r1", PLAY, 3_600_000, (7e-4, 3.5e-4), (0, 0), (0.7, 0.55), remembered=300_000),
    _play("r2", PLAY, 4_600_000, (3.5e-4, 0), (0, 0), (0.55, 0.4), remembered=300_000),
)

SIZES = range(3, 49)
SIZE_POWER = -1.4
"""A size is drawn in proportion to this power of it."""

RANDOM_SHARE = 0.78
EMPTY_SHARE = 0.12
"""The other games are spread evenly over all kinds."""

MUTATED_SHARE = 0.04
"""Of boards, which get the edits of the adversarial search."""
MOST_MUTATIONS = 4

BATCH = 1536  # rows
WARM_UP_ROUNDS = 20
WEIGHT_DECAY = 0.05

ROUNDING_POSITIONS = 4000
LEVELS = 8
"""Steps of the stored integers to a layer's root mean square. Each then takes five bits."""

SEARCH = SearchOptions(
    least_gain=np.inf,  # self-play does not look ahead
    levels=1,
    budget=0.0,
    doubt=1.0,
    doubt_halving=np.inf,
    trust=1.0,
    adaptation=0.1,
    first_sweeps=12,
    sweeps=1,
    busy_sweeps=3,
    deep_sweeps=0,
)
