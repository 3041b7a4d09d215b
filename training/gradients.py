"""Backpropagation through the value maps, from a position's features to the cells' prices.

The maps are close to a fixed point of `sweep.improve`, so the gradient is that of the fixed point:
each cell hands its adjoint (the loss's slope by its value) on to the cells that its value is made
of, until little is left. A pass or two for each position of a game does this on the way.
"""

from typing import NamedTuple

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
from mazekit.strategies.champion.sweep import ray, survey
from mazekit.strategies.champion.value_maps import (
    AIM,
    BUILD,
    CELL_PRICES,
    CREEP,
    DIG,
    FORGET,
    GUESS,
    NOWHERE,
    PRICE_INPUTS,
    STEER,
    WRECK,
    Cells,
    ValueMaps,
    describe_cell,
    orient,
)
from mazekit.strategies.move_ends import CELL_ENDS, RAMS, SLIDES

LEAST_ADJOINT = 0.001
"""A cell keeps its adjoint until that, times its value, is worth handing on."""

MOST_TERMS = 64
SIBLINGS = 5
"""Of each position's successors, this many are learned from side by side."""


class Tape(NamedTuple):
    """Room for one game's gradients; all zero between games. By cell, unless noted."""

    adjoint: Floats
    touched: Cells  # whether the adjoint has changed since the cell's last turn
    price_slopes: Floats
    priced: Cells  # whether there are any
    feature_slopes: Floats  # by signal of the value network, as if its batch had one row
    weights_of_input: Floats  # one row of a layer, gathered from its panels
    # For each sibling, the logarithm of its cost as a linear function of up to MOST_TERMS terms.
    # The first term is the pawn's guess, and the others are cells' values.
    term_cells: Cells
    term_slopes: Floats
    term_ends: Cells  # by sibling
    kept_features: Floats  # the root's, which look-ahead overwrites
    scratch: Floats
    inputs: Floats  # rows of the price network's inputs, for the learner
    output_slopes: Floats  # and the loss's slopes by its outputs
    rows: Cells  # one number: how many are filled


def new_tape(cells: int, rows: int) -> Tape:
    return Tape(
        adjoint=np.zeros(cells * LANES, np.float32),
        touched=np.zeros(cells, np.int32),
        price_slopes=np.zeros(cells * CELL_PRICES, np.float32),
        priced=np.zeros(cells, np.int32),
        feature_slopes=np.zeros(2048, np.float32),
        weights_of_input=np.zeros(1024, np.float32),
        term_cells=np.zeros(SIBLINGS * MOST_TERMS, np.int32),
        term_slopes=np.zeros(SIBLINGS * MOST_TERMS * LANES, np.float32),
        term_ends=np.zeros(SIBLINGS, np.int32),
        kept_features=np.zeros(BATCH * FEATURES, np.float32),
        scratch=np.zeros(LANES, np.float32),
        inputs=np.zeros(rows * PRICE_INPUTS, np.float32),
        output_slopes=np.zeros(rows * CELL_PRICES, np.float32),
        rows=np.zeros(1, np.int32),
    )


@no_alloc
def add(array: Floats, at: int, amount: Vector) -> None:
    store(array, at, load(array, at) + amount)


@no_alloc
def push(tape: Tape, cell: int, amount: Vector) -> None:
    add(tape.adjoint, cell * LANES, amount)
    tape.touched[cell] = 1


@no_alloc_noinline
def charge(tape: Tape, sibling: int, slope: float) -> None:
    """`slope` is the loss's, by the logarithm of this sibling's cost."""
    first = sibling * MOST_TERMS
    pawn = tape.term_cells[first]
    by_guess = load(tape.term_slopes, first * LANES) * slope
    add(tape.price_slopes, pawn * CELL_PRICES + GUESS, by_guess)
    tape.priced[pawn] = 1
    for term in range(first + 1, tape.term_ends[sibling]):
        push(tape, tape.term_cells[term], load(tape.term_slopes, term * LANES) * slope)


@no_alloc_noinline
def hand_on(maps: ValueMaps, tape: Tape) -> None:
    """One pass, towards the target, as most adjoints flow that way."""
    for index in range((maps.width - 2) ** 2 - 2, -1, -1):
        cell = maps.outward[index]
        if not tape.touched[cell]:
            continue
        tape.touched[cell] = 0
        adjoint = load(tape.adjoint, cell * LANES)
        store(tape.scratch, 0, greater(adjoint, 0.0 - adjoint) * load(maps.value, cell * LANES))
        size = np.float32(0)
        for lane in range(LANES):
            size += tape.scratch[lane]
        if size > LEAST_ADJOINT:
            store(tape.adjoint, cell * LANES, adjoint * 0.0)
            tape.priced[cell] = 1
            _reverse_update(maps, tape, cell, adjoint)


