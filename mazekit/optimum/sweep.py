"""The Gauss-Seidel sweep, over sixteen positions at a time. `layout` explains the words."""

from typing import Any, NamedTuple

import numpy as np

from mazekit.game.rules import PLACE, RAM, REMOVE, SLIDE
from mazekit.kernels.jit import lean
from mazekit.kernels.vectors import Floats, Vector, greater, lesser, load_wide, spread_wide, store
from mazekit.optimum.layout import HALF_BITS, LANE_BITS, LANES, RAY_BITS, Transitions

TILE = 128
"""All planes are updated for this many inner masks before moving on, while they are in cache."""


class Tally(NamedTuple):
    """Sums over some directions of one action."""

    rise: Vector
    """The next position's value less this one's."""
    changes: Vector


class Tallies(NamedTuple):
    slide: Tally
    ram: Tally
    place: Tally
    remove: Tally


class Verdict(NamedTuple):
    residual: Vector
    """One query plus the mean value after it, less the value now."""
    step: Vector
    """The same, if the choice is repeated until the position changes."""


@lean
def _index(place: Any, bits: int) -> int:
    index: int = place.start + (bits & place.below) + (bits >> 1 & place.above)
    return index


@lean
def _add(
    tally: Tally, values: Floats, outcome: Any, bits: int, now: Vector, lanes: Vector
) -> Tally:
    rise = load_wide(values, _index(outcome, bits)) - now
    return Tally(tally.rise + lanes * rise, tally.changes + lanes * outcome.changes)


@lean
def _add_lines(
    sums: Tallies,
    values: Floats,
    moves: Transitions,
    lines: tuple[int, int],
    bits: int,
    patterns: int,
    now: Vector,
) -> Tallies:
    for line in range(np.uint64(lines[0]), np.uint64(lines[1])):
        pattern = patterns >> moves.pattern_shifts[line] & (1 << RAY_BITS) - 1
        outcomes = moves.outcomes[line, pattern]
        lanes = load_wide(moves.line_lanes, line * LANES)
        sums = Tallies(
            _add(sums.slide, values, outcomes[SLIDE], bits, now, lanes),
            _add(sums.ram, values, outcomes[RAM], bits, now, lanes),
            _add(sums.place, values, outcomes[PLACE], bits, now, lanes),
            _add(sums.remove, values, outcomes[REMOVE], bits, now, lanes),
        )
    return sums


@lean
def _doubled(tally: Tally) -> Tally:
    return Tally(tally.rise + tally.rise, tally.changes + tally.changes)


@lean
def _choice(first: Tally, second: Tally) -> Verdict:
    """A coin with a die for each face, both tallied as eight directions: sixteen cases in all."""
    total = first.rise + second.rise + 16.0
    return Verdict(total * 1 / 16, total / (first.changes + second.changes))


@lean
def _better(one: Verdict, other: Verdict) -> Verdict:
    return Verdict(lesser(one.residual, other.residual), lesser(one.step, other.step))


@lean
def _coin(
    first_four: Tally, first_eight: Tally, second_four: Tally, second_eight: Tally
) -> Verdict:
    first_four, second_four = _doubled(first_four), _doubled(second_four)
    return _better(
        _better(_choice(first_four, second_four), _choice(first_four, second_eight)),
        _better(_choice(first_eight, second_four), _choice(first_eight, second_eight)),
    )


@lean
def _best(values: Floats, moves: Transitions, number: int, inner: int, now: Vector) -> Verdict:
    plane, bits = moves.planes[number], inner << LANE_BITS
    low, high = inner & (1 << HALF_BITS) - 1, inner >> HALF_BITS
    patterns = moves.patterns[number, 0, low] | moves.patterns[number, 1, high]
    zero = Tally(spread_wide(0.0), spread_wide(0.0))
    nothing = Tallies(zero, zero, zero, zero)
    four = _add_lines(nothing, values, moves, (plane.straight, plane.diagonal), bits, patterns, now)
    eight = _add_lines(four, values, moves, (plane.diagonal, plane.end), bits, patterns, now)
    return _better(
        _coin(four.slide, eight.slide, four.ram, eight.ram),
        _coin(four.place, eight.place, four.remove, eight.remove),
    )


@lean
def sweep(
    values: Floats, moves: Transitions, first: int, count: int, relaxation: float, residuals: Floats
) -> None:
    """Move the values of `count` inner masks by `relaxation` times their step; 0 only measures.

    `residuals` receives each lane's largest absolute residual.
    """
    largest = zero = spread_wide(0.0)
    for tile in range(first, first + count, TILE):
        for number in range(len(moves.planes)):
            plane = moves.planes[number]
            for inner in range(tile, min(tile + TILE, first + count)):
                if inner << LANE_BITS & plane.own_bit:
                    continue
                index = _index(plane, inner << LANE_BITS)
                now = load_wide(values, index)
                best = _best(values, moves, number, inner, now)
                store(values, index, now + relaxation * best.step)
                largest = greater(largest, greater(best.residual, zero - best.residual))
    store(residuals, 0, largest)
