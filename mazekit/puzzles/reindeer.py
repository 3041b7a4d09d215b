"""Reindeer Maze: Dijkstra's algorithm over (tile, heading), then a walk back along tight edges.

A node is `4 * tile + heading`, with tiles as flat indices. An edge is a step, or a quarter turn and
a step. Steps cost something, so a best path turns round only before its first step.
"""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazekit.errors import InputError, unknown
from mazekit.kernels.jit import as_memoryviews, interpreted, no_alloc, worth_compiling
from mazekit.kernels.shortest_paths import (
    NOBODY,
    UNREACHED,
    Frontier,
    add_source,
    new_frontier,
    offer,
    settle_next,
)

MAX_TILES = 4001 * 4001

Tile = tuple[int, int]
"""(row, column), from (1, 1) at the top left."""

_STRAY = re.compile(r"[^#.SE]")


class Maze(NamedTuple):
    floor: NDArray[np.bool_]
    """Indexed by tile: a wall is added all round, whether or not the text has its own."""
    start: Tile
    end: Tile


def parse_maze(text: str, file_name: str = "maze") -> Maze:
    """Blanks around a row and blank lines around the maze are ignored. Errors name `file_name`."""
    lines = text.split("\n")
    rows = [line.strip() for line in lines]
    filled = [number for number, row in enumerate(rows) if row]
    if not filled:
        raise InputError(f"{file_name}, line 1, column 1: there is no maze, only blank space")
    first, last = filled[0], filled[-1]
    rows = rows[first : last + 1]

    def error(tile: Tile, cause: str) -> InputError:
        line = lines[first + tile[0] - 1]
        indent = len(line) - len(line.lstrip()) if line.strip() else 0
        return InputError(
            f"{file_name}, line {first + tile[0]}, column {indent + tile[1]}: {cause}"
        )

    width, tiles = len(rows[0]), "".join(rows)
    symbols = tiles.encode(errors="replace")
    if symbols.translate(None, b"#.SE") or set(map(len, rows)) != {width}:
        raise error(*_first_flaw(rows))
    if len(tiles) > MAX_TILES:
        raise InputError(f"{file_name}: {len(tiles):,} tiles are over the limit of {MAX_TILES:,}")

    def tile_at(index: int) -> Tile:
        return index // width + 1, index % width + 1

    def only(mark: str) -> Tile:
        index = tiles.find(mark)
        if index < 0:
            raise error((len(rows), width), f"the maze ends without an {mark}")
        if (second := tiles.find(mark, index + 1)) >= 0:
            earlier = first + tile_at(index)[0]
            raise error(tile_at(second), f"a second {mark}; the first is on line {earlier}")
        return tile_at(index)

    floor = np.zeros((len(rows) + 2, width + 2), np.bool_)
    floor[1:-1, 1:-1] = np.frombuffer(symbols, np.uint8).reshape(-1, width) != ord("#")
    return Maze(floor, only("S"), only("E"))


def _first_flaw(rows: list[str]) -> tuple[Tile, str]:
    width = len(rows[0])
    for number, row in enumerate(rows, 1):
        if stray := _STRAY.search(row):
            return (number, stray.end()), f"stray character {stray[0]!r}; use '#', '.', 'S' and 'E'"
        if not row:
            return (number, 1), "a blank line inside the maze; a file holds one maze"
        if len(row) != width:
            cause = f"the row has {len(row)} tiles, but the first has {width}"
            return (number, min(len(row), width) + 1), cause
    raise AssertionError("called for rows without a flaw")


def draw_maze(maze: Maze, marked: NDArray[np.bool_] | None = None) -> str:
    """The maze's text, with an `O` on each marked tile other than S and E."""
    symbols = np.where(maze.floor, np.uint8(ord(".")), np.uint8(ord("#")))
    if marked is not None:
        symbols[marked] = ord("O")
    symbols[maze.start], symbols[maze.end] = ord("S"), ord("E")
    symbols[:, -1] = ord("\n")
    return symbols[1:-1, 1:].tobytes().decode()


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


@no_alloc
def _solve(graph: _Graph, frontier: Frontier, tiles: NDArray[np.bool_]) -> int:
    score = _search(graph, frontier)
    if score != UNREACHED:
        # The search is over, so one of its queues can serve as the stack.
        _mark_best_tiles(graph, frontier.costs, score, frontier.queued_nodes[_STRAIGHT], tiles)
    return score


@no_alloc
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


@no_alloc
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
