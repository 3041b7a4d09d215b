"""What the value network sees of a position that is one query away.

The maps' values are still those of the position before; their grid already shows the query.
"""

from typing import NamedTuple

import numpy as np

from mazekit.game import rules
from mazekit.game.board import BLOCK, EDGE, EMPTY
from mazekit.kernels.jit import no_alloc, no_alloc_noinline
from mazekit.kernels.vectors import LANES, Floats, Vector, greater, lesser, load, store
from mazekit.strategies.champion.value_maps import (
    CELL_PRICES,
    GEOMETRY_ITEMS,
    GUESS,
    NOWHERE,
    RINGS,
    Frame,
    ValueMaps,
    margins,
    nearness,
    orient,
)
from mazekit.strategies.move_ends import CELL_ENDS, SLIDES

REACH = 3
WINDOW = 2 * REACH + 1
WINDOW_CELLS = WINDOW**2
NEAR = 6

RAY_ITEMS = 3 * LANES + 4
CHANGE_ITEMS = 3 * LANES + 2
SIDE_ITEMS = 4

# Where each group starts in a row of features.
PAWN_RAYS = 0
LEVELS = PAWN_RAYS + 8 * RAY_ITEMS
CHANGES = LEVELS + 5 * LANES
TARGET_RAYS = CHANGES + 2 * CHANGE_ITEMS
WINDOWS = TARGET_RAYS + 8 * 3
SIDES = WINDOWS + 2 * WINDOW_CELLS
OFFSET = SIDES + 2 * 4 * SIDE_ITEMS
GEOMETRY = OFFSET + NEAR * (NEAR + 1) // 2
CROWD = GEOMETRY + GEOMETRY_ITEMS + 1
FEATURES = CROWD + RINGS


class Exit(NamedTuple):
    """One direction from the pawn, whose neighbour there is on the board."""

    length: int  # of the empty run after that neighbour
    stop: int  # its last cell: where SLIDE ends, once the neighbour is empty
    pushed: int  # how far RAM would push the block behind it
    ram_end: int


