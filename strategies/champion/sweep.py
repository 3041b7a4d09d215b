"""Gauss-Seidel value iteration on the maps, most often where the pawn may soon be."""

from typing import NamedTuple

import numpy as np

from mazekit.kernels.jit import no_alloc, no_alloc_noinline
from mazekit.kernels.vectors import LANES, Vector, greater, lesser, load, store
from mazekit.strategies.champion.value_maps import (
    AIM,
    BUILD,
    CELL_PRICES,
    CREEP,
    DIG,
    FORGET,
    MAX_BUSY,
    STEER,
    WRECK,
    ValueMaps,
)
from mazekit.strategies.move_ends import CELL_ENDS, RAMS, SLIDES

DISCOUNT = 0.85
LEAST_TRAFFIC = 0.003


@no_alloc_noinline
def spread_traffic(maps: ValueMaps, pawn: int) -> int:
    """Fill `traffic` and `busy`. Returns the number of busy cells.

    Traffic is where the pawn may soon be: the discounted visits of a mover with random dice.
    """
    traffic, waiting, queue, cells = maps.traffic, maps.waiting, maps.busy, maps.cells
    for cell in range(cells):
        traffic[cell] = waiting[cell] = 0
    waiting[pawn], queue[0] = 1, pawn
    done, queued, room = 0, 1, min(MAX_BUSY, cells)
    while done < queued:
        cell = queue[done]
        done += 1
        share = waiting[cell] * np.float32(DISCOUNT / 24)
        waiting[cell] = 0
        for direction in range(8):
            amount, at = share + share if direction < 4 else share, cell * CELL_ENDS + direction
            for end in maps.ends[at + SLIDES], maps.ends[at + RAMS]:
                before = waiting[end]
                waiting[end] = after = before + amount
                traffic[end] += amount
                crossed = (before < np.float32(LEAST_TRAFFIC)) & (
                    after >= np.float32(LEAST_TRAFFIC)
                )
                queue[queued] = end  # the queue has a spare place, which saves a branch
                queued += crossed & (queued < room)
    kept = 0
    for index in range(queued):  # only each cell's first mention is kept
        queue[kept] = cell = queue[index]
        kept += waiting[cell] >= 0
        waiting[cell] = -1
    return kept


class Survey(NamedTuple):
    """Of the four straight or the four diagonal directions from a cell."""

    slides: Vector  # the sum of the values after SLIDE
    rams: Vector  # and after RAM, which also loses the stop that its block made
    best: Vector  # the best stop, if a neighbour may be dug away
    nearest: Vector  # the best neighbour


@no_alloc_noinline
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


@no_alloc
def _update(maps: ValueMaps, cell: int, at: int, is_learned: bool) -> None:
    """A cell is worth a query more than the mean of where moves end. `at` is where its prices are.

    The pawn can also steer, by digging and blocking, which draws the value towards the best stop.
    And it can stay to build, which draws the value towards a guess, or towards the best neighbour,
    to which it may creep.
    """
    prices, guess = maps.prices, load(maps.guess, cell * LANES)
    straight = survey(maps, cell, 0, at, is_learned)
    diagonal = survey(maps, cell, 4, at, is_learned)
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


@no_alloc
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


@no_alloc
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
