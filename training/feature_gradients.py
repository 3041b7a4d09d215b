"""The logarithm of a successor's cost, as a linear function of the values that it was made of."""

import numpy as np

from mazekit.game.board import BLOCK, EDGE, EMPTY
from mazekit.kernels.jit import compiled, no_alloc, no_alloc_noinline
from mazekit.kernels.vectors import (
    LANES,
    WIDE,
    Floats,
    Vector,
    below,
    greater,
    lesser,
    load,
    load_wide,
    store,
)
from mazekit.strategies.champion.features import (
    CHANGE_ITEMS,
    CHANGES,
    FEATURES,
    LEVELS,
    PAWN_RAYS,
    RAY_ITEMS,
    TARGET_RAYS,
    exit_from,
    inflow,
    step_in,
    unit_of,
)
from mazekit.strategies.champion.network import BATCH, Network
from mazekit.strategies.champion.node import Node
from mazekit.strategies.champion.value_maps import NOWHERE, ValueMaps, orient
from mazekit.strategies.move_ends import CELL_ENDS, SLIDES
from training.map_gradients import MOST_TERMS, Tape


@compiled(_nrt=False, fastmath=True)
def _reverse_network(network: Network, row: int, slopes: Floats, gathered: Floats) -> None:
    """The output's slopes by every layer's inputs; for the first, by those that hold values."""
    weights, sink = 0, network.results // BATCH
    for layer in range(network.depth):
        weights += (network.inputs[layer] + 1) * network.outputs[layer]
    for unit in range(network.inputs[network.depth]):
        slopes[sink + unit] = unit == 0
    for layer in range(network.depth - 1, -1, -1):
        inputs, outputs = network.inputs[layer], network.outputs[layer]
        weights -= (inputs + 1) * outputs
        source = sink - inputs
        for unit in range(network.inputs[layer + 1] - outputs):
            slopes[sink + unit] -= slopes[sink + outputs + unit]
        for item in range(inputs if layer else TARGET_RAYS):
            total = np.float32(0)
            if layer == 0 or network.signals[BATCH * source + row * inputs + item] > 0:
                # Summing panel by panel would round differently, and so train other weights.
                for column in range(0, outputs, WIDE):
                    at = weights + column * (inputs + 1) + item * WIDE
                    store(gathered, column, load_wide(network.weights, at))
                for unit in range(outputs):
                    total += gathered[unit] * slopes[sink + unit]
            slopes[source + item] = total
        sink = source


@no_alloc
def _reverse_contrast(
    network: Network, row: int, tape: Tape, item: int, here: Vector
) -> tuple[Vector, Vector]:
    """The slopes by the gap, and by `here` for its part in the unit."""
    contrast = load(network.signals, row * FEATURES + item)
    slack = 1.0 - greater(contrast, 0.0 - contrast)
    common = load(tape.feature_slopes, item) * slack / unit_of(here)
    return common * slack, common * contrast * -0.25


@no_alloc
def _note(tape: Tape, terms: int, cell: int, slope: Vector) -> int:
    tape.term_cells[terms] = cell
    store(tape.term_slopes, terms * LANES, slope)
    return terms + 1


