"""What the champion carries through a game, and the settings of its search."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazekit.game.state import State
from mazekit.kernels.vectors import Floats
from mazekit.strategies.champion.network import Network, for_one_game
from mazekit.strategies.champion.node import NODE
from mazekit.strategies.champion.value_maps import Pricing, ValueMaps, new_value_maps

MAX_DEPTH = 6

PROGRESS = np.dtype([("pawn", "i8"), ("work", "f8")], align=True)
"""Where the last search was, or NOWHERE; and the look-ahead's work so far in this game."""


class SearchOptions(NamedTuple):
    """docs/champion.md explains those that are the player's parameters."""

    least_gain: float  # that examining a successor must promise
    levels: int  # how many times one successor may be examined, each time more deeply
    budget: float
    doubt: float
    doubt_halving: float
    trust: float
    adaptation: float
    first_sweeps: int  # of the whole board, before the first search
    sweeps: int  # and before each other
    busy_sweeps: int
    deep_sweeps: int  # of the whole board, for a successor that is examined again


class SearchState(NamedTuple):
    maps: ValueMaps
    network: Network
    options: SearchOptions
    memory: bool
    nodes: NDArray[np.void]  # the root, then the line that look-ahead is following
    saved_values: Floats  # by depth: the maps' values, to be put back
    correction: Floats  # by account: the share by which costs there have been too hopeful
    progress: NDArray[np.void]  # one record


def new_search_state(
    state: State, pricing: Pricing, network: Network, options: SearchOptions, memory: bool
) -> SearchState:
    maps = new_value_maps(state.grid, state.width, state.target_index, pricing)
    depth = MAX_DEPTH if options.levels > 1 else 1
    return SearchState(
        maps=maps,
        network=for_one_game(network),
        options=options,
        memory=memory,
        nodes=np.zeros(depth + 1, NODE),
        saved_values=np.empty(depth * len(maps.value), np.float32),
        correction=np.zeros(2 * len(maps.grid), np.float32),
        progress=np.zeros(1, PROGRESS),
    )
