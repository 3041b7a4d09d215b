"""The linear system of a walk's expected cost until it ends: (I - Q) x = the cost of one hop.

Q holds the chances of hopping between the states in which the walk goes on. If it can end from
every state, I - Q is diagonally dominant and not singular, so elimination is stable without
pivoting and no entry has to be judged "nearly zero". The order of the arithmetic is fixed, which
LAPACK's is not: results are the same on every CPU.
"""

import numpy as np
from numpy.typing import NDArray

from mazekit.kernels.jit import no_alloc

Reals = NDArray[np.float64]

_BLOCK = 4
"""Rows subtracted in one pass; the passes are bound by memory, not by arithmetic."""


@no_alloc
def factorise(matrix: Reals, states: int) -> None:
    """Replace the first `states` rows and columns by their LU factors."""
    for first in range(0, states, _BLOCK):
        later = min(first + _BLOCK, states)
        for state in range(first + 1, later):
            for pivot in range(first, state):
                _eliminate(matrix[state], matrix[pivot], pivot, states)
        if later < states:
            _eliminate_block(matrix, first, states)


@no_alloc
def _eliminate(row: Reals, pivot_row: Reals, pivot: int, end: int) -> None:
    if row[pivot] != 0:
        factor = row[pivot] = row[pivot] / pivot_row[pivot]
        # Unsigned indices need no check for counting from the end, so these loops vectorise.
        for column in range(np.uint64(pivot + 1), np.uint64(end)):
            row[column] -= factor * pivot_row[column]


@no_alloc
def _eliminate_block(matrix: Reals, first: int, states: int) -> None:
    """Subtract four finished rows from all later ones. Most entries are zero, and are skipped."""
    i, j, k, m = first, first + 1, first + 2, first + 3
    row_a, row_b, row_c, row_d = matrix[i], matrix[j], matrix[k], matrix[m]
    last = states - 1
    while last > m and _are_zero(row_a[last], row_b[last], row_c[last], row_d[last]):
        last -= 1
    for state in range(m + 1, states):
        row = matrix[state]
        if not _are_zero(row[i], row[j], row[k], row[m]):
            a = row[i] = row[i] / row_a[i]
            b = row[j] = (row[j] - a * row_a[j]) / row_b[j]
            c = row[k] = (row[k] - a * row_a[k] - b * row_b[k]) / row_c[k]
            d = row[m] = (row[m] - a * row_a[m] - b * row_b[m] - c * row_c[m]) / row_d[m]
            for at in range(np.uint64(m + 1), np.uint64(last + 1)):
                row[at] -= (a * row_a[at] + b * row_b[at]) + (c * row_c[at] + d * row_d[at])


@no_alloc
def _are_zero(a: float, b: float, c: float, d: float) -> bool:
    return abs(a) + abs(b) + abs(c) + abs(d) == 0  # one branch in place of four


@no_alloc
def substitute(factors: Reals, states: int, costs: Reals) -> None:
    """Replace each state's cost of one hop by its expected total cost."""
    for first in range(0, states, 2):
        # Two rows at a time, since each sum must wait for its own last term.
        row, next_row = factors[first], factors[min(first + 1, states - 1)]
        total = next_total = 0.0
        for column in range(np.uint64(first)):
            total += row[column] * costs[column]
            next_total += next_row[column] * costs[column]
        costs[first] -= total
        if first + 1 < states:
            costs[first + 1] -= next_total + next_row[first] * costs[first]
    for state in range(states - 1, -1, -1):
        later = _dot(factors[state], costs, state + 1, states)
        costs[state] = (costs[state] - later) / factors[state][state]


@no_alloc
def _dot(row: Reals, costs: Reals, first: int, end: int) -> float:
    total = 0.0
    for column in range(np.uint64(first), np.uint64(end)):
        total += row[column] * costs[column]
    return total
