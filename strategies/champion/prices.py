"""Each cell's prices, from a small network that sees its neighbours and where it lies."""

import numpy as np

from mazekit.game.grid import BLOCK
from mazekit.kernels.vectors import LANES, greater, lesser, load, store
from mazekit.strategies.champion.frame import GEOMETRY_ITEMS, margins, nearness, orient
from mazekit.strategies.champion.kernels import inner
from mazekit.strategies.champion.network import BATCH, run
from mazekit.strategies.champion.value_maps import CELL_PRICES, GUESS, Cells, ValueMaps

# Where each group starts in a row of the network's inputs.
DENSITY = GEOMETRY_ITEMS
MARGINS = DENSITY + 2
TARGET_MARGINS = MARGINS + 4 * 3
NEIGHBOURS = TARGET_MARGINS + 2
PRICE_INPUTS = NEIGHBOURS + 9

FINISH_RADIUS = 2.5
SQUARINGS = 4
MAX_OUTPUT = 8.0


@inner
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


@inner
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
