"""What the champion carries through a game, and the steps of one thought."""

from typing import NamedTuple

import numpy as np

from mazekit.game.grid import Grid
from mazekit.game.state import State
from mazekit.kernels.jit import inlined
from mazekit.kernels.vectors import Floats
from mazekit.strategies.champion.choices import cheapest, count_tries, new_tries
from mazekit.strategies.champion.kernels import inner, outer
from mazekit.strategies.champion.lookahead import (
    NONE,
    Lookahead,
    examine,
    most_telling,
    new_lookahead,
)
from mazekit.strategies.champion.network import Network
from mazekit.strategies.champion.plan import (
    NOWHERE,
    Plan,
    catch_up,
    new_plan,
    replan,
    spread_traffic,
)
from mazekit.strategies.champion.successors import (
    OUTCOMES,
    Costs,
    Indices,
    Successors,
    appraise,
    new_successors,
)

FIRST_SWEEPS = 24
LEARNING = 0.15
FADING = 0.99
LEAST_SURCHARGE = 1e-6

PAWN, COUNT = range(2)
"""Places in `Mind.last`."""


class Habits(NamedTuple):
    plans: bool = True
    memory: bool = True
    least_promise: float = np.inf  # of a successor that is examined


class Mind(NamedTuple):
    plan: Plan
    network: Network
    habits: Habits
    successors: Successors
    tries: Costs
    ahead: Lookahead
    surcharge: Floats  # by account: the share by which costs there have been too hopeful
    corrected: Costs  # the successors' costs with look-ahead and surcharges
    last: Indices  # of the last thought


def new_mind(state: State, prices: Floats, network: Network, habits: Habits) -> Mind:
    plan = new_plan(state.grid, state.width, state.target_index, prices)
    return Mind(
        plan=plan,
        network=network,
        habits=habits,
        successors=new_successors(network),
        tries=new_tries(),
        ahead=new_lookahead(plan, network),
        surcharge=np.zeros(2 * len(plan.grid), np.float32),
        corrected=np.zeros(OUTCOMES),
        last=np.array([NOWHERE, 0]),
    )


@outer
def think(mind: Mind, grid: Grid, pawn: int, toll: float) -> int:
    """The best choice in this position. `toll` adds to its surcharge, against coming back."""
    plan, last = mind.plan, mind.last
    changed, moved = catch_up(plan, grid), pawn != last[PAWN]
    expected = _expected(mind, pawn, moved, changed)
    busy = plan.queue[: spread_traffic(plan, pawn)]
    if mind.habits.plans:
        replan(plan, busy, FIRST_SWEEPS if last[PAWN] == NOWHERE else 1)
    last[PAWN], last[COUNT] = pawn, appraise(plan, pawn, mind.network, mind.successors)
    choice, cost = _deliberate(mind)
    if mind.habits.memory:
        surprise = cost / expected - 1 if expected else 0.0
        _charge(mind.surcharge, _account(pawn, moved), LEARNING * surprise + toll)
    return choice


@inlined
def _deliberate(mind: Mind) -> tuple[int, float]:
    """The best choice and its cost, once no successor is worth a closer look."""
    successors, count = mind.successors, mind.last[COUNT]
    count_tries(successors.outcome, mind.tries)
    for row in range(count):
        mind.ahead.examined[row] = False
        _correct(mind, row, successors.cost[row])
    while True:
        row = most_telling(mind.ahead, mind.tries, mind.corrected, count, mind.habits.least_promise)
        if row == NONE:
            return cheapest(mind.tries, mind.corrected)
        cost = examine(mind.ahead, mind.plan, mind.network, successors, row, mind.habits.plans)
        _correct(mind, row, cost)


@inner
def _correct(mind: Mind, row: int, cost: float) -> None:
    pawn = mind.successors.pawn[row]
    mind.corrected[row] = cost * (1 + mind.surcharge[_account(pawn, pawn != mind.last[PAWN])])


@inner
def _account(pawn: int, moved: bool) -> int:
    """Arriving and building are charged apart, so that a loop of one makes the other attractive."""
    return 2 * pawn + moved


@inner
def _expected(mind: Mind, pawn: int, moved: bool, changed: int) -> float:
    """The cost that the last thought gave this position, or 0 if it did not see it coming."""
    successors = mind.successors
    for row in range(mind.last[COUNT]):
        flipped = changed == successors.emptied[row] or changed == successors.filled[row]
        if successors.pawn[row] == pawn and (moved or flipped):
            return float(mind.corrected[row])
    return 0.0


@inner
def _charge(surcharge: Floats, account: int, amount: float) -> None:
    """Fade all surcharges, then add to this one."""
    for other in range(len(surcharge)):
        kept = surcharge[other] * np.float32(FADING)
        surcharge[other] = kept if abs(kept) > np.float32(LEAST_SURCHARGE) else np.float32(0)
    surcharge[account] += amount
