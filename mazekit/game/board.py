"""A game's starting position."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

from mazekit.errors import InputError
from mazekit.game.drawing import svg_of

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
        raise InputError(f"the row has {len(row)} cells, but the size is {size}")


def check_cell(role: str, cell: Cell, rows: tuple[str, ...], must_be_free: bool) -> None:
    row, column = cell
    if not (1 <= row <= len(rows) and 1 <= column <= len(rows)):
        raise InputError(
            f"the {role} {row} {column} is off the board; rows and columns are 1 to {len(rows)}"
        )
    if must_be_free and rows[row - 1][column - 1] == "#":
        raise InputError(f"the {role} {row} {column} is on a block")
