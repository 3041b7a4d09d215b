"""Value iteration for one target, with a proved bound on its error.

Let T be one step of perfect play: (T V)(s) = 1 + the least mean of V after a query from s. Every
query costs 1, so T(c V) - c V = 1 - c + c (T V - V) for c > 0. If no residual |T V - V| is above
r < 1, then T raises V / (1 + r) and lowers V / (1 - r), and the optimum lies between those two.
The bound holds for any V, however it was found.
"""

import math
from collections import defaultdict
from concurrent.futures import Executor
from functools import reduce
from operator import xor
from typing import Any, NamedTuple

import numpy as np

from mazekit.game.board import Cell
from mazekit.game.rules import PLACE, RAM, REMOVE, SLIDE
from mazekit.kernels.jit import no_alloc
from mazekit.kernels.vectors import (
    Floats,
    Vector,
    aligned_room,
    greater,
    lesser,
    load_wide,
    spread_wide,
    store,
)
from mazekit.optimum.layout import HALF_BITS, LANE_BITS, LANES, RAY_BITS, Layout, Transitions

RELAXATION = 1.2
"""Overshooting each step saves a third of the sweeps, but need not converge."""
RELAXED_SWEEPS = 100
"""Any later sweep is plain Gauss-Seidel, which always converges."""

ROUNDING = 6 * 2.0**-24
"""The most by which float32 sums can falsify a residual, as a share of the largest value."""

CHUNK_BITS = 7
MOST_THREADS = 16


class Iteration:
    def __init__(self, size: int, target: Cell) -> None:
        self.layout = Layout(size, target)
        self.values = aligned_room(self.layout.length)
        self._moves = self.layout.transitions()
        chunk_bits = min(CHUNK_BITS, self.layout.inner_bits)
        self._chunk_length = 1 << (self.layout.inner_bits - chunk_bits)
        self._phases = independent_chunks(chunk_bits)
        self.restart()

    def restart(self) -> None:
        self.sweeps = 0
        # The number of cells is about the mean optimum.
        self.values[:LANES] = 0
        self.values[LANES:] = self.layout.size**2

    def improve(self, threads: Executor) -> float:
        """One sweep. Returns an estimate of `error_bound`, which is no proof as values moved."""
        relaxation = RELAXATION if self.sweeps < RELAXED_SWEEPS else 1.0
        residual = self._sweep(threads, relaxation)
        self.sweeps += 1
        return self._bound(residual)

    def error_bound(self, threads: Executor) -> float:
        """No value is further than this from the optimum."""
        return self._bound(self._sweep(threads, 0.0))

    def _bound(self, residual: float) -> float:
        largest = float(self.values.max())
        residual += ROUNDING * largest
        return largest * residual / (1 - residual) if residual < 1 else math.inf

    def _sweep(self, threads: Executor, relaxation: float) -> float:
        def sweep_chunk(chunk: int) -> float:
            residuals, length = np.empty(LANES, np.float32), self._chunk_length
            sweep(self.values, self._moves, chunk * length, length, relaxation, residuals)
            return float(residuals.max())

        return max(max(threads.map(sweep_chunk, phase)) for phase in self._phases)


def independent_chunks(bits: int) -> list[list[int]]:
    """Group the chunks, each named by the top bits of its masks, by their Hamming code syndrome.

    Two chunks of a group differ in three cells or more, and a query changes at most two. So neither
    uses the other's values, and the result is the same on any number of threads.
    """
    groups = defaultdict(list)
    for chunk in range(1 << bits):
        groups[reduce(xor, (bit + 1 for bit in range(bits) if chunk >> bit & 1), 0)].append(chunk)
    return list(groups.values())


TILE = 128
"""All planes are updated for this many inner masks before moving on, while they are in cache."""


class Sums(NamedTuple):
    """Sums over some directions of one action."""

    rise: Vector
    """The next position's value less this one's."""
    changes: Vector


class ActionSums(NamedTuple):
    slide: Sums
    ram: Sums
    place: Sums
    remove: Sums


class Update(NamedTuple):
    residual: Vector
    """One query plus the mean value after it, less the value now."""
    step: Vector
    """The same, if the choice is repeated until the position changes."""


@no_alloc
def _index(place: Any, bits: int) -> int:
    index: int = place.start + (bits & place.below) + (bits >> 1 & place.above)
    return index


@no_alloc
def _add(sums: Sums, values: Floats, outcome: Any, bits: int, now: Vector, lanes: Vector) -> Sums:
    rise = load_wide(values, _index(outcome, bits)) - now
    return Sums(sums.rise + lanes * rise, sums.changes + lanes * outcome.changes)


@no_alloc
def _add_lines(
    sums: ActionSums,
    values: Floats,
    moves: Transitions,
    lines: tuple[int, int],
    bits: int,
    patterns: int,
    now: Vector,
) -> ActionSums:
    for line in range(np.uint64(lines[0]), np.uint64(lines[1])):
        pattern = patterns >> moves.pattern_shifts[line] & (1 << RAY_BITS) - 1
        outcomes = moves.outcomes[line, pattern]
        lanes = load_wide(moves.line_lanes, line * LANES)
        sums = ActionSums(
            _add(sums.slide, values, outcomes[SLIDE], bits, now, lanes),
            _add(sums.ram, values, outcomes[RAM], bits, now, lanes),
            _add(sums.place, values, outcomes[PLACE], bits, now, lanes),
            _add(sums.remove, values, outcomes[REMOVE], bits, now, lanes),
        )
    return sums


@no_alloc
def _doubled(sums: Sums) -> Sums:
    return Sums(sums.rise + sums.rise, sums.changes + sums.changes)


@no_alloc
def _choice(first: Sums, second: Sums) -> Update:
    """A coin with a die for each face, both summed as eight directions: sixteen cases in all."""
    total = first.rise + second.rise + 16.0
    return Update(total * 1 / 16, total / (first.changes + second.changes))


@no_alloc
def _better(one: Update, other: Update) -> Update:
    return Update(lesser(one.residual, other.residual), lesser(one.step, other.step))


@no_alloc
def _coin(first_four: Sums, first_eight: Sums, second_four: Sums, second_eight: Sums) -> Update:
    first_four, second_four = _doubled(first_four), _doubled(second_four)
    return _better(
        _better(_choice(first_four, second_four), _choice(first_four, second_eight)),
        _better(_choice(first_eight, second_four), _choice(first_eight, second_eight)),
    )


@no_alloc
def _best(values: Floats, moves: Transitions, number: int, inner: int, now: Vector) -> Update:
    plane, bits = moves.planes[number], inner << LANE_BITS
    low, high = inner & (1 << HALF_BITS) - 1, inner >> HALF_BITS
    patterns = moves.patterns[number, 0, low] | moves.patterns[number, 1, high]
    zero = Sums(spread_wide(0.0), spread_wide(0.0))
    nothing = ActionSums(zero, zero, zero, zero)
    four = _add_lines(nothing, values, moves, (plane.straight, plane.diagonal), bits, patterns, now)
    eight = _add_lines(four, values, moves, (plane.diagonal, plane.end), bits, patterns, now)
    return _better(
        _coin(four.slide, eight.slide, four.ram, eight.ram),
        _coin(four.place, eight.place, four.remove, eight.remove),
    )


@no_alloc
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
