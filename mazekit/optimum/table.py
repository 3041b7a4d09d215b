"""A solved target in the cache folder: the optimum of every position. Needs no numba.

The file is a `.npy` array of uint16, in units of 1 / UNITS_PER_QUERY. It has a row for each of
`standard_pawns`, and a column for each mask of blocks: bit 0 is the first cell in reading order,
and the pawn's cell is left out.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazekit.errors import InputError
from mazekit.files import cache_folder
from mazekit.game.board import Cell
from mazekit.game.grid import index_of
from mazekit.game.seeds import RULES_VERSION
from mazekit.optimum.symmetry import cells_of, standard_pawns, target_class, to_standard

FORMAT = 1
LARGEST_SIZE = 5
UNITS_PER_QUERY = 512
ENTRY = np.dtype("<u2")

MAX_ERROR = 0.005
"""No table is written unless every entry is proved to be this near the true optimum."""


class Table(NamedTuple):
    """A stored table as seen from one target. Cells are grid indices.

    A position's entry is at the pawn's start plus the weights of all blocks.
    """

    entries: NDArray[np.uint16]
    starts: NDArray[np.int64]
    """[pawn]"""
    weights: NDArray[np.int64]
    """[pawn, cell]"""
    target: int


def check_solvable(size: int) -> None:
    if size > LARGEST_SIZE:
        cells = size * size
        raise InputError(
            f"{size} by {size} is too large for an exact optimum: that needs a value for "
            f"each of its {cells - 1} x 2^{cells - 1} positions. The limit is {LARGEST_SIZE} by "
            f"{LARGEST_SIZE}, which takes 2 GB of memory; 6 by 6 would take 5,000 GB"
        )


def tables_folder() -> Path:
    return cache_folder() / "optimum"


def table_path(size: int, target: Cell) -> Path:
    row, column = target_class(size, target)
    versions = f"rules{RULES_VERSION}-format{FORMAT}"
    return tables_folder() / f"{size}x{size}-target-{row}-{column}-{versions}.npy"


def table_shape(size: int, target: Cell) -> tuple[int, int]:
    return len(standard_pawns(size, target_class(size, target))), 1 << (size * size - 1)


def find_table(size: int, target: Cell) -> Table | None:
    """The table, memory-mapped; None if it is missing, cut short or not a table at all."""
    if size > LARGEST_SIZE:
        return None
    path = table_path(size, target)
    try:
        status = path.stat()
        return _open(path, size, target, (status.st_ino, status.st_mtime_ns, status.st_size))
    except (OSError, ValueError, EOFError):
        return None


@cache
def _open(path: Path, size: int, target: Cell, stamp: tuple[int, ...]) -> Table | None:
    """`stamp` keeps a file that was replaced from being served out of this function's cache."""
    stored = np.lib.format.open_memmap(path, mode="r")
    if stored.shape != table_shape(size, target) or stored.dtype != ENTRY:
        return None
    width = size + 2
    rows = standard_pawns(size, target_class(size, target))
    starts = np.zeros(width * width, np.int64)
    weights = np.zeros((width * width, width * width), np.int64)
    for pawn in set(cells_of(size)) - {target}:
        symmetry = to_standard(size, target, pawn)
        starts[index_of(pawn, width)] = rows.index(symmetry(pawn)) * stored.shape[1]
        for bit, cell in enumerate(sorted(set(cells_of(size)) - {pawn}, key=symmetry)):
            weights[index_of(pawn, width), index_of(cell, width)] = 1 << bit
    return Table(np.asarray(stored).ravel(), starts, weights, index_of(target, width))
