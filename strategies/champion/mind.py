"""What the champion carries through a game, and the steps of one thought."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazekit.game.grid import Grid
from mazekit.strategies.champion.decision import (
    Choice,
    Costs,
    Successors,
    appraise,
    best_choice,
    new_successors,
)
from mazekit.strategies.champion.network import Network
from mazekit.strategies.champion.plan import FIRST_SWEEPS, NOWHERE, Plan, catch_up, new_plan, replan
from mazekit.strategies.champion.vectors import Floats, inner, lean

PAWN, COUNT = range(2)
"""Places in `Mind.last`."""


class Habits(NamedTuple):
    sweeps: int = 1
    learning: float = 0.15
    fading: float = 0.99


class Mind(NamedTuple):
    plan: Plan
    network: Network
    successors: Successors
    habits: Habits
    surcharge: Floats  # by cell and coin: the share by which the network has been too hopeful
    corrected: Costs  # the successors' costs with their surcharges
    last: NDArray[np.int64]  # the pawn and the number of successors at the last thought


def new_mind(
    grid: Grid, width: int, target: int, prices: Floats, network: Network, habits: Habits
) -> Mind:
    successors = new_successors(network)
    return Mind(
        plan=new_plan(grid, width, target, prices),
        network=network,
        successors=successors,
        habits=habits,
        surcharge=np.zeros(2 * len(grid), np.float32),
        corrected=np.zeros_like(successors.cost),
        last=np.array([NOWHERE, 0]),
    )


@lean
def think(mind: Mind, grid: Grid, pawn: int) -> Choice:
    """The best choice in this position. After a query that changed nothing it is the same."""
    plan, successors = mind.plan, mind.successors
    changed = catch_up(plan, grid)
    moved = pawn != mind.last[PAWN]
    if not moved and changed == NOWHERE:
        return best_choice(successors, mind.corrected)
    expected = _expected(mind, pawn, NOWHERE if moved else changed)
    first = mind.last[PAWN] == NOWHERE
    replan(plan, pawn, mind.habits.sweeps * (FIRST_SWEEPS if first else 1))
    count = appraise(plan, pawn, mind.network, successors)
    for row in range(count):
        account = _account(successors.pawn[row], successors.flipped[row] == NOWHERE)
        mind.corrected[row] = successors.cost[row] * (1 + mind.surcharge[account])
    choice = best_choice(successors, mind.corrected)
    for account in range(len(mind.surcharge)):
        kept = mind.surcharge[account] * np.float32(mind.habits.fading)
        mind.surcharge[account] = kept if abs(kept) > np.float32(1e-6) else np.float32(0)
    if expected:
        mind.surcharge[_account(pawn, moved)] += mind.habits.learning * (choice.cost / expected - 1)
    mind.last[PAWN], mind.last[COUNT] = pawn, count
    return choice


@inner
def _account(pawn: int, moved: bool) -> int:
    """Arriving and building are charged apart, so that a loop of one makes the other attractive."""
    return 2 * pawn + moved


@inner
def _expected(mind: Mind, pawn: int, flipped: int) -> float:
    """The cost that the last thought gave this position, or 0 if it did not see it coming."""
    for row in range(mind.last[COUNT]):
        if mind.successors.pawn[row] == pawn and mind.successors.flipped[row] == flipped:
            return float(mind.corrected[row])
    return 0.0
