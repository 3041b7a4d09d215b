"""The rules, once and without randomness. The judge, the planners and replay all call these."""

from mazekit.game.board import BLOCK, EDGE, EMPTY, Grid
from mazekit.kernels.jit import no_alloc

# Positions in the classes of `words`.
COIN1, COIN2 = 0, 1
DICE1, DICE2 = 0, 1
SLIDE, RAM, PLACE, REMOVE = 0, 1, 2, 3
ROW_STEPS = (-1, 1, 0, 0, -1, -1, 1, 1)
COLUMN_STEPS = (0, 0, -1, 1, -1, 1, -1, 1)


@no_alloc
def step_of(direction: int, width: int) -> int:
    """How a grid index changes with one step in that direction."""
    return ROW_STEPS[direction] * width + COLUMN_STEPS[direction]


@no_alloc
def last_free(grid: Grid, cell: int, step: int) -> int:
    """Where something that leaves `cell` stops: just before the next block or edge."""
    while grid[cell + step] == EMPTY:
        cell += step
    return cell


@no_alloc
def travel(grid: Grid, pawn: int, action: int, step: int) -> tuple[int, int, int]:
    """For SLIDE or RAM: the pawn's stop, the cell it ran into, and where that one's block ends."""
    stop = last_free(grid, pawn, step)
    hit = stop + step
    if action == RAM and grid[hit] == BLOCK:
        pushed = last_free(grid, hit, step)
        return pushed - step, hit, pushed
    return stop, hit, hit


@no_alloc
def apply(grid: Grid, pawn: int, action: int, step: int) -> tuple[int, int, int]:
    """Play one query on the grid. Returns the pawn and the only two cells that may have changed."""
    if action >= PLACE:
        beside = pawn + step
        if grid[beside] != EDGE:
            grid[beside] = BLOCK if action == PLACE else EMPTY
        return pawn, beside, beside
    stop, hit, pushed = travel(grid, pawn, action, step)
    if pushed != hit:
        grid[hit] = EMPTY
        grid[pushed] = BLOCK
    return stop, hit, pushed
