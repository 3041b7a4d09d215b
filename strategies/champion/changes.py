"""Keeping the maps' moves and prices in step with the blocks."""

from mazekit.game.grid import BLOCK, EDGE, EMPTY
from mazekit.kernels.vectors import LANES, load, store
from mazekit.strategies.champion.kernels import inner, pasted
from mazekit.strategies.champion.prices import set_prices
from mazekit.strategies.champion.value_maps import CELL_PRICES, GUESS, NOWHERE, ValueMaps
from mazekit.strategies.move_ends import fill_ends, mend_ends


@pasted
def prepare(maps: ValueMaps) -> None:
    """Work out all moves and prices. Each value starts as its cell's guess."""
    fill_ends(maps.ends, maps.grid, maps.width)
    set_prices(maps, maps.outward, maps.outward_count)
    for index in range(maps.outward_count):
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
    mend_ends(maps.ends, maps.grid, maps.width, cell)
    count = 0
    for direction in range(9):
        near = cell + maps.steps[direction] if direction < 8 else cell
        if maps.grid[near] != EDGE and near != maps.target:
            maps.batch[count] = near
            count += 1
    if maps.pricing.is_learned:
        set_prices(maps, maps.batch, count)
