"""A game's starting position."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

from mazekit.errors import InputError

MIN_SIZE = 3
MAX_SIZE = 400

Cell = tuple[int, int]
"""(row, column), from (1, 1) at the top left."""


@dataclass(frozen=True)
class Board:
    """Rows of `.` and `#`, a target and a start. Always valid."""

    rows: tuple[str, ...]
    target: Cell
    start: Cell

    def __post_init__(self) -> None:
        object.__setattr__(self, "rows", tuple(self.rows))
        check_size(self.size)
        for row in self.rows:
            check_row(row, self.size)
        for role in ("target", "start"):
            row_number, column = getattr(self, role)
            object.__setattr__(self, role, (int(row_number), int(column)))
            check_free(role, getattr(self, role), self.rows)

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


def check_size(size: int) -> None:
    if not MIN_SIZE <= size <= MAX_SIZE:
        raise InputError(f"size {size} is out of range; it must be {MIN_SIZE} to {MAX_SIZE}")


def check_row(row: str, size: int) -> None:
    if stray := row.lstrip(".#"):
        column = len(row) - len(stray) + 1
        raise InputError(f"stray character {stray[0]!r} in column {column}; use '.' and '#'")
    if len(row) != size:
        raise InputError(f"the row has {len(row)} cells, but the size is {size}")


def check_free(role: str, cell: Cell, rows: tuple[str, ...]) -> None:
    row, column = cell
    if not (1 <= row <= len(rows) and 1 <= column <= len(rows)):
        raise InputError(
            f"the {role} {row} {column} is off the board; rows and columns are 1 to {len(rows)}"
        )
    if rows[row - 1][column - 1] == "#":
        raise InputError(f"the {role} {row} {column} is on a block")
