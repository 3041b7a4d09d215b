"""Reindeer Mazes like the puzzle's: one-tile corridors with loops, S bottom left, E top right."""

import numpy as np
from numpy.typing import NDArray

from mazekit.errors import InputError
from mazekit.game.seeds import draws
from mazekit.kernels.jit import no_alloc
from mazekit.puzzles.reindeer import Maze, draw_maze

MIN_SIZE = 5
MAX_SIZE = 4001
ONE_LOOP_IN = 10
"""Of the walls that the corridors leave between two junctions, one in this many is opened."""


def reindeer_maze(size: int, key: int) -> str:
    """The text of a `size` by `size` maze, border included. It always has a path and a loop."""
    if not MIN_SIZE <= size <= MAX_SIZE:
        raise InputError(
            f"size {size} is out of range for a reindeer maze; it must be {MIN_SIZE} to {MAX_SIZE}"
        )
    # Junctions lie on odd rows and columns, so the lattice's side is odd.
    side = size - 1 + size % 2
    words = (draws(key, np.arange(side * side)) >> np.uint64(33)).astype(np.int32)
    floor = np.zeros((side, side), np.bool_)
    _dig_corridors(floor.ravel(), side, words, np.empty(side * side // 4, np.int32))
    _open_loops(floor, words.reshape(side, side))
    if side < size:
        # Repeating a row and a column of walls makes the passages through them a tile longer.
        lines = np.insert(np.arange(side), 2, 2)
        floor = floor[np.ix_(lines, lines)]
    return draw_maze(Maze(np.pad(floor, 1), start=(size - 1, 2), end=(2, size - 1)))


@no_alloc
def _dig_corridors(
    floor: NDArray[np.bool_], side: int, words: NDArray[np.int32], trail: NDArray[np.int32]
) -> None:
    """A depth-first spanning tree. It goes through the wall that has the greatest word."""
    trail[0], length = side + 1, 1
    floor[side + 1] = True
    while length:
        junction = trail[length - 1]
        row, column = divmod(junction, side)
        chosen, greatest = 0, -1
        for step, inside in (
            (-side, row > 1),
            (side, row < side - 2),
            (-1, column > 1),
            (1, column < side - 2),
        ):
            if inside and not floor[junction + 2 * step] and words[junction + step] > greatest:
                chosen, greatest = step, words[junction + step]
        if chosen:
            floor[junction + chosen] = floor[junction + 2 * chosen] = True
            trail[length] = junction + 2 * chosen
            length += 1
        else:
            length -= 1


def _open_loops(floor: NDArray[np.bool_], words: NDArray[np.int32]) -> None:
    between = np.zeros_like(floor)
    between[1:-1:2, 2:-1:2] = between[2:-1:2, 1:-1:2] = True
    walls = np.flatnonzero(between & ~floor)
    opened = walls[words.flat[walls] % ONE_LOOP_IN == 0]
    floor.flat[opened if len(opened) else walls[words[0, 0] % len(walls)]] = True
