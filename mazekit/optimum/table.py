"""A solved target in the cache folder: the optimum of every position.

The file is a `.npy` array of uint16, in units of 1 / UNITS_PER_QUERY. It has a row for each of
`standard_pawns`, and a column for each mask of blocks: bit 0 is the first cell in reading order,
and the pawn's cell is left out.
"""

from collections.abc import Callable, Iterable
from functools import cache, partial
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazekit.errors import InputError
from mazekit.files import cache_folder
from mazekit.game import rules
from mazekit.game.board import BLOCK, Board, Cell, Grid, grid_of, index_of
from mazekit.game.seeds import RULES_VERSION
from mazekit.game.words import ACTIONS, COINS, DICE, Action, Coin, Die
from mazekit.kernels.jit import interpreted, kernel

Symmetry = Callable[[Cell], Cell]
"""One of the square's eight. The rules and the dice look the same under each."""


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


def cached_optimum(board: Board) -> float | None:
    """The least expected number of queries, if the board's table is in the cache."""
    return cached_optima([board])[0]


def cached_optima(boards: Iterable[Board]) -> list[float | None]:
    """The cache folder is asked once for each size and target."""
    table_of = cache(find_table)
    return [_optimum(board, table_of(board.size, board.target)) for board in boards]


def _optimum(board: Board, table: Table | None) -> float | None:
    if table is None:
        return None
    pawn = index_of(board.start, board.size + 2)
    return interpreted(optimum_at)(table, grid_of(board), pawn)  # too little to load numba for


Prospects = NDArray[np.float64]
"""[action, die]: the expected queries to come, this one included, with perfect play after it."""


@kernel
def optimum_at(table: Table, grid: Grid, pawn: int) -> float:
    if pawn == table.target:
        return 0.0
    entry = table.starts[pawn]
    for cell in range(len(grid)):
        entry += table.weights[pawn, cell] * (grid[cell] == BLOCK)
    return float(table.entries[entry]) / UNITS_PER_QUERY


@kernel
def fill_outcomes(
    table: Table, grid: Grid, width: int, pawn: int, outcomes: NDArray[np.float64]
) -> None:
    """[action, direction]: the optimum after that query."""
    later = np.empty(len(grid), np.uint8)
    for action in range(4):
        for direction in range(8):
            for cell in range(len(grid)):
                later[cell] = grid[cell]
            stop = rules.apply(later, pawn, action, rules.step_of(direction, width))[0]
            outcomes[action, direction] = optimum_at(table, later, stop)


@kernel
def prospects_at(table: Table, grid: Grid, width: int, pawn: int) -> Prospects:
    outcomes, prospects = np.empty((4, 8)), np.empty((4, 2))
    fill_outcomes(table, grid, width, pawn, outcomes)
    for action in range(4):
        prospects[action, rules.DICE1] = 1 + outcomes[action, :4].sum() / 4
        prospects[action, rules.DICE2] = 1 + outcomes[action].sum() / 8
    return prospects


@kernel
def best_choices(prospects: Prospects) -> tuple[int, tuple[int, int, int, int], float]:
    """The coin, each action's die, and what they are worth. Ties go to the first coin and die."""
    moving = _best(prospects, rules.SLIDE) + _best(prospects, rules.RAM)
    building = _best(prospects, rules.PLACE) + _best(prospects, rules.REMOVE)
    dice = _die(prospects, 0), _die(prospects, 1), _die(prospects, 2), _die(prospects, 3)
    return rules.COIN1 if moving <= building else rules.COIN2, dice, min(moving, building) / 2


@kernel
def _die(prospects: Prospects, action: int) -> int:
    four_is_best = prospects[action, rules.DICE1] <= prospects[action, rules.DICE2]
    return rules.DICE1 if four_is_best else rules.DICE2


@kernel
def _best(prospects: Prospects, action: int) -> float:
    return float(prospects[action, _die(prospects, action)])


class FirstChoices(NamedTuple):
    optimum: float
    coin: Coin | None
    """None, with no dice and no prospects, if the game is won."""
    dice: dict[Action, Die]
    prospects: dict[Action, dict[Die, float]]


def advise(board: Board) -> FirstChoices:
    """The optimum and the best first choices of a board whose table is in the cache."""
    if board.start == board.target:
        return FirstChoices(0.0, None, {}, {})
    table, width = find_table(board.size, board.target), board.size + 2
    if table is None:
        raise InputError(f"{table_path(board.size, board.target)}: the table is missing")
    grid, pawn = grid_of(board), index_of(board.start, width)
    optimum, prospects = optimum_at(table, grid, pawn), prospects_at(table, grid, width, pawn)
    coin, dice, worth = best_choices(prospects)
    if abs(worth - optimum) > 2 * MAX_ERROR:
        raise InputError(
            f"{table_path(board.size, board.target)}: the table is damaged, since its values "
            "contradict each other; delete it, or run `maze solve optimum --clear`"
        )
    return FirstChoices(
        optimum,
        COINS[coin],
        {action: DICE[die] for action, die in zip(ACTIONS, dice, strict=True)},
        {
            action: dict(zip(DICE, row, strict=True))
            for action, row in zip(ACTIONS, prospects.tolist(), strict=True)
        },
    )
