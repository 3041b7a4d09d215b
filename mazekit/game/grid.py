"""The layout that kernels work on: one flat array, row by row, with a border of EDGE cells.

With `width = size + 2`, cell (row, column) has the index `row * width + column`.
"""

import numpy as np
from numpy.typing import NDArray

from mazekit.game.board import Board, Cell

EMPTY, BLOCK, EDGE = 0, 1, 2

Grid = NDArray[np.uint8]

_CODES = bytes.maketrans(b".#+", bytes([EMPTY, BLOCK, EDGE]))
_SYMBOLS = bytes.maketrans(bytes([EMPTY, BLOCK, EDGE]), b".#+")


def grid_of(board: Board) -> Grid:
    border = "+" * (board.size + 3)
    text = border + "++".join(board.rows) + border
    return np.frombuffer(bytearray(text.encode().translate(_CODES)), np.uint8)


def rows_of(grid: Grid, width: int) -> tuple[str, ...]:
    return tuple(grid[width:-width].tobytes().translate(_SYMBOLS).decode()[1:-1].split("++"))


def index_of(cell: Cell, width: int) -> int:
    return cell[0] * width + cell[1]