@no_alloc_noinline
def describe(maps: ValueMaps, pawn: int, emptied: int, filled: int, row: Floats, at: int) -> float:
    """Fill `row` from `at` on. Returns the maps' mean estimate, which the network scales."""
    for item in range(FEATURES):
        row[at + item] = 0
    frame = orient(maps, pawn, row, at + GEOMETRY)
    if frame.rows < NEAR:
        row[at + OFFSET + frame.rows * (frame.rows + 1) // 2 + frame.columns] = 1
    here, levels = load(maps.value, pawn * LANES), at + LEVELS
    moving, best = _pawn_rays(maps, pawn, frame, row, at + PAWN_RAYS)
    store(row, levels, lesser(moving, here + unit_of(here)))
    estimate = np.float32(0)
    for lane in range(LANES):
        estimate += row[levels + lane]
    store(row, levels, here / (here + 30.0))
    store(row, levels + LANES, here / (here + 400.0))
    store(row, levels + 2 * LANES, _contrast(moving, here))
    store(row, levels + 3 * LANES, _contrast(load(maps.prices, pawn * CELL_PRICES + GUESS), here))
    store(row, levels + 4 * LANES, _contrast(best, here))
    _target_rays(maps, frame, row, at + TARGET_RAYS)
    for second in range(2):
        _change(
            maps, filled if second else emptied, here, row, at + CHANGES + second * CHANGE_ITEMS
        )
        window, sides = at + WINDOWS + second * WINDOW_CELLS, at + SIDES + second * 4 * SIDE_ITEMS
        _surroundings(maps, maps.target if second else pawn, frame, row, window, sides)
    _crowd(maps, emptied, filled, row, at + CROWD)
    return float(estimate / LANES)


@no_alloc
def unit_of(here: Vector) -> Vector:
    """The size of a difference in value that matters."""
    return here * 0.25 + 2.0


@no_alloc
def _contrast(there: Vector, here: Vector) -> Vector:
    """How much worse `there` is, between -1 and 1."""
    gap = there - here
    return gap / (greater(gap, here - there) + unit_of(here))


@no_alloc
def step_in(frame: Frame, direction: int) -> int:
    return rules.ROW_STEPS[direction] * frame.down + rules.COLUMN_STEPS[direction] * frame.across


@no_alloc
def _run(maps: ValueMaps, cell: int, step: int) -> int:
    """The number of empty cells that follow `cell`."""
    length = 0
    while maps.grid[cell + (length + 1) * step] == EMPTY:
        length += 1
    return length


@no_alloc
def exit_from(maps: ValueMaps, pawn: int, step: int) -> Exit:
    length = _run(maps, pawn + step, step)
    stop = pawn + (length + 1) * step
    pushed = _run(maps, stop + step, step) if maps.grid[stop + step] == BLOCK else 0
    ram_end = stop + pushed * step if maps.grid[pawn + step] == EMPTY else stop - step
    return Exit(length, stop, pushed, ram_end)


@no_alloc
def _pawn_rays(
    maps: ValueMaps, pawn: int, frame: Frame, row: Floats, first: int
) -> tuple[Vector, Vector]:
    """Describe the eight ways out. Returns the cost of leaving by COIN1, and the best stop."""
    grid, value = maps.grid, maps.value
    here = best = load(value, pawn * LANES)
    slides = rams = straight_slides = straight_rams = here * 0.0
    ways = straight_ways = 0
    for direction in range(8):
        if direction == 4:
            straight_slides, straight_rams, straight_ways = slides, rams, ways
        step, at = step_in(frame, direction), first + direction * RAY_ITEMS
        if grid[pawn + step] == EDGE:
            continue
        length, stop, pushed, ram_end = exit_from(maps, pawn, step)
        opened, rammed = load(value, stop * LANES), load(value, ram_end * LANES)
        if grid[pawn + step] == EMPTY:
            slides += opened - here
            ways += 1
        rams += rammed - here
        ways += ram_end != pawn
        best = lesser(best, lesser(opened, rammed))
        store(row, at, _contrast(opened, here))
        store(row, at + LANES, _contrast(rammed, here))
        store(row, at + 2 * LANES, _contrast(load(value, (pawn + step) * LANES), here))
        at += 3 * LANES
        row[at] = nearness(length)
        row[at + 1] = grid[stop + step] == BLOCK
        row[at + 2] = pushed > 0
        row[at + 3] = stop == maps.target or ram_end == maps.target
    # Queries that go nowhere are solved in closed form; the 0.25 keeps a shut-in pawn finite.
    straight = (straight_slides + straight_rams + 8.0) / (straight_ways + 0.25)
    return here + lesser(straight, (slides + rams + 16.0) / (ways + 0.25)), best


@no_alloc
def inflow(maps: ValueMaps, stop: int, direction: int) -> np.float32:
    """The traffic that would slide into this cell in that direction."""
    step = maps.steps[direction]
    traffic, source = np.float32(0), stop - step
    while maps.grid[source] == EMPTY:
        traffic += maps.traffic[source]
        source -= step
    return traffic * np.float32(4 if direction < 4 else 2)


@no_alloc
def _change(maps: ValueMaps, cell: int, here: Vector, row: Floats, at: int) -> None:
    """Describe the stops that a block in `cell` makes, weighted by the traffic that meets it."""
    if cell == NOWHERE:
        return
    effect = promise = here * 0.0
    best, all_traffic = here, np.float32(0)
    for direction in range(8):
        stop = cell - maps.steps[direction]
        if maps.grid[stop] != EMPTY:
            continue
        traffic, stopped = inflow(maps, stop, direction), load(maps.value, stop * LANES)
        passed = load(maps.value, maps.ends[cell * CELL_ENDS + SLIDES + direction] * LANES)
        effect += (stopped - passed) * traffic
        promise += lesser(stopped - here, 0.0) * traffic
        all_traffic += traffic
        if maps.grid[stop - maps.steps[direction]] == EMPTY:
            best = lesser(best, stopped)
    store(row, at, _contrast(here + effect, here))
    store(row, at + LANES, _contrast(here + promise, here))
    store(row, at + 2 * LANES, _contrast(best, here))
    row[at + 3 * LANES] = 1
    row[at + 3 * LANES + 1] = all_traffic / (all_traffic + 1)


@no_alloc
def _target_rays(maps: ValueMaps, frame: Frame, row: Floats, first: int) -> None:
    """For each side of the target: the room, what ends it, and whether RAM from there can win."""
    grid, target = maps.grid, maps.target
    for direction in range(8):
        step, at = step_in(frame, direction), first + 3 * direction
        length = _run(maps, target, step)
        hits_block = grid[target + (length + 1) * step] == BLOCK
        row[at], row[at + 1] = nearness(length), hits_block
        if grid[target - step] == EMPTY and grid[target - 2 * step] != EMPTY:
            row[at + 2] = hits_block or grid[target] == BLOCK


@no_alloc
def _surroundings(
    maps: ValueMaps, cell: int, frame: Frame, row: Floats, window: int, sides: int
) -> None:
    """The blocks around a cell, and its distances to the four edges."""
    up, down, left, right = rooms = margins(maps, cell, frame)
    for side in range(4):
        row[sides + side * SIDE_ITEMS] = 6 / (6 + rooms[side])
        if rooms[side] < SIDE_ITEMS - 1:
            row[sides + side * SIDE_ITEMS + 1 + rooms[side]] = 1
    for line in range(-min(up, REACH), min(down, REACH) + 1):
        for column in range(-min(left, REACH), min(right, REACH) + 1):
            seen = maps.grid[cell + line * frame.down + column * frame.across]
            row[window + (line + REACH) * WINDOW + column + REACH] = seen


@no_alloc
def _crowd(maps: ValueMaps, emptied: int, filled: int, row: Floats, at: int) -> None:
    """The density of blocks in each ring around the target, and before that on the whole board."""
    total = 0
    for ring in range(RINGS):
        blocks = maps.ring_blocks[ring]
        blocks += filled != NOWHERE and maps.ring[filled] == ring
        blocks -= emptied != NOWHERE and maps.ring[emptied] == ring
        total += blocks
        row[at + ring] = np.sqrt(np.float32(blocks) / np.float32(maps.ring_cells[ring] + 1))
    row[at - 1] = np.sqrt(total) / (maps.width - 2)