@no_alloc
def _reverse_update(maps: ValueMaps, tape: Tape, cell: int, adjoint: Vector) -> None:
    """`sweep.improve` for one cell, forwards and then backwards."""
    prices, slopes, at = maps.prices, tape.price_slopes, cell * CELL_PRICES
    guess = load(prices, at + GUESS)
    build, forget = load(prices, at + BUILD), load(prices, at + FORGET)
    aim, creep, wreck = load(prices, at + AIM), load(prices, at + CREEP), load(prices, at + WRECK)
    straight, diagonal = survey(maps, cell, 0, at, True), survey(maps, cell, 4, at, True)
    slides = lesser(straight.slides, (straight.slides + diagonal.slides) * 0.5)
    rams = lesser(straight.rams, (straight.rams + diagonal.rams) * 0.5)
    move = (slides + rams) * 0.125 + 1.0
    best = lesser(straight.best, diagonal.best + load(prices, at + DIG) * 0.5)
    steering = lesser(load(prices, at + STEER) + (best - move) * aim, 0.0)
    nearest = lesser(straight.nearest, diagonal.nearest)
    gap = guess + (nearest - guess) * creep - move - steering

    builds = below(gap * build, gap * forget)
    by_gap = adjoint * (forget + builds * (build - forget))
    by_steering = (adjoint - by_gap) * below(steering, 0.0)
    by_best = by_steering * aim
    by_sum = (adjoint - by_gap - by_best) * 0.125
    add(slopes, at + BUILD, adjoint * gap * builds)
    add(slopes, at + FORGET, adjoint * gap * (1.0 - builds))
    add(slopes, at + GUESS, by_gap * (1.0 - creep))
    add(slopes, at + CREEP, by_gap * (nearest - guess))
    add(slopes, at + STEER, by_steering)
    add(slopes, at + AIM, by_steering * (best - move))

    diagonal_slides = by_sum * below(slides, straight.slides) * 0.5
    diagonal_rams = by_sum * below(rams, straight.rams) * 0.5
    diagonal_best = by_best * below(best, straight.best)
    by_slide, by_ram, least = by_sum - diagonal_slides, by_sum - diagonal_rams, straight.best
    by_best, by_nearest = by_best - diagonal_best, by_gap * creep
    by_dig, by_wreck = diagonal_best * 0.5, adjoint * 0.0
    for direction in range(8):
        if direction == 4:
            by_slide, by_ram = diagonal_slides, diagonal_rams
            by_best, least = diagonal_best, diagonal.best
        slid, rammed, opened, beside = ray(maps, cell, direction, load(prices, at + DIG))
        # A minimum's slope goes to the first of the terms that reach it.
        to_rammed = by_best * (1.0 - below(least, rammed))
        to_opened = (by_best - to_rammed) * (1.0 - below(least, opened))
        to_beside = by_nearest * (1.0 - below(nearest, beside))
        by_best, by_nearest = by_best - to_rammed - to_opened, by_nearest - to_beside
        by_loss = by_ram * below(slid, rammed)
        ahead, ends = cell + maps.steps[direction], cell * CELL_ENDS + direction
        by_wreck += by_loss * (rammed - slid)
        by_dig += to_opened * np.float32(maps.grid[ahead])
        push(tape, maps.ends[ends + SLIDES], by_slide - by_loss * wreck)
        push(tape, maps.ends[ends + RAMS], by_ram + by_loss * wreck + to_rammed)
        push(tape, maps.ends[ahead * CELL_ENDS + SLIDES + direction], to_opened)
        push(tape, ahead, to_beside)
    add(slopes, at + DIG, by_dig)
    add(slopes, at + WRECK, by_wreck)


@no_alloc_noinline
def collect(maps: ValueMaps, tape: Tape, cell: int) -> None:
    """Turn the cell's slopes into a row for the learner, before its prices change."""
    if not tape.priced[cell]:
        return
    row, tape.priced[cell] = tape.rows[0], 0
    tape.rows[0] += 1
    describe_cell(maps, cell, 0)
    for item in range(PRICE_INPUTS):
        tape.inputs[row * PRICE_INPUTS + item] = maps.pricing.network.signals[item]
    for place in range(0, CELL_PRICES, LANES):
        at = cell * CELL_PRICES + place
        price, slope = load(maps.prices, at), load(tape.price_slopes, at)
        by_output = slope * price * (1.0 - price * load(maps.pricing.softness, place))
        store(tape.output_slopes, row * CELL_PRICES + place, by_output)
        store(tape.price_slopes, at, price * 0.0)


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
    """`features.describe` backwards, just after `expand`, into this sibling's place on the tape.

    That is the logarithm of its cost, as a linear function of the values that it was made of.
    """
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
    straight = (straight_rises + 8.0) / (straight_ways + 0.25)
    every = (rises + 16.0) / (ways + 0.25)

    by_estimate = 1 / (LANES * node.estimate[row])
    uncapped = below(lesser(straight, every), unit_of(here))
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
