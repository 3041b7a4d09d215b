"""Optima that can be had without solving anything, and without importing numba."""

from mazekit.game.board import Board
from mazekit.game.grid import BLOCK, grid_of, index_of
from mazekit.optimum.table import UNITS_PER_QUERY, find_table


def cached_optimum(board: Board) -> float | None:
    """The least expected number of queries, if the board's table is in the cache."""
    table = find_table(board.size, board.target)
    if table is None:
        return None
    if board.start == board.target:
        return 0.0
    pawn = index_of(board.start, board.size + 2)
    entry = table.starts[pawn] + table.weights[pawn, grid_of(board) == BLOCK].sum()
    return int(table.entries[entry]) / UNITS_PER_QUERY
