"""Values from the champion's value function, with no look-ahead and no memory.

They come from the player's own kernel, so that nothing large is compiled twice.
"""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray

from mazekit.game import rules
from mazekit.game.board import Board, Grid
from mazekit.game.simulate import load_kernels
from mazekit.game.state import State
from mazekit.kernels.jit import has_new_kernels, native, no_alloc, share_translation
from mazekit.kernels.vectors import unchecked_type
from mazekit.strategies.champion.node import UNCHANGED, expand
from mazekit.strategies.champion.player import LARGE, Champion, search_position
from mazekit.strategies.champion.search import SearchState, most_telling
from mazekit.strategies.champion.value_maps import NOWHERE
from mazekit.strategies.champion.weights import shipped_path
from mazekit.strategies.evaluation.results import Numbers


def weights_digest() -> str:
    return hashlib.blake2b(shipped_path(LARGE).read_bytes(), digest_size=8).hexdigest()


def _new_search(state: State) -> SearchState:
    return Champion(effort=0, budget=0, memory=False, model=LARGE).new_search(state)


def compiling_tasks(board: Board) -> list[Callable[[], bool]]:
    """For two workers to begin with, if this is the first process to find the cache empty."""
    steps = (_compile_search, _help_to_compile) if has_new_kernels() else ()
    return [partial(step, State(board)) for step in steps]


def _compile_search(state: State) -> bool:
    search_position(_new_search(state), state.grid, state.pawn_index, 0)
    return True


def _help_to_compile(state: State) -> bool:
    """The parts that `_compile_search` comes to last, and the small kernels."""
    search = _new_search(state)
    node, maps, pawn, network, options = map(
        unchecked_type, (search.nodes[0], search.maps, 0, search.network, search.options)
    )
    share_translation(expand, node, maps, pawn, network)
    share_translation(most_telling, node, options)
    no_queries, no_rows = np.zeros((0, 3), np.uint8), (np.zeros(0), np.zeros((0, 4, 8)))
    _fill_rows(search.nodes, state.grid, state.width, 0, no_queries, 0, *no_rows)
    load_kernels()
    return True


def estimate(state: State, played: NDArray[np.uint8], expected: Numbers, outcomes: Numbers) -> None:
    """Fill a row for each position before a query, and for the last one. `state` is not changed."""
    search, grid, pawn, query = _new_search(state), state.grid.copy(), state.pawn_index, 0
    fill_rows = native(_fill_rows)
    while query < len(expected) and pawn != state.target_index:
        search_position(search, grid, pawn, 0)
        query, pawn = fill_rows(
            search.nodes, grid, state.width, pawn, played, query, expected, outcomes
        )


@no_alloc
def _fill_rows(
    nodes: NDArray[np.void],
    grid: Grid,
    width: int,
    pawn: int,
    played: NDArray[np.uint8],
    first: int,
    expected: Numbers,
    outcomes: Numbers,
) -> tuple[int, int]:
    """Up to the query that changes the searched position. Returns the next query and its pawn."""
    root = nodes[0]
    for query in range(first, len(expected)):
        expected[query] = root.tactic_cost[root.best]
        for action in range(4):
            for direction in range(8):
                outcome = root.outcome[action, direction]
                cost = expected[query] if outcome == UNCHANGED else root.cost[outcome]
                outcomes[query, action, direction] = cost
        if query < len(played):
            action, direction = played[query, 0], played[query, 2]
            if root.outcome[action, direction] != UNCHANGED:
                step = rules.step_of(direction, width)
                return query + 1, rules.apply(grid, pawn, action, step)[0]
    return len(expected), pawn


def estimate_each(states: Iterable[State]) -> Iterator[float]:
    """Positions that are not won, each valued as by `estimate`.

    Neighbours of one size and target share a search's arrays, and nothing that is in them.
    """
    search, shape = None, None
    for state in states:
        if search is None or shape != (state.width, state.target_index):
            search, shape = _new_search(state), (state.width, state.target_index)
        search.progress["pawn"] = NOWHERE  # the maps start afresh
        best = search_position(search, state.grid, state.pawn_index, 0)
        yield search.nodes["tactic_cost"][0, best]
