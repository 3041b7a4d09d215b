"""The linear system of a walk's expected cost until it ends: (I - Q) x = the cost of one hop.

Q holds the chances of hopping between the states in which the walk goes on. If it can end from
every state, I - Q is diagonally dominant and not singular, so elimination is stable without
pivoting and no entry has to be judged "nearly zero". The order of the arithmetic is fixed, which
LAPACK's is not: results are the same on every CPU.
"""

import numpy as np
from numpy.typing import NDArray

from mazekit.kernels.jit import lean

Reals = NDArray[np.float64]

_BLOCK = 4
"""Rows subtracted in one pass; the passes are bound by memory, not by arithmetic."""


@lean
def factorise(matrix: Reals, states: int) -> None:
    """Replace the first `states` rows and columns by their LU factors."""
    for state in range(1, states):
        row = matrix[state]
        blocked = state - state % _BLOCK
        for first in range(0, blocked, _BLOCK):
            for pivot in range(first, first + _BLOCK):
                _eliminate(row, matrix[pivot], pivot, first + _BLOCK)
            _subtract_block(row, matrix, first, states)
        for pivot in range(blocked, state):
            _eliminate(row, matrix[pivot], pivot, states)


@lean
def _eliminate(row: Reals, pivot_row: Reals, pivot: int, end: int) -> None:
    if row[pivot] != 0:
        factor = row[pivot] = row[pivot] / pivot_row[pivot]
        # Unsigned indices need no check for counting from the end, so these loops vectorise.
        for column in range(np.uint64(pivot + 1), np.uint64(end)):
            row[column] -= factor * pivot_row[column]


@lean
def _subtract_block(row: Reals, matrix: Reals, first: int, end: int) -> None:
    a, b, c, d = row[first], row[first + 1], row[first + 2], row[first + 3]
    if a == 0 and b == 0 and c == 0 and d == 0:
        return
    row_a, row_b, row_c, row_d = (
        matrix[first],
        matrix[first + 1],
        matrix[first + 2],
        matrix[first + 3],
    )
    for at in range(np.uint64(first + _BLOCK), np.uint64(end)):
        row[at] -= (a * row_a[at] + b * row_b[at]) + (c * row_c[at] + d * row_d[at])


@lean
def substitute(factors: Reals, states: int, costs: Reals) -> None:
    """Replace each state's cost of one hop by its expected total cost."""
    for state in range(states):
        costs[state] -= _dot(factors[state], costs, 0, state)
    for state in range(states - 1, -1, -1):
        later = _dot(factors[state], costs, state + 1, states)
        costs[state] = (costs[state] - later) / factors[state, state]


@lean
def _dot(row: Reals, costs: Reals, first: int, end: int) -> float:
    total = 0.0
    for column in range(np.uint64(first), np.uint64(end)):
        total += row[column] * costs[column]
    return total
