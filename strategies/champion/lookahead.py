"""A second query of look-ahead, spent only where it may change the choice."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazekit.kernels.jit import inlined
from mazekit.kernels.vectors import LANES, Floats, load, store
from mazekit.strategies.champion.choices import CHOICES, cheapest, cost_of, count_tries, new_tries
from mazekit.strategies.champion.kernels import inner
from mazekit.strategies.champion.network import Network
from mazekit.strategies.champion.plan import Cells, Plan, flip, replan, spread_traffic
from mazekit.strategies.champion.successors import (
    MAX_SUCCESSORS,
    Costs,
    Successors,
    appraise,
    new_successors,
)

NONE = -1

DOUBT = 0.035
"""The share by which examining a successor usually changes its cost."""

TRUST = 0.85
"""The weight of the deeper cost against the network's own."""


class Lookahead(NamedTuple):
    successors: Successors  # of the successor that is being examined
    tries: Costs
    examined: NDArray[np.bool_]  # by outcome
    kept_value: Floats  # the plan's, to be put back


def new_lookahead(plan: Plan, network: Network) -> Lookahead:
    examined = np.zeros(MAX_SUCCESSORS, np.bool_)
    return Lookahead(new_successors(network), new_tries(), examined, plan.value.copy())


@inner
def most_telling(ahead: Lookahead, tries: Costs, costs: Costs, count: int, least: float) -> int:
    """The unexamined successor that promises to save most, if it promises over `least`.

    A successor promises much if it weighs differently in the best choice and in a rival, and the
    rival is behind by no more than the errors of the unexamined costs could explain.
    """
    best, best_cost = cheapest(tries, costs)
    telling = NONE
    for rival in range(CHOICES):
        variance, heaviest, suspect = 0.0, 0.0, NONE
        for row in range(count):
            if not ahead.examined[row]:
                sway = (tries[rival, row] - tries[best, row]) * costs[row] / best_cost
                variance += sway * sway
                if sway * sway > heaviest:
                    heaviest, suspect = sway * sway, row
        if suspect != NONE:
            lead = (cost_of(rival, tries, costs) / best_cost - 1) / DOUBT
            # Its cube is close to the normal density of the lead.
            closeness = max(0.0, 1 - lead * lead / (6 * variance))
            promise = heaviest / np.sqrt(variance) * closeness * closeness * closeness
            if promise > least:
                least, telling = promise, suspect
    return telling


@inlined
def examine(
    ahead: Lookahead, plan: Plan, network: Network, root: Successors, row: int, plans: bool
) -> float:
    """A successor's cost by its own best choice, after planning anew for its blocks."""
    pawn, emptied, filled = root.pawn[row], root.emptied[row], root.filled[row]
    flip(plan, emptied)
    flip(plan, filled)
    busy = plan.queue[: spread_traffic(plan, pawn)]
    _copy(plan.value, ahead.kept_value, busy)
    if plans and emptied != filled:
        replan(plan, busy, 0)
    appraise(plan, pawn, network, ahead.successors)
    _copy(ahead.kept_value, plan.value, busy)
    flip(plan, filled)
    flip(plan, emptied)
    ahead.examined[row] = True
    count_tries(ahead.successors.outcome, ahead.tries)
    deeper = cheapest(ahead.tries, ahead.successors.cost)[1]
    return float(root.cost[row] + TRUST * (deeper - root.cost[row]))


@inner
def _copy(source: Floats, destination: Floats, cells: Cells) -> None:
    for cell in cells:
        store(destination, cell * LANES, load(source, cell * LANES))
