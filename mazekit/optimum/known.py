"""Optima that can be had without solving anything, and without importing numba."""

from collections.abc import Iterable
from functools import cache

from mazekit.game.board import Board
from mazekit.game.grid import BLOCK, grid_of, index_of
from mazekit.optimum.table import UNITS_PER_QUERY, Table, find_table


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
    if board.start == board.target:
        return 0.0
    pawn = index_of(board.start, board.size + 2)
    entry = table.starts[pawn] + table.weights[pawn, grid_of(board) == BLOCK].sum()
    return int(table.entries[entry]) / UNITS_PER_QUERY
