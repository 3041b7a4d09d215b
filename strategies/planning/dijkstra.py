"""`dijkstra`: head along the cheapest route to the target, or to the best place to build.

A move's price is the expected number of queries until coin and die show it: 4 for a straight move
that SLIDE and RAM both make, twice that for a diagonal, and twice again if only one of them does.
The queries that show something else carry the pawn off, so all prices are multiplied by `detour`.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazekit.kernels.jit import no_alloc
from mazekit.kernels.shortest_paths import (
    NOBODY,
    Frontier,
    add_source,
    new_frontier,
    offer,
    settle_next,
)
from mazekit.kernels.vectors import unchecked, with_fixed_types
from mazekit.strategies.planning.frozen_board import (
    DIRECTIONS,
    MOVES,
    PAWN,
    STRAIGHT,
    FrozenBoard,
    Guess,
)
from mazekit.strategies.planning.planning_strategy import PlanningStrategy, Reward, check_parameter

_PRICES = 3
_UNITS_PER_QUERY = 64
"""The frontier counts in whole numbers."""


class _Arrivals(NamedTuple):
    """For each stop, a linked list of the edges into it. An edge is `stop * MOVES + move`."""

    first: NDArray[np.int32]
    following: NDArray[np.int32]
    doublings: NDArray[np.int32]
    """How many times the edge's price is doubled."""


@no_alloc
def cheapest_routes(
    frozen: FrozenBoard, end: int, detour: float, frontier: Frontier, lists: _Arrivals
) -> None:
    """Search backwards from all the places where a route may end, each at its guess."""
    board, arrivals = unchecked(frozen), unchecked(lists)
    cheapest_move = int(4 * detour * _UNITS_PER_QUERY)
    for stop in range(end):
        arrivals.first[stop] = NOBODY
    for stop in range(PAWN, end):
        add_source(frontier, stop, _list_edges(board, stop, end, cheapest_move, arrivals))
    settled = settle_next(frontier)
    while settled != NOBODY:
        cost, edge = frontier.costs[settled], arrivals.first[settled]
        board.values[settled] = cost / _UNITS_PER_QUERY
        while edge != NOBODY:
            doublings = arrivals.doublings[edge]
            offer(frontier, 1 + doublings, edge // MOVES, cost + (cheapest_move << doublings))
            edge = arrivals.following[edge]
        settled = settle_next(frontier)


@no_alloc
def _list_edges(
    board: FrozenBoard, stop: int, end: int, cheapest_move: int, arrivals: _Arrivals
) -> int:
    """Returns the stop's least cost without them: by building, or by leaving the horizon."""
    cost = int(board.values[stop] * _UNITS_PER_QUERY)
    for direction in range(DIRECTIONS):
        first = stop * MOVES + 2 * direction
        actions_differ = int(board.successors[first] != board.successors[first + 1])
        doublings = int(direction >= STRAIGHT) + actions_differ
        for edge in range(first, first + 1 + actions_differ):
            successor = board.successors[edge]
            if not PAWN <= successor < end:
                onward = int(board.values[successor] * _UNITS_PER_QUERY)
                cost = min(cost, (cheapest_move << doublings) + onward)
            elif successor != stop:
                arrivals.following[edge] = arrivals.first[successor]
                arrivals.first[successor], arrivals.doublings[edge] = edge, doublings
    return cost


_cheapest_routes = with_fixed_types(cheapest_routes)


class Dijkstra(PlanningStrategy):
    guess = Guess(base=60.0, slope=8.0, room=0.2, wear=8.0, way_back=200.0)
    reward = Reward(per_cell=1.5, fades_over=60.0)

    def __init__(self, horizon: int = 120, detour: float = 3.0) -> None:
        super().__init__(horizon)
        check_parameter("detour", detour, 1, 1000)
        self._detour = float(detour)
        stops = PAWN + horizon
        self._frontier = new_frontier(stops, _PRICES)
        self._arrivals = _Arrivals(
            np.empty(stops, np.int32), *np.empty((2, stops * MOVES), np.int32)
        )

    def plan(self, board: FrozenBoard, end: int) -> None:
        _cheapest_routes(board, end, self._detour, self._frontier, self._arrivals)
