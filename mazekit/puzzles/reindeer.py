"""Reindeer Maze: Dijkstra's algorithm over (tile, heading), then a walk back along tight edges.

A node is `4 * tile + heading`, with tiles as flat indices. An edge is a step, or a quarter turn and
a step. Steps cost something, so a best path turns round only before its first step.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazekit.errors import InputError, unknown
from mazekit.kernels.jit import as_memoryviews, interpreted, lean, worth_compiling
from mazekit.kernels.shortest_paths import (
    NOBODY,
    UNREACHED,
    Frontier,
    add_source,
    new_frontier,
    offer,
    settle_next,
)
from mazekit.puzzles.reindeer_maze import Maze

HEADINGS = ("north", "east", "south", "west")
MAX_COST = 10**9

_SECONDS_INTERPRETED_PER_TILE = 15e-6
_STRAIGHT, _TURNING = 1, 2
"""The frontier's queues."""


class BestPaths(NamedTuple):
    score: int
    tiles: NDArray[np.bool_]
    """Shaped like the maze's floor: true on each tile of any best path."""

    @property
    def tile_count(self) -> int:
        return int(np.count_nonzero(self.tiles))


class _Graph(NamedTuple):
    floor: NDArray[np.bool_]
    strides: NDArray[np.int64]
    """[heading]: what a step adds to the tile."""
    step_cost: int
    turn_cost: int
    start: int
    heading: int
    end: int


def best_paths(
    maze: Maze, step_cost: int = 1, turn_cost: int = 1000, heading: str = "east"
) -> BestPaths | None:
    """None if no path leads from S to E."""
    for name, cost, least in (("step", step_cost, 1), ("turn", turn_cost, 0)):
        if not least <= cost <= MAX_COST:
            raise InputError(
                f"{name} cost {cost} is out of range; it must be {least} to {MAX_COST:,}"
            )
    if heading not in HEADINGS:
        raise unknown("heading", heading, HEADINGS)
    width = maze.floor.shape[1]
    start, end = (row * width + column for row, column in (maze.start, maze.end))
    strides = np.array([-width, 1, width, -1], np.int64)
    graph = _Graph(
        maze.floor.ravel(), strides, step_cost, turn_cost, start, HEADINGS.index(heading), end
    )
    frontier = new_frontier(4 * maze.floor.size, prices=2)
    tiles = np.zeros(maze.floor.size, np.bool_)
    if worth_compiling(np.count_nonzero(maze.floor) * _SECONDS_INTERPRETED_PER_TILE):
        score = _solve(graph, frontier, tiles)
    else:
        score = interpreted(_solve)(*map(as_memoryviews, (graph, frontier, tiles)))
    if score == UNREACHED:
        return None
    return BestPaths(score, tiles.reshape(maze.floor.shape))


@lean
def _solve(graph: _Graph, frontier: Frontier, tiles: NDArray[np.bool_]) -> int:
    score = _search(graph, frontier)
    if score != UNREACHED:
        # The search is over, so one of its queues can serve as the stack.
        _mark_best_tiles(graph, frontier.costs, score, frontier.queued_nodes[_STRAIGHT], tiles)
    return score


@lean
def _search(graph: _Graph, frontier: Frontier) -> int:
    """The lowest score. Each node that costs no more has its final cost, ties at E included."""
    add_source(frontier, 4 * graph.start + graph.heading, 0)
    add_source(frontier, 4 * graph.start + (graph.heading + 2) % 4, 2 * graph.turn_cost)
    while True:
        node = settle_next(frontier)
        if node == NOBODY:
            return UNREACHED
        tile, cost = node >> 2, frontier.costs[node]
        if tile == graph.end:
            return int(cost)
        for turn in range(-1, 2):
            heading = node + turn & 3
            ahead = tile + graph.strides[heading]
            if graph.floor[ahead]:
                price = graph.step_cost + abs(turn) * graph.turn_cost
                offer(frontier, _TURNING if turn else _STRAIGHT, 4 * ahead + heading, cost + price)


@lean
def _mark_best_tiles(
    graph: _Graph,
    costs: NDArray[np.int64],
    score: int,
    stack: NDArray[np.int32],
    tiles: NDArray[np.bool_],
) -> None:
    """A stacked node's cost is complemented, which keeps it from being stacked twice."""
    height = 0
    for node in range(4 * graph.end, 4 * graph.end + 4):
        if costs[node] == score:
            stack[height], costs[node] = node, ~score
            height += 1
    while height:
        height -= 1
        node = stack[height]
        tile = node >> 2
        tiles[tile] = True
        if tile == graph.start:
            continue
        behind = tile - graph.strides[node & 3]
        for turn in range(-1, 2):
            earlier = 4 * behind + (node + turn & 3)
            cost = ~costs[node] - graph.step_cost - abs(turn) * graph.turn_cost
            if cost >= 0 and costs[earlier] == cost:
                stack[height], costs[earlier] = earlier, ~cost
                height += 1