@no_alloc_noinline
def linearise(
    maps: ValueMaps, network: Network, node: Node, row: int, tape: Tape, place: int
) -> None:
    """`features.describe` backwards, just after `expand`, into this sibling's place on the tape."""
    _reverse_network(network, row, tape.feature_slopes, tape.weights_of_input)
    grid, value, border = maps.grid, maps.value, maps.grid[NOWHERE]
    pawn, emptied, filled = node.pawn[row], node.emptied[row], node.filled[row]
    grid[emptied], grid[filled], grid[NOWHERE] = EMPTY, BLOCK, border
    frame = orient(maps, pawn, tape.scratch, 0)
    here = best = load(value, pawn * LANES)
    rises = straight_rises = here * 0.0
    ways = straight_ways = 0
    for direction in range(8):
        if direction == 4:
            straight_rises, straight_ways = rises, ways
        step = step_in(frame, direction)
        if grid[pawn + step] != EDGE:
            _, stop, _, ram_end = exit_from(maps, pawn, step)
            opened, rammed = load(value, stop * LANES), load(value, ram_end * LANES)
            is_open = grid[pawn + step] == EMPTY
            rises += (opened - here) * np.float32(is_open) + rammed - here
            ways += np.int64(is_open) + (ram_end != pawn)
            best = lesser(best, lesser(opened, rammed))
    straight, every = (
        (straight_rises + 8.0) / (straight_ways + 0.25),
        (rises + 16.0) / (ways + 0.25),
    )

    by_estimate, uncapped = (
        1 / (LANES * node.estimate[row]),
        below(lesser(straight, every), unit_of(here)),
    )
    by_here = (1.25 - uncapped * 0.25) * by_estimate
    by_here += load(tape.feature_slopes, LEVELS) * 30.0 / ((here + 30.0) * (here + 30.0))
    by_here += load(tape.feature_slopes, LEVELS + LANES) * 400.0 / ((here + 400.0) * (here + 400.0))
    by_moving, by_unit = _reverse_contrast(network, row, tape, LEVELS + 2 * LANES, here)
    by_guess, by_other_unit = _reverse_contrast(network, row, tape, LEVELS + 3 * LANES, here)
    by_best, by_last_unit = _reverse_contrast(network, row, tape, LEVELS + 4 * LANES, here)
    by_here += by_unit + by_other_unit + by_last_unit - by_guess
    terms = _note(tape, place * MOST_TERMS, pawn, by_guess)
    by_moving += uncapped * by_estimate
    by_every = by_moving * below(every, straight)
    by_rise = by_every / (ways + 0.25) + (by_moving - by_every) / (straight_ways + 0.25)
    by_best = by_best * below(best, here)

    # From here on, a slope by a cell's gap to `here` is noted for the cell and taken off `here`.
    for direction in range(8):
        if direction == 4:
            by_rise = by_every / (ways + 0.25)
        step = step_in(frame, direction)
        if grid[pawn + step] == EDGE:
            continue
        _, stop, _, ram_end = exit_from(maps, pawn, step)
        for part in range(3):
            cell = (stop, ram_end, pawn + step)[part]
            item = PAWN_RAYS + direction * RAY_ITEMS + part * LANES
            by_gap, by_unit = _reverse_contrast(network, row, tape, item, here)
            if part < 2:
                to_best = by_best * (1.0 - below(best, load(value, cell * LANES)))
                by_best = by_best - to_best
                by_gap += to_best + by_rise * np.float32(part == 1 or grid[pawn + step] == EMPTY)
            by_here += by_unit - by_gap
            terms = _note(tape, terms, cell, by_gap)
    for second in range(2):
        cell, item = filled if second else emptied, CHANGES + second * CHANGE_ITEMS
        if cell == NOWHERE:
            continue
        by_effect, by_unit = _reverse_contrast(network, row, tape, item, here)
        by_promise, by_other_unit = _reverse_contrast(network, row, tape, item + LANES, here)
        by_best, by_last_unit = _reverse_contrast(network, row, tape, item + 2 * LANES, here)
        by_here += by_unit + by_other_unit + by_last_unit
        best = here
        for direction in range(8):
            step = maps.steps[direction]
            if grid[cell - step] == EMPTY and grid[cell - 2 * step] == EMPTY:
                best = lesser(best, load(value, (cell - step) * LANES))
        by_best = by_best * below(best, here)
        for direction in range(8):
            step = maps.steps[direction]
            if grid[cell - step] == EMPTY and grid[cell - 2 * step] == EMPTY:
                traffic = inflow(maps, cell - step, direction)
                stopped = load(value, (cell - step) * LANES)
                to_best = by_best * (1.0 - below(best, stopped))
                by_gap = by_promise * below(stopped, here) * traffic + to_best
                by_best, by_here = by_best - to_best, by_here - by_gap
                terms = _note(tape, terms, cell - step, by_gap + by_effect * traffic)
                passed = maps.ends[cell * CELL_ENDS + SLIDES + direction]
                terms = _note(tape, terms, passed, 0.0 - by_effect * traffic)
    grid[emptied], grid[filled], grid[NOWHERE] = BLOCK, EMPTY, border
    tape.term_ends[place] = _note(tape, terms, pawn, by_here)
