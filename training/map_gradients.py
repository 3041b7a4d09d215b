"""Backpropagation through the value maps, from a position's features to the cells' prices.

The maps are close to a fixed point of `sweep.improve`, so the gradient is that of the fixed point:
each cell hands its adjoint (the loss's slope by its value) on to the cells that its value is made
of, until little is left. A pass or two for each position of a game does this on the way.
"""

from typing import NamedTuple

import numpy as np

from mazekit.kernels.jit import no_alloc, no_alloc_noinline
from mazekit.kernels.vectors import LANES, Floats, Vector, below, greater, lesser, load, store
from mazekit.strategies.champion.features import FEATURES
from mazekit.strategies.champion.network import BATCH
from mazekit.strategies.champion.sweep import ray, survey
from mazekit.strategies.champion.value_maps import (
    AIM,
    BUILD,
    CELL_PRICES,
    CREEP,
    DIG,
    FORGET,
    GUESS,
    PRICE_INPUTS,
    STEER,
    WRECK,
    Cells,
    ValueMaps,
    describe_cell,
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
    add(
        tape.price_slopes, pawn * CELL_PRICES + GUESS, load(tape.term_slopes, first * LANES) * slope
    )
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
    guess, build, forget = (
        load(prices, at + GUESS),
        load(prices, at + BUILD),
        load(prices, at + FORGET),
    )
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
