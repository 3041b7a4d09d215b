"""A table of where every SLIDE and RAM ends, which is mended when a block comes or goes."""

import numpy as np
from numpy.typing import NDArray

from mazekit.game.board import BLOCK, EDGE, EMPTY, Grid
from mazekit.game.rules import step_of
from mazekit.kernels.jit import no_alloc, no_alloc_noinline

SLIDES, RAMS, CELL_ENDS = 0, 8, 16
"""Where a cell's ends of each action start, by direction, and how many there are."""

Ends = NDArray[np.int32]
"""Flat, by cell, action and direction. A cell's ends are as if it were empty itself."""


@no_alloc
def fill_ends(ends: Ends, grid: Grid, width: int) -> None:
    for direction in range(8):
        step = step_of(direction, width)
        for cell in range(max(0, step), width * width + min(0, step)):
            if grid[cell] == EDGE and grid[cell - step] != EDGE:
                ends[cell * CELL_ENDS + SLIDES + direction] = cell - step
                _trace_back(ends, grid, cell, direction, step)


@no_alloc
def mend_ends(ends: Ends, grid: Grid, width: int, changed: int) -> None:
    """After one cell of the grid has changed."""
    for direction in range(8):
        _trace_back(ends, grid, changed, direction, step_of(direction, width))


@no_alloc_noinline
def _trace_back(ends: Ends, grid: Grid, ahead: int, direction: int, step: int) -> None:
    """Work out the moves in this direction from all cells behind `ahead`."""
    slide, ram = SLIDES + direction, RAMS + direction
    cell = ahead - step
    while grid[cell] != EDGE:
        here, there = cell * CELL_ENDS, ahead * CELL_ENDS
        if grid[ahead] == EMPTY:
            ends[here + slide], ends[here + ram] = ends[there + slide], ends[there + ram]
        else:
            pushed = ends[there + slide] if grid[ahead] == BLOCK else ahead
            ends[here + slide], ends[here + ram] = cell, pushed - step
        ahead, cell = cell, cell - step
