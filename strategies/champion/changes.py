"""Keeping the maps' moves and prices in step with the blocks."""

from mazekit.game.grid import BLOCK, EDGE, EMPTY
from mazekit.kernels.jit import inlined
from mazekit.kernels.vectors import LANES, load, store
from mazekit.strategies.champion.kernels import inner
from mazekit.strategies.champion.prices import set_prices
from mazekit.strategies.champion.value_maps import (
    CELL_ENDS,
    CELL_PRICES,
    GUESS,
    NOWHERE,
    RAMS,
    SLIDES,
    ValueMaps,
)


@inlined
def prepare(maps: ValueMaps) -> None:
    """Work out all moves and prices. Each value starts as its cell's guess."""
    cells, others = maps.width**2, (maps.width - 2) ** 2 - 1
    for direction in range(8):
        step = maps.steps[direction]
        for cell in range(max(0, step), cells + min(0, step)):
            if maps.grid[cell] == EDGE and maps.grid[cell - step] != EDGE:
                maps.ends[cell * CELL_ENDS + SLIDES + direction] = cell - step
                _trace_back(maps, cell, direction)
    set_prices(maps, maps.outward, others)
    for index in range(others):
        cell = maps.outward[index]
        store(maps.value, cell * LANES, load(maps.prices, cell * CELL_PRICES + GUESS))
    for lane in range(LANES):
        maps.value[maps.target * LANES + lane] = 0


@inner
def flip(maps: ValueMaps, cell: int) -> None:
    """Put a block in an empty cell, or take one away. The values are left as they are."""
    if cell == NOWHERE:
        return
    filling = maps.grid[cell] == EMPTY
    maps.grid[cell] = BLOCK if filling else EMPTY
    maps.ring_blocks[maps.ring[cell]] += 1 if filling else -1
    count = 0
    for direction in range(9):
        near = cell
        if direction < 8:
            _trace_back(maps, cell, direction)
            near += maps.steps[direction]
        if maps.grid[near] != EDGE and near != maps.target:
            maps.batch[count] = near
            count += 1
    if maps.pricing.is_learned:
        set_prices(maps, maps.batch, count)


@inner
def _trace_back(maps: ValueMaps, ahead: int, direction: int) -> None:
    """Work out the moves in this direction from all cells behind `ahead`."""
    ends, step = maps.ends, maps.steps[direction]
    slide, ram = SLIDES + direction, RAMS + direction
    cell = ahead - step
    while maps.grid[cell] != EDGE:
        here, there = cell * CELL_ENDS, ahead * CELL_ENDS
        if maps.grid[ahead] == EMPTY:
            ends[here + slide], ends[here + ram] = ends[there + slide], ends[there + ram]
        else:
            pushed = ends[there + slide] if maps.grid[ahead] == BLOCK else ahead
            ends[here + slide], ends[here + ram] = cell, pushed - step
        ahead, cell = cell, cell - step
