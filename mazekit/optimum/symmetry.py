"""The square's eight symmetries. The rules and the dice look the same under each."""

from collections.abc import Callable
from functools import cache, partial
from itertools import product

from mazekit.game.board import Cell

Symmetry = Callable[[Cell], Cell]


def cells_of(size: int) -> list[Cell]:
    """In reading order."""
    return [(row, column) for row in range(1, size + 1) for column in range(1, size + 1)]


@cache
def symmetries(size: int) -> tuple[Symmetry, ...]:
    either = (False, True)
    return tuple(partial(_map, size, *flags) for flags in product(either, either, either))


def _map(size: int, transpose: bool, flip_rows: bool, flip_columns: bool, cell: Cell) -> Cell:
    row, column = cell[::-1] if transpose else cell
    return size + 1 - row if flip_rows else row, size + 1 - column if flip_columns else column


def target_class(size: int, target: Cell) -> Cell:
    """The first cell in reading order that is like this one."""
    return min(symmetry(target) for symmetry in symmetries(size))


def target_classes(size: int) -> list[Cell]:
    return sorted({target_class(size, cell) for cell in cells_of(size)})


def to_standard(size: int, target: Cell, pawn: Cell) -> Symmetry:
    """The symmetry that takes the target to its class, and the pawn as early as it then can."""
    return min(symmetries(size), key=lambda symmetry: (symmetry(target), symmetry(pawn)))


@cache
def standard_pawns(size: int, target: Cell) -> tuple[Cell, ...]:
    """Where `to_standard` can leave a pawn that has not won."""
    pawns = (pawn for pawn in cells_of(size) if pawn != target)
    return tuple(sorted({to_standard(size, target, pawn)(pawn) for pawn in pawns}))
