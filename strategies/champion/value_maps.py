"""Value maps: for every cell, eight estimates of the queries left if the blocks stayed put.

The maps lie side by side in the lanes of one vector. Each has its own prices for what a frozen
board cannot show, such as building a stop.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazekit.game.grid import BLOCK, Grid
from mazekit.game.rules import COLUMN_STEPS, ROW_STEPS
from mazekit.kernels.vectors import LANES, Floats, aligned_room
from mazekit.strategies.champion.network import Network, for_one_game
from mazekit.strategies.move_ends import CELL_ENDS, Ends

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
    """Maps with their own copy of the grid. `changes.prepare` fills in ends, prices and values."""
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
