"""Gauss-Seidel value iteration on the maps."""

from typing import NamedTuple

import numpy as np

from mazekit.kernels.vectors import LANES, Vector, greater, lesser, load, store
from mazekit.strategies.champion.kernels import inner, pasted
from mazekit.strategies.champion.value_maps import (
    AIM,
    BUILD,
    CELL_PRICES,
    CREEP,
    DIG,
    FORGET,
    STEER,
    WRECK,
    ValueMaps,
)
from mazekit.strategies.move_ends import CELL_ENDS, RAMS, SLIDES


class Survey(NamedTuple):
    """Of the four straight or the four diagonal directions from a cell."""

    slides: Vector  # the sum of the values after SLIDE
    rams: Vector  # and after RAM, which also loses the stop that its block made
    best: Vector  # the best stop, if a neighbour may be dug away
    nearest: Vector  # the best neighbour


@inner
def improve(maps: ValueMaps, sweeps: int, busy_sweeps: int, busy: int) -> None:
    """Go on from the present values: over the whole board, then over the `busy` cells."""
    for sweep in range(sweeps + busy_sweeps):
        cells = maps.outward if sweep < sweeps else maps.busy
        for index in range(maps.outward_count if sweep < sweeps else busy):
            cell = cells[index]
            if cell == maps.target:
                continue
            # Two copies, so that fixed prices pay nothing for the terms that they lack.
            if maps.pricing.is_learned:
                _update(maps, cell, cell * CELL_PRICES, True)
            else:
                _update(maps, cell, maps.outward[0] * CELL_PRICES, False)


@pasted
def _update(maps: ValueMaps, cell: int, at: int, is_learned: bool) -> None:
    """A cell is worth a query more than the mean of where moves end. `at` is where its prices are.

    The pawn can also steer, by digging and blocking, which draws the value towards the best stop.
    And it can stay to build, which draws the value towards a guess, or towards the best neighbour,
    to which it may creep.
    """
    prices, guess = maps.prices, load(maps.guess, cell * LANES)
    straight, diagonal = (
        survey(maps, cell, 0, at, is_learned),
        survey(maps, cell, 4, at, is_learned),
    )
    slides = lesser(straight.slides, (straight.slides + diagonal.slides) * 0.5)
    rams = lesser(straight.rams, (straight.rams + diagonal.rams) * 0.5)
    move = (slides + rams) * 0.125 + 1.0
    best = lesser(straight.best, diagonal.best + load(prices, at + DIG) * 0.5)
    move += lesser(load(prices, at + STEER) + (best - move) * load(prices, at + AIM), 0.0)
    if is_learned:
        guess += (lesser(straight.nearest, diagonal.nearest) - guess) * load(prices, at + CREEP)
    gap = guess - move
    pull = lesser(gap * load(prices, at + BUILD), gap * load(prices, at + FORGET))
    store(maps.value, cell * LANES, move + pull)


@pasted
def survey(maps: ValueMaps, cell: int, first: int, at: int, is_learned: bool) -> Survey:
    dig = load(maps.prices, at + DIG)
    slides, rams, best, nearest = ray(maps, cell, first, dig)
    losses, best = greater(rams - slides, 0.0), lesser(rams, best)
    for direction in range(first + 1, first + 4):
        slid, rammed, opened, beside = ray(maps, cell, direction, dig)
        slides, rams, losses = slides + slid, rams + rammed, losses + greater(rammed - slid, 0.0)
        best, nearest = lesser(best, lesser(rammed, opened)), lesser(nearest, beside)
    if is_learned:
        rams += losses * load(maps.prices, at + WRECK)
    return Survey(slides, rams, best, nearest)


@pasted
def ray(
    maps: ValueMaps, cell: int, direction: int, dig: Vector
) -> tuple[Vector, Vector, Vector, Vector]:
    """The values after SLIDE, after RAM, after digging and sliding, and of the neighbour."""
    value, ends, ahead = maps.value, maps.ends, cell + maps.steps[direction]
    digging = dig * np.float32(maps.grid[ahead])
    return (
        load(value, ends[cell * CELL_ENDS + SLIDES + direction] * LANES),
        load(value, ends[cell * CELL_ENDS + RAMS + direction] * LANES),
        load(value, ends[ahead * CELL_ENDS + SLIDES + direction] * LANES) + digging,
        load(value, ahead * LANES),
    )
