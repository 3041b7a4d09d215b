"""A game's starting position: as text, as the grid that kernels work on, and as a picture."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from mazekit.errors import InputError, counted

MIN_SIZE = 3
MAX_SIZE = 400

Cell = tuple[int, int]
"""(row, column), from (1, 1) at the top left."""

_SYMBOLS = {False: ".", True: "#", ".": ".", "#": "#"}


@dataclass(frozen=True)
class Board:
    """Rows of `.` and `#`, a target and a start. Always valid.

    The rows may also be given as a square of booleans, such as `State.blocks`.
    """

    rows: tuple[str, ...]
    target: Cell
    start: Cell
    _free_cells: ClassVar[tuple[str, ...]] = ("target", "start")

    def __post_init__(self) -> None:
        object.__setattr__(self, "rows", _as_rows(self.rows))
        check_size(self.size)
        for row in self.rows:
            check_row(row, self.size)
        for role in ("target", "start"):
            object.__setattr__(self, role, _as_cell(role, getattr(self, role)))
            check_cell(role, getattr(self, role), self.rows, role in self._free_cells)

    @property
    def size(self) -> int:
        return len(self.rows)

    @property
    def density(self) -> float:
        """The share of blocks among the cells that may hold one."""
        free_for_sure = len({self.start, self.target})
        return sum(row.count("#") for row in self.rows) / (self.size**2 - free_for_sure)

    @cached_property
    def digest(self) -> str:
        """A name for the content, equal for equal boards."""
        return hashlib.blake2b(self.text().encode(), digest_size=8).hexdigest()

    def text(self) -> str:
        """The board file, which is also what the judge sends first."""
        cells = [f"{row} {column}" for row, column in (self.target, self.start)]
        return "\n".join([str(self.size), *self.rows, *cells, ""])

    def _repr_svg_(self) -> str:
        """Jupyter shows this."""
        return svg_of(self.rows, self.target, self.start)


class CoveredBoard(Board):
    """The start of a game that goes on from the middle of another, with a block on its target."""

    _free_cells = ("start",)


def mid_game_board(rows: tuple[str, ...], target: Cell, pawn: Cell) -> Board:
    """A plain `Board` wherever a board file could hold the position."""
    is_covered = rows[target[0] - 1][target[1] - 1] == "#"
    return (CoveredBoard if is_covered else Board)(rows, target, pawn)


def _as_rows(rows: Any) -> tuple[str, ...]:
    try:
        return tuple(
            str(row) if isinstance(row, str) else "".join(_SYMBOLS[cell] for cell in row)
            for row in (rows.split() if isinstance(rows, str) else rows)
        )
    except (KeyError, TypeError):
        raise InputError(
            f"the rows must be texts of '.' and '#', or rows of booleans, not {rows!r:.60}"
        ) from None


def _as_cell(role: str, cell: Any) -> Cell:
    try:
        row, column = cell
        if float(row) == int(row) and float(column) == int(column):
            return int(row), int(column)
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError(f"the {role} must be a row and a column, such as (4, 3), not {cell!r:.40}")


def check_size(size: int) -> None:
    if not MIN_SIZE <= size <= MAX_SIZE:
        raise InputError(f"size {size} is out of range; it must be {MIN_SIZE} to {MAX_SIZE}")


def check_row(row: str, size: int) -> None:
    if stray := row.lstrip(".#"):
        column = len(row) - len(stray) + 1
        raise InputError(f"stray character {stray[0]!r} in column {column}; use '.' and '#'")
    if len(row) != size:
        raise InputError(f"the row has {counted(len(row), 'cell')}, but the size is {size}")


def check_cell(role: str, cell: Cell, rows: tuple[str, ...], must_be_free: bool) -> None:
    row, column = cell
    if not (1 <= row <= len(rows) and 1 <= column <= len(rows)):
        raise InputError(
            f"the {role} {row} {column} is off the board; rows and columns are 1 to {len(rows)}"
        )
    if must_be_free and rows[row - 1][column - 1] == "#":
        raise InputError(f"the {role} {row} {column} is on a block")


EMPTY, BLOCK, EDGE = 0, 1, 2

Grid = NDArray[np.uint8]
"""One flat array, row by row, with a border of EDGE cells.

With `width = size + 2`, cell (row, column) has the index `row * width + column`.
"""

_CODES = bytes.maketrans(b".#+", bytes([EMPTY, BLOCK, EDGE]))
_SYMBOLS_OF_CODES = bytes.maketrans(bytes([EMPTY, BLOCK, EDGE]), b".#+")


def grid_of(board: Board) -> Grid:
    border = "+" * (board.size + 3)
    text = border + "++".join(board.rows) + border
    return np.frombuffer(bytearray(text.encode().translate(_CODES)), np.uint8)


def rows_of(grid: Grid, width: int) -> tuple[str, ...]:
    return tuple(
        grid[width:-width].tobytes().translate(_SYMBOLS_OF_CODES).decode()[1:-1].split("++")
    )


def index_of(cell: Cell, width: int) -> int:
    return cell[0] * width + cell[1]


EMPTY_COLOUR, BLOCK_COLOUR, LINE_COLOUR = "#f6f4ee", "#4a5160", "#d9d5c9"
TARGET_COLOUR, PAWN_COLOUR = "#e69f00", "#0072b2"


def svg_of(rows: Sequence[str], target: tuple[int, int], pawn: tuple[int, int]) -> str:
    """The target is a ring and the pawn a disc."""
    size = len(rows)
    pixels = min(32 * size, 480)
    lines = "".join(f"M{at} 0v{size}M0 {at}h{size}" for at in range(size + 1) if size <= 60)
    blocks = "".join(
        f"M{run.start()} {top}h{len(run[0])}v1H{run.start()}z"
        for top, row in enumerate(rows)
        for run in re.finditer("#+", row)
    )
    radius = max(0.32, size / 120)

    def circle(cell: tuple[int, int], paint: str) -> str:
        return f'<circle cx="{cell[1] - 0.5}" cy="{cell[0] - 0.5}" r="{radius:g}" {paint}/>'

    ring = f'fill="none" stroke="{TARGET_COLOUR}" stroke-width="{radius / 2:g}"'
    return "".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {size} {size}"',
            f' width="{pixels}" height="{pixels}" role="img">',
            "<title>Size {}, pawn {} {}, target {} {}</title>".format(size, *pawn, *target),
            f'<rect width="{size}" height="{size}" fill="{EMPTY_COLOUR}"/>',
            f'<path d="{blocks}" fill="{BLOCK_COLOUR}"/>',
            f'<path d="{lines}" stroke="{LINE_COLOUR}" stroke-width="0.04"/>',
            circle(target, ring),
            circle(pawn, f'fill="{PAWN_COLOUR}"'),
            "</svg>",
        ]
    )
