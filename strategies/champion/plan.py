"""Eight plans at once: the queries left from every cell, if the blocks stayed where they are.

Each lane of a vector is one plan, with its own prices for what a frozen board cannot show.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazekit.game.grid import BLOCK, EDGE, EMPTY, Grid
from mazekit.game.rules import COLUMN_STEPS, ROW_STEPS
from mazekit.kernels.vectors import LANES, Floats, Vector, aligned, lesser, load, store
from mazekit.strategies.champion.kernels import inner, outer, pasted

PRICES = BASE, SLOPE, FINISH, BUILD, FORGET, STEER, AIM, DIG = tuple(range(0, 8 * LANES, LANES))
"""Where each row of `Plan.prices` starts."""

NOWHERE = 0
"""A corner of the border, which no query changes."""

FINISH_RADIUS = 2.5
BUSY_SWEEPS = 4
MAX_BUSY = 192
TRAFFIC_KEPT = 0.85
LEAST_TRAFFIC = 0.003
RING_RADII = np.array([1.5, 2.5, 3.5, 4.5, 5.5, 7.5, 9.5, 12.5, 15.5, 20.5, 28.5])
RINGS = len(RING_RADII) + 1

Cells = NDArray[np.uint32]


class Plan(NamedTuple):
    """What the player keeps between queries. Arrays are indexed by cell, as the grid is."""

    grid: Grid
    width: int
    target: int
    steps: NDArray[np.int64]  # by direction
    prices: Floats
    slide: Cells  # where SLIDE ends, by cell and direction, as if the cell itself were empty
    ram: Cells
    guess: Floats  # by cell and lane: the cost of stopping there to build
    value: Floats  # by cell and lane
    outward: Cells  # the board's cells but the target, nearest to it first
    traffic: Floats  # how often a random mover that starts at the pawn comes to the cell
    waiting: Floats  # traffic that has not been passed on yet
    queue: Cells  # of the cells with waiting traffic
    ring: NDArray[np.uint8]  # rings around the target
    ring_cells: NDArray[np.int64]
    ring_blocks: NDArray[np.int64]


def new_plan(grid: Grid, width: int, target: int, prices: Floats) -> Plan:
    """A plan with its own copy of the grid, ready for `replan`."""
    cells = len(grid)
    rows, columns = np.divmod(np.arange(cells), width)
    distance = np.sqrt((rows - target // width) ** 2 + (columns - target % width) ** 2)
    base, slope, finish = (prices[start // LANES] for start in (BASE, SLOPE, FINISH))
    guess = base + slope * distance[:, None] + finish * np.minimum(distance, FINISH_RADIUS)[:, None]
    guess[target] = 0
    outward = np.argsort(distance, kind="stable")[1:].astype(np.uint32)
    ring = np.searchsorted(RING_RADII, distance).astype(np.uint8)
    plan = Plan(
        grid=grid.copy(),
        width=width,
        target=target,
        steps=np.array(ROW_STEPS) * width + COLUMN_STEPS,
        prices=prices,
        slide=np.zeros((cells, 8), np.uint32),
        ram=np.zeros((cells, 8), np.uint32),
        guess=aligned(guess),
        value=aligned(guess),
        outward=outward[grid[outward] != EDGE],
        traffic=np.zeros(cells, np.float32),
        waiting=np.zeros(cells, np.float32),
        queue=np.zeros(min(MAX_BUSY, cells), np.uint32),
        ring=ring,
        ring_cells=np.bincount(ring[grid != EDGE], minlength=RINGS),
        ring_blocks=np.bincount(ring[grid == BLOCK], minlength=RINGS),
    )
    _trace_board(plan)
    return plan


@outer
def _trace_board(plan: Plan) -> None:
    cells = len(plan.grid)
    for direction in range(8):
        step = plan.steps[direction]
        for cell in range(max(0, step), cells + min(0, step)):
            if plan.grid[cell] == EDGE and plan.grid[cell - step] != EDGE:
                plan.slide[cell, direction] = cell - step
                _trace_back(plan, cell, direction)


@inner
def _trace_back(plan: Plan, ahead: int, direction: int) -> None:
    """Work out the moves in this direction from all cells behind `ahead`."""
    step = plan.steps[direction]
    cell = ahead - step
    while plan.grid[cell] != EDGE:
        if plan.grid[ahead] == EMPTY:
            plan.slide[cell, direction] = plan.slide[ahead, direction]
            plan.ram[cell, direction] = plan.ram[ahead, direction]
        else:
            pushed = plan.slide[ahead, direction] if plan.grid[ahead] == BLOCK else ahead
            plan.slide[cell, direction] = cell
            plan.ram[cell, direction] = pushed - step
        ahead, cell = cell, cell - step


@inner
def flip(plan: Plan, cell: int) -> None:
    """Put a block in an empty cell, or take one away. The values are left as they are."""
    if cell == NOWHERE:
        return
    filling = plan.grid[cell] == EMPTY
    plan.grid[cell] = BLOCK if filling else EMPTY
    plan.ring_blocks[plan.ring[cell]] += 1 if filling else -1
    for direction in range(8):
        _trace_back(plan, cell, direction)


@inner
def catch_up(plan: Plan, grid: Grid) -> int:
    """Take over the blocks of `grid`. Returns a cell that changed, or NOWHERE."""
    changed = NOWHERE
    for cell in range(len(grid)):
        if plan.grid[cell] != grid[cell]:
            flip(plan, cell)
            changed = cell
    return changed


@inner
def replan(plan: Plan, busy: Cells, sweeps: int) -> None:
    """Improve the values from where they stand: everywhere, then where the pawn may soon be."""
    for sweep in range(sweeps + BUSY_SWEEPS):
        _sweep(plan, plan.outward if sweep < sweeps else busy)


@inner
def spread_traffic(plan: Plan, pawn: int) -> int:
    """Follow a random mover from the pawn. Returns how many busy cells now head the queue."""
    traffic, waiting, queue = plan.traffic, plan.waiting, plan.queue
    for cell in range(len(traffic)):
        traffic[cell] = waiting[cell] = 0
    waiting[pawn], queue[0] = 1, pawn
    done, queued = 0, 1
    while done < queued:
        cell = queue[done]
        done += 1
        share = waiting[cell] * np.float32(TRAFFIC_KEPT / 24)
        waiting[cell] = 0
        for direction in range(8):
            amount = share + share if direction < 4 else share
            for end in plan.slide[cell, direction], plan.ram[cell, direction]:
                before = waiting[end]
                waiting[end] = after = before + amount
                traffic[end] += amount
                if before < np.float32(LEAST_TRAFFIC) <= after and queued < len(queue):
                    queue[queued] = end
                    queued += 1
    return _drop_repeats(queue[:queued], waiting)


@inner
def _drop_repeats(cells: Cells, marks: Floats) -> int:
    """Move each cell's first mention to the front. No mark may be negative at the start."""
    kept = 0
    for cell in cells:
        cells[kept] = cell
        kept += marks[cell] >= 0
        marks[cell] = -1
    return kept


