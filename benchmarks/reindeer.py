"""Reindeer Maze against a plain heapq solver, its growth with size, and the whole command.

Times in process are CPU times.
"""

import gc
import heapq
import math
import time
from collections.abc import Callable

from mazekit.generators.reindeer import reindeer_maze
from mazekit.puzzles.reindeer import best_paths, parse_maze

Node = tuple[int, int, int, int]
"""Row, column, and the heading as a step."""


def ours(text: str) -> tuple[int, int]:
    paths = best_paths(parse_maze(text))
    assert paths
    return paths.score, paths.tile_count


def plain(text: str) -> tuple[int, int]:
    """The usual solution: a heap, dictionaries of costs and parents, and a walk back."""
    rows = text.split()
    start = next((r, row.index("S"), 0, 1) for r, row in enumerate(rows) if "S" in row)
    costs: dict[Node, int] = {start: 0}
    parents: dict[Node, list[Node]] = {start: []}
    heap, ends, best = [(0, start)], [], math.inf
    while heap and heap[0][0] <= best:
        cost, node = heapq.heappop(heap)
        if cost > costs[node]:
            continue
        row, column, down, right = node
        if rows[row][column] == "E":
            best = cost
            ends.append(node)
        for later, price in (
            ((row + down, column + right, down, right), 1),
            ((row, column, right, down), 1000),
            ((row, column, -right, -down), 1000),
        ):
            if rows[later[0]][later[1]] != "#":
                known = costs.get(later, math.inf)
                if cost + price < known:
                    costs[later], parents[later] = cost + price, [node]
                    heapq.heappush(heap, (cost + price, later))
                elif cost + price == known:
                    parents[later].append(node)
    seen = set(ends)
    while ends:
        fresh = set(parents[ends.pop()]) - seen
        seen |= fresh
        ends += fresh
    return int(best), len({node[:2] for node in seen})


def seconds_each(
    solve: Callable[[str], object],
    mazes: list[str],
    rounds: int = 5,
) -> float:
    """The best round. Mazes take turns, so that the CPU cannot learn one maze's branches."""
    times = []
    for _ in range(rounds):
        began = time.process_time()
        for maze in mazes:
            solve(maze)
        times.append(time.process_time() - began)
    return min(times) / len(mazes)


def main() -> None:
    mazes = [reindeer_maze(141, key) for key in range(10)]
    assert [ours(maze) for maze in mazes] == [plain(maze) for maze in mazes]
    # Or the plain solver would pay for collections that walk all of numba's objects.
    gc.freeze()
    fast, slow = seconds_each(ours, mazes, 20), seconds_each(plain, mazes)
    print(f"141 by 141, text to both parts: {fast * 1e3:.3f} ms; plain heapq {slow * 1e3:.1f} ms")
    print(f"  1/{slow / fast:.0f} of its time")
    for size in (141, 447, 1411):
        each = seconds_each(ours, [reindeer_maze(size, key) for key in range(10)])
        print(f"{size} by {size}: {each * 1e3:.2f} ms, {each / size**2 * 1e9:.1f} ns a tile")


if __name__ == "__main__":
    main()
