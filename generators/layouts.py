"""Patterns of blocks, as square arrays of booleans, and the way from a pattern to a board."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from mazekit.game.board import Board, Cell
from mazekit.game.seeds import derive, draws, word_at

Item = TypeVar("Item")


class Stream:
    """Random numbers. NumPy does not promise its own streams across versions."""

    def __init__(self, *key_parts: object) -> None:
        self._key = derive(*key_parts)
        self._position = 0

    def uniforms(self, count: int) -> NDArray[np.float64]:
        """The next `count` numbers, each in [0, 1)."""
        words = draws(self._key, np.arange(self._position, self._position + count))
        self._position += count
        return (words >> np.uint64(11)).astype(np.float64) / 2.0**53

    def below(self, bound: int) -> int:
        """From the next of `uniforms`, without the cost of an array."""
        self._position += 1
        return int((word_at(self._key, self._position - 1) >> 11) / 2.0**53 * bound)

    def pick(self, items: Sequence[Item]) -> Item:
        return items[self.below(len(items))]


Mask = NDArray[np.bool_]
Builder = Callable[[int, float, Stream], Board]
"""Takes a size and a density."""


def board_of(blocks: Mask, target: Cell, start: Cell) -> Board:
    """The board with these blocks, less any on the target and the start."""
    symbols = np.where(blocks, ord("#"), ord(".")).astype(np.uint8)
    for row, column in (target, start):
        symbols[row - 1, column - 1] = ord(".")
    text, size = symbols.tobytes().decode(), len(blocks)
    return Board(tuple(text[at : at + size] for at in range(0, len(text), size)), target, start)


def blocks_of(board: Board) -> Mask:
    symbols = np.frombuffer("".join(board.rows).encode(), np.uint8)
    blocks: Mask = symbols.reshape(board.size, board.size) == ord("#")
    return blocks


def pick_cell(allowed: Mask, stream: Stream) -> Cell:
    choices = np.flatnonzero(allowed)
    row, column = divmod(int(choices[stream.below(len(choices))]), len(allowed))
    return row + 1, column + 1


def square(size: int, centre: Cell, radius: int) -> Mask:
    """The cells within `radius` king's moves of the centre."""
    row, column = centre[0] - 1, centre[1] - 1
    inside = np.zeros((size, size), np.bool_)
    top, left = max(0, row - radius), max(0, column - radius)
    inside[top : row + radius + 1, left : column + radius + 1] = True
    return inside


def scattered(size: int, density: float, stream: Stream) -> Mask:
    return (stream.uniforms(size * size) < density).reshape(size, size)


def checkerboard(size: int, stream: Stream) -> Mask:
    rows, columns = np.indices((size, size))
    blocks: Mask = (rows + columns) % 2 == stream.below(2)
    return blocks


def corridors(size: int, stream: Stream) -> Mask:
    """A maze with one route between any two floor cells: Kruskal's tree over every other cell."""
    from scipy.cluster.hierarchy import DisjointSet  # slow to import, and needed only here

    blocks = np.ones((size, size), np.bool_)
    blocks[::2, ::2] = False
    floor = [(row, column) for row in range(0, size, 2) for column in range(0, size, 2)]
    pairs = [((r, c), (r + 2, c)) for r, c in floor if r + 2 < size]
    pairs += [((r, c), (r, c + 2)) for r, c in floor if c + 2 < size]
    joined = DisjointSet(floor)
    for index in np.argsort(stream.uniforms(len(pairs)), kind="stable"):
        one, other = pairs[index]
        if joined.merge(one, other):
            blocks[(one[0] + other[0]) // 2, (one[1] + other[1]) // 2] = False
    return blocks


def rooms(size: int, stream: Stream) -> Mask:
    """A lattice of walls, with one door between each two neighbouring rooms."""
    span = max(1, min(3 + stream.below(5), (size - 1) // 2))
    blocks = np.zeros((size, size), np.bool_)
    walls = range(span, size - 1, span + 1)
    sides = list(zip([0, *(wall + 1 for wall in walls)], [*walls, size], strict=True))
    blocks[walls, :] = blocks[:, walls] = True
    for facing in (blocks, blocks.T):
        for wall in walls:
            for first, end in sides:
                facing[wall, first + stream.below(end - first)] = False
    return blocks


def _ends_among(allowed: Mask, stream: Stream) -> tuple[Cell, Cell]:
    target = pick_cell(allowed, stream)
    return target, pick_cell(allowed & ~square(len(allowed), target, 0), stream)


def random_blocks(size: int, density: float, stream: Stream) -> Board:
    blocks = scattered(size, density, stream)
    return board_of(blocks, *_ends_among(np.ones_like(blocks), stream))


def on_floor(layout: Callable[[int, Stream], Mask]) -> Builder:
    def build(size: int, _density: float, stream: Stream) -> Board:
        blocks = layout(size, stream)
        return board_of(blocks, *_ends_among(~blocks, stream))

    return build


def walled_target(size: int, density: float, stream: Stream) -> Board:
    places = np.ones((size, size), np.bool_)
    places[1, 1] = size > 3  # a wall round the middle of 3 by 3 leaves no room for the start
    target = pick_cell(places, stream)
    wall = square(size, target, 1)
    return board_of(scattered(size, density, stream) | wall, target, pick_cell(~wall, stream))


def walled_start(size: int, density: float, stream: Stream) -> Board:
    board = walled_target(size, density, stream)
    return Board(board.rows, target=board.start, start=board.target)
