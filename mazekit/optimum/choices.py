"""What each choice is worth in a position, read from a solved table."""

import numpy as np
from numpy.typing import NDArray

from mazekit.game import rules
from mazekit.game.grid import BLOCK, Grid
from mazekit.jit import kernel
from mazekit.optimum.table import UNITS_PER_QUERY, Table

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
def prospects_at(table: Table, grid: Grid, width: int, pawn: int) -> Prospects:
    prospects = np.empty((4, 2))
    later = np.empty(len(grid), np.uint8)
    for action in range(4):
        total = 0.0
        for direction in range(8):
            for cell in range(len(grid)):
                later[cell] = grid[cell]
            stop = rules.apply(later, pawn, action, rules.step_of(direction, width))[0]
            total += optimum_at(table, later, stop)
            if direction == 3:
                prospects[action, rules.DICE1] = 1 + total / 4
        prospects[action, rules.DICE2] = 1 + total / 8
    return prospects
