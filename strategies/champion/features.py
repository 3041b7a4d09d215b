"""What the network sees of a position that is one query away.

The plan's values are still those of the position before; its grid already shows the query.
Everything is turned and mirrored so that the target lies down, and no further across than down.
"""

from typing import NamedTuple

import numpy as np

from mazekit.game import rules
from mazekit.game.grid import BLOCK, EDGE, EMPTY
from mazekit.kernels.vectors import LANES, Floats, Vector, greater, lesser, load, store
from mazekit.strategies.champion.kernels import inner, pasted
from mazekit.strategies.champion.plan import NOWHERE, RINGS, Plan

REACH = 3
WINDOW = 2 * REACH + 1
NEAR = 6
LARGEST_SIZE = 56
"""Sizes and distances beyond this look the same, so that any board resembles a trained one."""

RAY_ITEMS = 3 * LANES + 4
CHANGE_ITEMS = 3 * LANES + 2
SIDE_ITEMS = 4

# Where each group starts in a row of features.
PAWN_RAYS = 0
LEVELS = PAWN_RAYS + 8 * RAY_ITEMS
CHANGES = LEVELS + 5 * LANES
TARGET_RAYS = CHANGES + 2 * CHANGE_ITEMS
WINDOWS = TARGET_RAYS + 8 * 3
SIDES = WINDOWS + 2 * WINDOW**2
OFFSET = SIDES + 2 * 4 * SIDE_ITEMS
GEOMETRY = OFFSET + NEAR * (NEAR + 1) // 2
CROWD = GEOMETRY + 8
FEATURES = CROWD + RINGS


class Frame(NamedTuple):
    """The grid steps that count as down and across."""

    down: int
    across: int


@inner
def describe(plan: Plan, pawn: int, emptied: int, filled: int, row: Floats) -> float:
    """Fill `row`, and return the plans' mean estimate, which the network scales."""
    for item in range(FEATURES):
        row[item] = 0
    frame = _orient(plan, pawn, row)
    here = load(plan.value, pawn * LANES)
    moving, best = _pawn_rays(plan, pawn, frame, row)
    guess = load(plan.guess, pawn * LANES)
    fresh = lesser(moving, here + _unit(here))
    store(row, LEVELS, fresh)
    estimate = np.float32(0)
    for lane in range(LANES):
        estimate += row[LEVELS + lane]
    store(row, LEVELS, here / (here + 30.0))
    store(row, LEVELS + LANES, here / (here + 400.0))
    store(row, LEVELS + 2 * LANES, _contrast(moving, here))
    store(row, LEVELS + 3 * LANES, _contrast(guess, here))
    store(row, LEVELS + 4 * LANES, _contrast(best, here))
    _change(plan, emptied, here, row[CHANGES:])
    _change(plan, filled, here, row[CHANGES + CHANGE_ITEMS :])
    _target_rays(plan, frame, row[TARGET_RAYS:])
    _surroundings(plan, pawn, frame, row[WINDOWS:], row[SIDES:])
    _surroundings(
        plan, plan.target, frame, row[WINDOWS + WINDOW**2 :], row[SIDES + 4 * SIDE_ITEMS :]
    )
    _crowd(plan, emptied, filled, row)
    return float(estimate / LANES)


@pasted
def _unit(here: Vector) -> Vector:
    """The size of a difference in value that matters."""
    return here * 0.25 + 2.0


@pasted
def _contrast(there: Vector, here: Vector) -> Vector:
    """How much worse `there` is, between -1 and 1."""
    gap = there - here
    return gap / (greater(gap, here - there) + _unit(here))


@pasted
def _nearness(cells: int) -> np.float32:
    return np.float32(2) / np.float32(2 + cells)


@pasted
def _step(frame: Frame, direction: int) -> int:
    return rules.ROW_STEPS[direction] * frame.down + rules.COLUMN_STEPS[direction] * frame.across


@pasted
def _run(plan: Plan, cell: int, step: int) -> int:
    """The number of empty cells that follow `cell`."""
    length = 0
    while plan.grid[np.uint64(cell + (length + 1) * step)] == EMPTY:
        length += 1
    return length


