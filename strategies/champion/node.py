"""A position in the search, with everything that one query can lead to."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mazekit.strategies.champion.network import BATCH

MAX_SUCCESSORS = BATCH
WON, UNCHANGED = MAX_SUCCESSORS, MAX_SUCCESSORS + 1
"""Outcomes that need no valuing. All others number a successor: a new position."""

OUTCOMES = UNCHANGED + 1
TACTICS = 8
NONE = -1

Costs = NDArray[np.float64]
Node: TypeAlias = Any
"""A record of NODE. Costs are expected queries."""

NODE = np.dtype(
    [
        ("outcome", "i8", (4, 8)),  # by action and direction
        ("successors", "i8"),
        # By outcome:
        ("pawn", "i8", OUTCOMES),
        ("emptied", "i8", OUTCOMES),  # the cell that loses its block, or NOWHERE
        ("filled", "i8", OUTCOMES),
        ("estimate", "f8", OUTCOMES),  # the cost by the value maps
        ("cost", "f8", OUTCOMES),  # by the network
        ("searched", "f8", OUTCOMES),  # after look-ahead
        ("corrected", "f8", OUTCOMES),  # and after the memory's correction
        ("level", "i8", OUTCOMES),  # how many times it has been examined
        # By tactic:
        ("frequency", "f8", (TACTICS, OUTCOMES)),  # of each outcome; see `count_frequencies`
        ("tactic_cost", "f8", TACTICS),
        ("best", "i8"),
        # During look-ahead:
        ("weight", "f8"),  # this node's share in the cost of the root's successor
        ("examining", "i8"),
    ],
    align=True,
)