@inner
def _sweep(plan: Plan, cells: Cells) -> None:
    """Gauss-Seidel: the cost of moving on from each cell, drawn towards that of building there."""
    prices = plan.prices
    steer, aim, dig = load(prices, STEER), load(prices, AIM), load(prices, DIG)
    build, forget = load(prices, BUILD), load(prices, FORGET)
    for cell in cells:
        if cell == plan.target:
            continue
        slides, rams, best = _survey(plan, cell, 0, dig)
        diagonal_slides, diagonal_rams, diagonal_best = _survey(plan, cell, 4, dig)
        slides = lesser(slides, (slides + diagonal_slides) * 0.5)
        rams = lesser(rams, (rams + diagonal_rams) * 0.5)
        move = (slides + rams) * 0.125 + 1.0
        best = lesser(best, diagonal_best + dig * 0.5)
        move += lesser(steer + (best - move) * aim, 0.0)
        gap = load(plan.guess, cell * LANES) - move
        store(plan.value, cell * LANES, move + lesser(gap * build, gap * forget))


@pasted
def _survey(plan: Plan, cell: int, first: int, dig: Vector) -> tuple[Vector, Vector, Vector]:
    """Over four directions: the sums after SLIDE and after RAM, and the best stop."""
    slides, rams, best = _ray(plan, cell, first, dig)
    for direction in range(first + 1, first + 4):
        slid, rammed, better = _ray(plan, cell, direction, dig)
        slides, rams, best = slides + slid, rams + rammed, lesser(best, better)
    return slides, rams, best


@pasted
def _ray(plan: Plan, cell: int, direction: int, dig: Vector) -> tuple[Vector, Vector, Vector]:
    """The values after SLIDE and after RAM, and the best stop if a neighbour may be dug away."""
    ahead = np.uint64(cell + plan.steps[direction])
    slid = load(plan.value, plan.slide[cell, direction] * LANES)
    rammed = load(plan.value, plan.ram[cell, direction] * LANES)
    opened = load(plan.value, plan.slide[ahead, direction] * LANES)
    return slid, rammed, lesser(rammed, opened + dig * np.float32(plan.grid[ahead]))