@inner
def _orient(plan: Plan, pawn: int, row: Floats) -> Frame:
    """Choose the frame, and describe where the target lies in it."""
    width = plan.width
    target_row, target_column = divmod(plan.target, width)
    rows, columns = target_row - pawn // width, target_column - pawn % width
    # Ties go by the target's place on the board, so that mirrored positions look the same.
    row_lean, column_lean = 2 * target_row - width + 1, 2 * target_column - width + 1
    row_sign = 1 if (rows or row_lean) > 0 else -1
    column_sign = 1 if (columns or column_lean) > 0 else -1
    frame = Frame(row_sign * width, column_sign)
    down, across = abs(rows), abs(columns)
    if across > down or (across == down and column_lean * column_sign > row_lean * row_sign):
        frame, down, across = Frame(frame.across, frame.down), across, down
    if down < NEAR:
        row[OFFSET + down * (down + 1) // 2 + across] = 1
    size = min(width - 2, LARGEST_SIZE)
    row[GEOMETRY] = min(down, LARGEST_SIZE) / 16
    row[GEOMETRY + 1] = across / down
    row[GEOMETRY + 2] = _nearness(down)
    row[GEOMETRY + 3] = _nearness(4 * across)
    row[GEOMETRY + 4] = _nearness(4 * (down - across))
    row[GEOMETRY + 5] = size / 32
    row[GEOMETRY + 6] = 5 / size
    return frame


@inner
def _pawn_rays(plan: Plan, pawn: int, frame: Frame, row: Floats) -> tuple[Vector, Vector]:
    """Describe the eight ways out. Returns the cost of leaving by COIN1, and the best stop."""
    grid, value = plan.grid, plan.value
    here = best = load(value, pawn * LANES)
    slides = rams = straight_slides = straight_rams = here * 0.0
    ways = straight_ways = 0
    for direction in range(8):
        if direction == 4:
            straight_slides, straight_rams, straight_ways = slides, rams, ways
        step, at = _step(frame, direction), PAWN_RAYS + direction * RAY_ITEMS
        beside = pawn + step
        if grid[beside] == EDGE:
            continue
        length = _run(plan, beside, step)
        stop = beside + length * step
        opened = load(value, stop * LANES)
        hits_block = grid[stop + step] == BLOCK
        pushed = _run(plan, stop + step, step) if hits_block else 0
        if grid[beside] == EMPTY:
            slides += opened - here
            ways += 1
            ram_end = stop + pushed * step
        else:
            ram_end = stop - step
        rammed = load(value, ram_end * LANES)
        rams += rammed - here
        ways += ram_end != pawn
        best = lesser(best, lesser(opened, rammed))
        store(row, at, _contrast(opened, here))
        store(row, at + LANES, _contrast(rammed, here))
        store(row, at + 2 * LANES, _contrast(load(value, beside * LANES), here))
        at += 3 * LANES
        row[at] = _nearness(length)
        row[at + 1] = hits_block
        row[at + 2] = pushed > 0
        row[at + 3] = stop == plan.target or ram_end == plan.target
    # Queries that go nowhere are solved in closed form; the 0.25 keeps a shut-in pawn finite.
    straight = (straight_slides + straight_rams + 8.0) / (straight_ways + 0.25)
    return here + lesser(straight, (slides + rams + 16.0) / (ways + 0.25)), best


@inner
def _change(plan: Plan, cell: int, here: Vector, row: Floats) -> None:
    """Describe the stops that a block in `cell` makes, weighted by the traffic that meets it."""
    if cell == NOWHERE:
        return
    effect = promise = here * 0.0
    best, all_traffic = here, np.float32(0)
    for direction in range(8):
        step = plan.steps[direction]
        stop = cell - step
        if plan.grid[stop] != EMPTY:
            continue
        traffic, source = np.float32(0), stop - step
        while plan.grid[np.uint64(source)] == EMPTY:
            traffic += plan.traffic[np.uint64(source)]
            source -= step
        traffic *= np.float32(4 if direction < 4 else 2)
        stopped = load(plan.value, stop * LANES)
        passed = load(plan.value, plan.slide[cell, direction] * LANES)
        effect += (stopped - passed) * traffic
        promise += lesser(stopped - here, 0.0) * traffic
        all_traffic += traffic
        if source != stop - step:
            best = lesser(best, stopped)
    store(row, 0, _contrast(here + effect, here))
    store(row, LANES, _contrast(here + promise, here))
    store(row, 2 * LANES, _contrast(best, here))
    row[3 * LANES] = 1
    row[3 * LANES + 1] = all_traffic / (all_traffic + 1)


@inner
def _target_rays(plan: Plan, frame: Frame, row: Floats) -> None:
    """For each side of the target: the room, what ends it, and whether RAM from there can win."""
    grid, target = plan.grid, plan.target
    for direction in range(8):
        step = _step(frame, direction)
        length = _run(plan, target, step)
        hits_block = grid[target + (length + 1) * step] == BLOCK
        row[3 * direction] = _nearness(length)
        row[3 * direction + 1] = hits_block
        if grid[target - step] == EMPTY and grid[target - 2 * step] != EMPTY:
            row[3 * direction + 2] = hits_block or grid[target] == BLOCK


@pasted
def _room(plan: Plan, cell: int, step: int) -> int:
    """The number of cells between this one and the border, along a row or a column."""
    place = cell % plan.width if abs(step) == 1 else cell // plan.width
    return plan.width - 2 - place if step > 0 else place - 1


@inner
def _surroundings(plan: Plan, cell: int, frame: Frame, window: Floats, sides: Floats) -> None:
    """The blocks around a cell, and its distances to the four edges."""
    up, down = _room(plan, cell, -frame.down), _room(plan, cell, frame.down)
    left, right = _room(plan, cell, -frame.across), _room(plan, cell, frame.across)
    for side, room in enumerate((up, down, left, right)):
        sides[side * SIDE_ITEMS] = 6 / (6 + room)
        if room < SIDE_ITEMS - 1:
            sides[side * SIDE_ITEMS + 1 + room] = 1
    for row in range(-min(up, REACH), min(down, REACH) + 1):
        for column in range(-min(left, REACH), min(right, REACH) + 1):
            seen = plan.grid[np.uint64(cell + row * frame.down + column * frame.across)]
            window[np.uint64((row + REACH) * WINDOW + column + REACH)] = seen


@inner
def _crowd(plan: Plan, emptied: int, filled: int, row: Floats) -> None:
    """The density of blocks in each ring around the target, and on the whole board."""
    total = 0
    for ring in range(RINGS):
        blocks = plan.ring_blocks[ring]
        blocks += filled != NOWHERE and plan.ring[filled] == ring
        blocks -= emptied != NOWHERE and plan.ring[emptied] == ring
        total += blocks
        row[CROWD + ring] = np.sqrt(np.float32(blocks) / np.float32(plan.ring_cells[ring] + 1))
    row[GEOMETRY + 7] = np.sqrt(total) / (plan.width - 2)
