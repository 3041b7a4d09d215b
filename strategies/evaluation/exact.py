"""Values along a game from a solved table."""

import numpy as np
from numpy.typing import NDArray

from mazekit.game import rules
from mazekit.game.grid import Grid
from mazekit.game.state import State
from mazekit.kernels.jit import kernel
from mazekit.optimum.choices import optimum_at
from mazekit.optimum.table import Table
from mazekit.strategies.evaluation.results import Numbers, coin_means, die_means


def look_up(
    table: Table, state: State, played: NDArray[np.uint8], expected: Numbers, outcomes: Numbers
) -> None:
    """As `estimated.estimate`. A value is the mean over its outcomes, so that accounts add up."""
    unwon = _follow(table, state.grid.copy(), state.width, state.pawn_index, played, outcomes)
    expected[:unwon] = coin_means(die_means(outcomes[:unwon]).min(axis=-1)).min(axis=-1)


@kernel
def _follow(
    table: Table, grid: Grid, width: int, pawn: int, played: NDArray[np.uint8], outcomes: Numbers
) -> int:
    """Returns the number of positions before the win."""
    later = grid.copy()
    for query in range(len(outcomes)):
        if query:
            step = rules.step_of(played[query - 1, 2], width)
            pawn = rules.apply(grid, pawn, played[query - 1, 0], step)[0]
        if pawn == table.target:
            return query
        for action in range(4):
            for direction in range(8):
                for cell in range(len(grid)):
                    later[cell] = grid[cell]
                stop = rules.apply(later, pawn, action, rules.step_of(direction, width))[0]
                outcomes[query, action, direction] = optimum_at(table, later, stop)
    return len(outcomes)
