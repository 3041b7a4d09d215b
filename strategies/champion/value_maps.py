"""Value maps: for every cell, eight estimates of the queries left if the blocks stayed put.

The maps lie side by side in the lanes of one vector. Each has its own prices for what a frozen
board cannot show, such as building a stop.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazekit.game.board import BLOCK, EDGE, EMPTY, Grid
from mazekit.game.rules import COLUMN_STEPS, ROW_STEPS
from mazekit.kernels.jit import no_alloc, no_alloc_noinline
from mazekit.kernels.vectors import LANES, Floats, aligned_room, greater, lesser, load, store
from mazekit.strategies.champion.network import BATCH, Network, for_one_game, run
from mazekit.strategies.move_ends import CELL_ENDS, Ends, fill_ends, mend_ends

NOWHERE = 0
"""A corner of the border, which no query changes."""

CELL_PRICES = 8 * LANES
GUESS, BUILD, FORGET, STEER, AIM, DIG, WRECK, CREEP = range(0, CELL_PRICES, LANES)
"""Where each of a cell's prices starts; `sweep.py` shows what they mean."""

MAX_BUSY = 192
OFF_BOARD_VALUE = 1e9
RING_RADII = np.array([1.5, 2.5, 3.5, 4.5, 5.5, 7.5, 9.5, 12.5, 15.5, 20.5, 28.5])
RINGS = len(RING_RADII) + 1

Cells = NDArray[np.int32]


class Pricing(NamedTuple):
    """A cell's price is x / (1 + x * softness), where x = usual * exp(the network's output)."""

    guess: Floats  # the usual GUESS: a constant, a slope, and a slope near the target; by lane
    usual: Floats  # by price and lane, as is the next; not used for GUESS
    softness: Floats  # 1 / the price's upper limit, or 0
    network: Network
    is_learned: bool  # if not, only GUESS differs between cells, and WRECK and CREEP are 0


class ValueMaps(NamedTuple):
    """Arrays are flat, and indexed by cell as the grid is."""

    grid: Grid
    width: int
    cells: int  # of the grid, with its border
    target: int
    density: float  # of blocks at the start
    steps: NDArray[np.int64]  # by direction
    row_of: Cells
    ends: Ends
    pricing: Pricing
    prices: Floats
    guess: Floats  # each cell's GUESS again, packed closely for sweeps that need no other price
    value: Floats  # by cell and lane
    outward: Cells  # the board's cells but the target, nearest to it first
    outward_count: int
    traffic: Floats  # how often a random mover that starts at the pawn comes to the cell
    waiting: Floats  # traffic that has not been passed on yet
    busy: Cells  # the cells with the most traffic
    batch: Cells  # the cells around a change, on their way to new prices
    ring: Cells  # rings around the target
    ring_cells: NDArray[np.int64]
    ring_blocks: NDArray[np.int64]


def new_value_maps(grid: Grid, width: int, target: int, pricing: Pricing) -> ValueMaps:
    """Maps with their own copy of the grid. `prepare` fills in ends, prices and values."""
    cells = len(grid)
    steps, row_of, outward, ring, ring_cells = _geometry(width, target)
    ring_blocks = np.bincount(ring[grid == BLOCK], minlength=RINGS)
    room = aligned_room(cells * (CELL_PRICES + 2 * LANES))
    prices, (guess, value) = room[: cells * CELL_PRICES], room[cells * CELL_PRICES :].reshape(2, -1)
    value.fill(OFF_BOARD_VALUE)
    return ValueMaps(
        grid=grid.copy(),
        width=width,
        cells=cells,
        target=target,
        density=sum(ring_blocks.tolist()) / (width - 2) ** 2,
        steps=steps,
        row_of=row_of,
        ends=np.zeros(cells * CELL_ENDS, np.int32),
        pricing=pricing._replace(network=for_one_game(pricing.network)),
        prices=prices,
        guess=guess,
        value=value,
        outward=outward,
        outward_count=len(outward),
        traffic=np.zeros(cells, np.float32),
        waiting=np.zeros(cells, np.float32),
        busy=np.zeros(MAX_BUSY + 1, np.int32),
        batch=np.zeros(9, np.int32),
        ring=ring,
        ring_cells=ring_cells,
        ring_blocks=ring_blocks,
    )


