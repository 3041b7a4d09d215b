"""`dijkstra`: head along the cheapest route to the target, or to the best place to build.

A move's price is the expected number of queries until coin and die show it: 4 for a straight move
that SLIDE and RAM both make, twice that for a diagonal, and twice again if only one of them does.
The queries that show something else carry the pawn off, so all prices are multiplied by `detour`.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazekit.kernels.jit import lean
from mazekit.kernels.shortest_paths import (
    NOBODY,
    Frontier,
    add_source,
    new_frontier,
    offer,
    settle_next,
)
from mazekit.strategies.planning.best_dice import STRAIGHT
from mazekit.strategies.planning.frozen_board import MOVES, PAWN, FrozenBoard, Guess
from mazekit.strategies.planning.planning_strategy import PlanningStrategy, Reward, check_parameter

_PRICES = 3
_UNITS_PER_QUERY = 64
"""The frontier counts in whole numbers."""


class _Arrivals(NamedTuple):
    """For each stop, a linked list of the edges into it. An edge is `stop * MOVES + move`."""

    first: NDArray[np.int32]
    following: NDArray[np.int32]


@lean
def _doublings(board: FrozenBoard, stop: int, move: int) -> int:
    """How many times the move's price is doubled."""
    only_one_action = board.successors[stop, move] != board.successors[stop, move ^ 1]
    return int(move >= 2 * STRAIGHT) + int(only_one_action)


@lean
def cheapest_routes(
    board: FrozenBoard, end: int, detour: float, frontier: Frontier, arrivals: _Arrivals
) -> None:
    """Search backwards from all the places where a route may end, each at its guess."""
    cheapest_move = int(4 * detour * _UNITS_PER_QUERY)
    arrivals.first[:] = NOBODY
    for stop in range(PAWN, end):
        cost = int(board.values[stop] * _UNITS_PER_QUERY)
        for move in range(MOVES):
            successor = board.successors[stop, move]
            if PAWN <= successor < end:
                edge = stop * MOVES + move
                arrivals.following[edge], arrivals.first[successor] = (
                    arrivals.first[successor],
                    edge,
                )
            else:
                price = cheapest_move << _doublings(board, stop, move)
                cost = min(cost, price + int(board.values[successor] * _UNITS_PER_QUERY))
        add_source(frontier, stop, cost)
    settled = settle_next(frontier)
    while settled != NOBODY:
        cost, edge = frontier.costs[settled], arrivals.first[settled]
        board.values[settled] = cost / _UNITS_PER_QUERY
        while edge != NOBODY:
            doublings = _doublings(board, edge // MOVES, edge % MOVES)
            offer(frontier, 1 + doublings, edge // MOVES, cost + (cheapest_move << doublings))
            edge = arrivals.following[edge]
        settled = settle_next(frontier)


class Dijkstra(PlanningStrategy):
    guess = Guess(base=60.0, slope=8.0, room=0.2, wear=8.0, way_back=200.0)
    reward = Reward(per_cell=1.5, fades_over=60.0)

    def __init__(self, horizon: int = 120, detour: float = 3.0) -> None:
        super().__init__(horizon)
        check_parameter("detour", detour, 1, 1000)
        self._detour = float(detour)
        stops = PAWN + horizon
        self._frontier = new_frontier(stops, _PRICES)
        self._arrivals = _Arrivals(np.empty(stops, np.int32), np.empty(stops * MOVES, np.int32))

    def plan(self, board: FrozenBoard, end: int) -> None:
        cheapest_routes(board, end, self._detour, self._frontier, self._arrivals)
