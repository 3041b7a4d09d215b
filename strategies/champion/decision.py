"""One decision: value everything that a query can lead to, and take the best coin and dice."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazekit.game import rules
from mazekit.game.grid import BLOCK, EMPTY
from mazekit.strategies.champion.features import describe
from mazekit.strategies.champion.network import Activations, Network, factor, new_activations, run
from mazekit.strategies.champion.plan import NOWHERE, Plan
from mazekit.strategies.champion.vectors import inner

MAX_SUCCESSORS = 24
WON, UNCHANGED = MAX_SUCCESSORS, MAX_SUCCESSORS + 1
"""Outcomes that need no valuing. All others are rows of `Successors`."""


Costs = NDArray[np.float64]


class Successors(NamedTuple):
    outcome: NDArray[np.int64]  # by action and direction
    pawn: NDArray[np.int64]  # by outcome, as are the rest
    flipped: NDArray[np.int64]  # the cell that PLACE or REMOVE changed, or NOWHERE
    estimate: Costs  # the queries left, as the plans see it
    cost: Costs  # and as the network does
    activations: Activations


class Choice(NamedTuple):
    cost: float
    coin: int
    first_die: int  # for the coin's first face, SLIDE or PLACE
    second_die: int


def new_successors(network: Network) -> Successors:
    return Successors(
        np.zeros((4, 8), np.int64),
        np.zeros(UNCHANGED + 1, np.int64),
        np.zeros(UNCHANGED + 1, np.int64),
        np.zeros(UNCHANGED + 1),
        np.zeros(UNCHANGED + 1),
        new_activations(network, MAX_SUCCESSORS),
    )


@inner
def appraise(plan: Plan, pawn: int, network: Network, successors: Successors) -> int:
    """Fill `successors`, and return how many there are."""
    count = 0
    for direction in range(8):
        for action in range(4):
            count += _try_query(plan, pawn, action, direction, successors, count)
    run(network, successors.activations, count)
    for row in range(count):
        scale = factor(network, successors.activations, row)
        successors.cost[row] = successors.estimate[row] * scale
    return count


@inner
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
    successors.pawn[row] = stop
    successors.flipped[row] = pawn + step if action >= rules.PLACE else NOWHERE
    border = grid[NOWHERE]
    grid[emptied], grid[filled], grid[NOWHERE] = EMPTY, BLOCK, border
    features = successors.activations.features[row]
    successors.estimate[row] = describe(plan, stop, emptied, filled, features)
    grid[emptied], grid[filled], grid[NOWHERE] = BLOCK, EMPTY, border
    return True


@inner
def best_choice(successors: Successors, costs: Costs) -> Choice:
    best = Choice(np.inf, rules.COIN2, rules.DICE2, rules.DICE2)
    for coin in range(2):
        for first_die in range(2):
            for second_die in range(2):
                cost = cost_of(successors, costs, coin, first_die, second_die)
                if cost < best.cost:
                    best = Choice(cost, coin, first_die, second_die)
    return best


@inner
def cost_of(
    successors: Successors, costs: Costs, coin: int, first_die: int, second_die: int
) -> float:
    """The expected queries left if this choice is repeated until something changes."""
    total, chance_of_change = 1.0, 0.0
    for face, die in enumerate((first_die, second_die)):
        directions = 8 if die == rules.DICE2 else 4
        chance = 0.5 / directions
        for direction in range(directions):
            outcome = successors.outcome[2 * coin + face, direction]
            if outcome != UNCHANGED:
                total += chance * costs[outcome]
                chance_of_change += chance
    return total / chance_of_change