@lru_cache(maxsize=32)
def _geometry(width: int, target: int) -> tuple[Any, ...]:
    """The arrays that no block changes. Making them would be much of a small board's game."""
    rows, columns = np.divmod(np.arange(width * width, dtype=np.int32), width)
    on_board = (rows % (width - 1) > 0) & (columns % (width - 1) > 0)
    distance = np.sqrt((rows - target // width) ** 2 + (columns - target % width) ** 2)
    outward = np.argsort(distance, kind="stable")[1:].astype(np.int32)
    ring = np.searchsorted(RING_RADII, distance).astype(np.int32)
    steps = np.array(ROW_STEPS) * width + COLUMN_STEPS
    ring_cells = np.bincount(ring[on_board], minlength=RINGS)
    return steps, rows, outward[on_board[outward]], ring, ring_cells


LARGEST_SIZE = 56
"""Sizes and distances beyond this look the same, so that any board resembles a trained one."""

GEOMETRY_ITEMS = 7


class Frame(NamedTuple):
    """The view from a cell, turned and mirrored so that the target lies down, and less across."""

    down: int  # the grid steps that count as down and across
    across: int
    rows: int  # how far down the target lies, and how far across
    columns: int


@no_alloc_noinline
def orient(maps: ValueMaps, cell: int, signals: Floats, at: int) -> Frame:
    """Choose the frame, and write GEOMETRY_ITEMS inputs on the target's place and the size."""
    width, row, target_row = maps.width, maps.row_of[cell], maps.row_of[maps.target]
    target_column = maps.target - target_row * width
    rows, columns = target_row - row, target_column - (cell - row * width)
    # Ties go by the target's place on the board, so that mirrored positions look the same.
    row_lean, column_lean = 2 * target_row - width + 1, 2 * target_column - width + 1
    row_sign = 1 if (rows or row_lean) > 0 else -1
    column_sign = 1 if (columns or column_lean) > 0 else -1
    down, across = abs(rows), abs(columns)
    frame = Frame(row_sign * width, column_sign, down, across)
    if across > down or (across == down and column_lean * column_sign > row_lean * row_sign):
        frame, down, across = Frame(frame.across, frame.down, across, down), across, down
    size = min(width - 2, LARGEST_SIZE)
    signals[at] = min(down, LARGEST_SIZE) / 16
    signals[at + 1] = across / down
    signals[at + 2] = nearness(down)
    signals[at + 3] = nearness(4 * across)
    signals[at + 4] = nearness(4 * (down - across))
    signals[at + 5] = size / 32
    signals[at + 6] = 5 / size
    return frame


@no_alloc
def nearness(cells: int) -> np.float32:
    return np.float32(2) / np.float32(2 + cells)


@no_alloc
def margins(maps: ValueMaps, cell: int, frame: Frame) -> tuple[int, int, int, int]:
    """The number of cells between this one and the border: up, down, left and right."""
    row, last = maps.row_of[cell] - 1, maps.width - 3
    column = cell - (row + 1) * maps.width - 1
    up, left = (column, row) if abs(frame.down) == 1 else (row, column)
    up = up if frame.down > 0 else last - up
    left = left if frame.across > 0 else last - left
    return up, last - up, left, last - left


# Where each group starts in a row of the network's inputs.
DENSITY = GEOMETRY_ITEMS
MARGINS = DENSITY + 2
TARGET_MARGINS = MARGINS + 4 * 3
NEIGHBOURS = TARGET_MARGINS + 2
PRICE_INPUTS = NEIGHBOURS + 9

FINISH_RADIUS = 2.5
SQUARINGS = 4
MAX_OUTPUT = 8.0


@no_alloc_noinline
def describe_cell(maps: ValueMaps, cell: int, at: int) -> float:
    """Write a row of the network's inputs. Returns the cell's distance to the target."""
    signals = maps.pricing.network.signals
    frame = orient(maps, cell, signals, at)
    signals[at + DENSITY] = np.sqrt(maps.density)
    signals[at + DENSITY + 1] = 0.02 / (0.02 + maps.density)
    own, targets = margins(maps, cell, frame), margins(maps, maps.target, frame)
    for side in range(4):
        signals[at + MARGINS + 3 * side] = 6 / (6 + own[side])
        signals[at + MARGINS + 3 * side + 1] = own[side] == 0
        signals[at + MARGINS + 3 * side + 2] = 6 / (6 + targets[side])
    signals[at + TARGET_MARGINS] = nearness(2 * min(targets[0], targets[1]))
    signals[at + TARGET_MARGINS + 1] = nearness(2 * min(targets[2], targets[3]))
    for row in range(3):
        for column in range(3):
            seen = maps.grid[cell + (row - 1) * frame.down + (column - 1) * frame.across]
            signals[at + NEIGHBOURS + 3 * row + column] = seen == BLOCK
    return float(np.sqrt(np.float64(frame.rows * frame.rows + frame.columns * frame.columns)))


@no_alloc_noinline
def set_prices(maps: ValueMaps, cells: Cells, count: int) -> None:
    """For the first `count` of these cells. None may be the target or off the board."""
    guess, usual, softness, network, _ = maps.pricing
    for first in range(0, count, BATCH):
        rows = min(BATCH, count - first)
        for row in range(rows):
            distance = describe_cell(maps, cells[first + row], row * PRICE_INPUTS)
            near = min(distance, FINISH_RADIUS)
            for lane in range(LANES):
                far = guess[lane] + guess[LANES + lane] * distance
                at = cells[first + row] * CELL_PRICES + GUESS + lane
                maps.prices[at] = far + guess[2 * LANES + lane] * near
        run(network, rows)
        for row in range(rows):
            at = cells[first + row] * CELL_PRICES
            for price in range(0, CELL_PRICES, LANES):
                output = load(network.signals, network.results + row * CELL_PRICES + price)
                # About exp(output), by squaring, as library functions differ between systems.
                scale = lesser(greater(output, -MAX_OUTPUT), MAX_OUTPUT) / (1 << SQUARINGS) + 1.0
                for _ in range(SQUARINGS):
                    scale = scale * scale
                scale = scale * (load(maps.prices, at) if price == GUESS else load(usual, price))
                store(maps.prices, at + price, scale / (scale * load(softness, price) + 1.0))
            store(maps.guess, cells[first + row] * LANES, load(maps.prices, at + GUESS))


@no_alloc
def prepare(maps: ValueMaps) -> None:
    """Work out all moves and prices. Each value starts as its cell's guess."""
    fill_ends(maps.ends, maps.grid, maps.width)
    set_prices(maps, maps.outward, maps.outward_count)
    for index in range(maps.outward_count):
        cell = maps.outward[index]
        store(maps.value, cell * LANES, load(maps.prices, cell * CELL_PRICES + GUESS))
    for lane in range(LANES):
        maps.value[maps.target * LANES + lane] = 0


@no_alloc_noinline
def flip(maps: ValueMaps, cell: int) -> None:
    """Put a block in an empty cell, or take one away. The values are left as they are."""
    if cell == NOWHERE:
        return
    filling = maps.grid[cell] == EMPTY
    maps.grid[cell] = BLOCK if filling else EMPTY
    maps.ring_blocks[maps.ring[cell]] += 1 if filling else -1
    mend_ends(maps.ends, maps.grid, maps.width, cell)
    count = 0
    for direction in range(9):
        near = cell + maps.steps[direction] if direction < 8 else cell
        if maps.grid[near] != EDGE and near != maps.target:
            maps.batch[count] = near
            count += 1
    if maps.pricing.is_learned:
        set_prices(maps, maps.batch, count)
