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

import numpy as np

from mazekit.game.board import Cell
from mazekit.kernels.vectors import aligned_room
from mazekit.optimum.layout import LANES, Layout
from mazekit.optimum.sweep import sweep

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
