"""Values along a game from the champion's value function, with no search and no memory."""

import hashlib

import numpy as np
from numpy.typing import NDArray

from mazekit.game import rules
from mazekit.game.grid import Grid
from mazekit.game.state import State
from mazekit.kernels.vectors import unchecked
from mazekit.strategies.champion.choices import rank_choices
from mazekit.strategies.champion.kernels import outer
from mazekit.strategies.champion.node import UNCHANGED
from mazekit.strategies.champion.player import Champion
from mazekit.strategies.champion.search import follow
from mazekit.strategies.champion.search_state import SearchState
from mazekit.strategies.champion.settings import LARGE
from mazekit.strategies.champion.successors import expand
from mazekit.strategies.champion.weights import shipped_path
from mazekit.strategies.evaluation.results import Numbers

_QUERIES_A_CALL = 2048
"""Python sees Ctrl-C only between calls."""


def weights_digest() -> str:
    return hashlib.blake2b(shipped_path(LARGE).read_bytes(), digest_size=8).hexdigest()


def estimate(state: State, played: NDArray[np.uint8], expected: Numbers, outcomes: Numbers) -> None:
    """Fill a row for each position before a query, and for the last one. `state` is not changed."""
    search = Champion(effort=0, model=LARGE).new_search(state)
    grid, pawn = state.grid.copy(), state.pawn_index
    for first in range(0, len(expected), _QUERIES_A_CALL):
        last = min(first + _QUERIES_A_CALL, len(expected))
        pawn = _replay(search, grid, pawn, played, first, last, expected, outcomes)


@outer
def _replay(
    state: SearchState,
    grid: Grid,
    pawn: int,
    played: NDArray[np.uint8],
    first: int,
    last: int,
    expected: Numbers,
    outcomes: Numbers,
) -> int:
    search, root = unchecked(state), state.nodes[0]
    for query in range(first, last):
        changed = query == 0
        if query:
            action, direction = played[query - 1, 0], played[query - 1, 2]
            changed = root.outcome[action, direction] != UNCHANGED
            pawn = rules.apply(grid, pawn, action, search.maps.steps[direction])[0]
        if pawn == search.maps.target:
            break
        if changed:
            follow(search, grid, pawn)
            expand(root, search.maps, pawn, search.network)
            expected[query] = rank_choices(root)
        else:
            expected[query] = expected[query - 1]
        for face in range(32):
            outcome = root.outcome[face >> 3, face & 7]
            cost = expected[query] if outcome == UNCHANGED else root.cost[outcome]
            outcomes[query, face >> 3, face & 7] = cost
    return pawn
