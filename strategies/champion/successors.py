"""Everything that one query can lead to, with its cost in queries."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazekit.game import rules
from mazekit.game.grid import BLOCK, EMPTY
from mazekit.kernels.jit import inlined
from mazekit.strategies.champion.features import describe
from mazekit.strategies.champion.kernels import inner
from mazekit.strategies.champion.network import Activations, Network, factor, new_activations, run
from mazekit.strategies.champion.plan import NOWHERE, Plan

MAX_SUCCESSORS = 24
WON, UNCHANGED = MAX_SUCCESSORS, MAX_SUCCESSORS + 1
"""Outcomes that need no valuing. All others number a new position."""

OUTCOMES = UNCHANGED + 1

Costs = NDArray[np.float64]
Indices = NDArray[np.int64]


class Successors(NamedTuple):
    outcome: Indices  # by action and direction
    pawn: Indices  # by outcome, as are the rest
    emptied: Indices  # the cell that lost its block, or NOWHERE
    filled: Indices
    estimate: Costs  # the queries left, as the plans see it
    cost: Costs  # and as the network does
    activations: Activations


def new_successors(network: Network) -> Successors:
    pawn, emptied, filled = np.zeros((3, OUTCOMES), np.int64)
    estimate, cost = np.zeros((2, OUTCOMES))
    activations = new_activations(network, MAX_SUCCESSORS)
    outcome = np.zeros((4, 8), np.int64)
    return Successors(outcome, pawn, emptied, filled, estimate, cost, activations)


@inner
def appraise(plan: Plan, pawn: int, network: Network, successors: Successors) -> int:
    """Fill `successors`, and return the number of new positions."""
    count = 0
    for direction in range(8):
        for action in range(4):
            count += _try_query(plan, pawn, action, direction, successors, count)
    run(network, successors.activations, count)
    for row in range(count):
        scale = factor(network, successors.activations, row)
        successors.cost[row] = successors.estimate[row] * scale
    return count


@inlined
def _try_query(
    plan: Plan, pawn: int, action: int, direction: int, successors: Successors, row: int
) -> bool:
    """Note the query's outcome. If it is a new position, describe it in `row` and say so."""
    grid, step = plan.grid, plan.steps[direction]
    stop, emptied, filled = pawn, NOWHERE, NOWHERE
    if action == rules.PLACE and grid[pawn + step] == EMPTY:
        filled = pawn + step
    elif action == rules.REMOVE and grid[pawn + step] == BLOCK:
        emptied = pawn + step
    elif action == rules.SLIDE:
        stop = plan.slide[pawn, direction]
    elif action == rules.RAM:
        slid, stop = plan.slide[pawn, direction], plan.ram[pawn, direction]
        if stop == slid:
            successors.outcome[action, direction] = successors.outcome[rules.SLIDE, direction]
            return False
        emptied, filled = slid + step, stop + step
    if stop == plan.target or (stop == pawn and emptied == filled):
        successors.outcome[action, direction] = WON if stop == plan.target else UNCHANGED
        return False
    successors.outcome[action, direction] = row
    successors.pawn[row], successors.emptied[row], successors.filled[row] = stop, emptied, filled
    border = grid[NOWHERE]
    grid[emptied], grid[filled], grid[NOWHERE] = EMPTY, BLOCK, border
    features = successors.activations.features[row]
    successors.estimate[row] = describe(plan, stop, emptied, filled, features)
    grid[emptied], grid[filled], grid[NOWHERE] = BLOCK, EMPTY, border
    return True
