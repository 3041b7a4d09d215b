"""Values along a game from the champion's value function, with no search and no memory."""

import numpy as np
from numpy.typing import NDArray

from mazekit.game import rules
from mazekit.game.grid import Grid
from mazekit.game.state import State
from mazekit.strategies.champion.choices import cost_of
from mazekit.strategies.champion.kernels import outer
from mazekit.strategies.champion.mind import Mind, think
from mazekit.strategies.champion.player import Champion
from mazekit.strategies.champion.successors import UNCHANGED
from mazekit.strategies.evaluation.results import Numbers

_QUERIES_A_CALL = 2048
"""Python sees Ctrl-C only between calls."""


def estimate(state: State, played: NDArray[np.uint8], expected: Numbers, outcomes: Numbers) -> None:
    """Fill a row for each position before a query, and for the last one. `state` is not changed."""
    mind = Champion(effort=0, memory=False).mind_for(state)
    grid, pawn = state.grid.copy(), state.pawn_index
    for first in range(0, len(expected), _QUERIES_A_CALL):
        last = min(first + _QUERIES_A_CALL, len(expected))
        pawn = _follow(mind, grid, pawn, played, first, last, expected, outcomes)


@outer
def _follow(
    mind: Mind,
    grid: Grid,
    pawn: int,
    played: NDArray[np.uint8],
    first: int,
    last: int,
    expected: Numbers,
    outcomes: Numbers,
) -> int:
    successors = mind.successors
    for query in range(first, last):
        changed = query == 0
        if query:
            action, direction = np.int64(played[query - 1, 0]), played[query - 1, 2]
            changed = successors.outcome[action, direction] != UNCHANGED
            pawn = rules.apply(grid, pawn, action, mind.plan.steps[direction])[0]
        if pawn == mind.plan.target:
            break
        if changed:
            expected[query] = cost_of(think(mind, grid, pawn, 0.0), mind.tries, successors.cost)
        else:
            expected[query] = expected[query - 1]
        for face in range(32):
            outcome = successors.outcome[face >> 3, face & 7]
            cost = expected[query] if outcome == UNCHANGED else successors.cost[outcome]
            outcomes[query, face >> 3, face & 7] = cost
    return pawn
