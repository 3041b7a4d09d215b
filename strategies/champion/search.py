"""One search: follow the board, improve the maps, value the successors, look ahead, remember."""

import numpy as np

from mazekit.game.grid import Grid
from mazekit.kernels.vectors import unchecked
from mazekit.strategies.champion.changes import flip, prepare
from mazekit.strategies.champion.kernels import outer, pasted
from mazekit.strategies.champion.lookahead import examine, most_telling
from mazekit.strategies.champion.node import NONE, Node
from mazekit.strategies.champion.search_state import SearchState
from mazekit.strategies.champion.successors import expand
from mazekit.strategies.champion.sweep import improve
from mazekit.strategies.champion.tactics import rank_tactics
from mazekit.strategies.champion.traffic import spread_traffic
from mazekit.strategies.champion.value_maps import NOWHERE

FADING = 0.99
LEAST_CORRECTION = 1e-6

OVERDUE, PATIENCE = 20, 100
"""In queries for each row of the board: when visits begin to cost a penalty, and its last rise."""

PENALTY = 0.01
"""The penalty grows by this share of the cost whenever OVERDUE passes again."""

SPARE_QUERIES = 10
"""The budget is spread over this many queries more than are expected."""


@outer
def best_tactic(state: SearchState, grid: Grid, pawn: int, queries: int) -> int:
    """Also leaves its reasons in `state.nodes[0]`."""
    search = unchecked(state)
    root, options, progress = search.nodes[0], search.options, search.progress[0]
    moved = pawn != progress.pawn
    foreseen = _foreseen(root, pawn, moved, follow(search, grid, pawn))
    expand(root, search.maps, pawn, search.network)
    for row in range(root.successors):
        _correct(search, row, pawn)
    cost = rank_tactics(root)
    allowed = progress.work + (options.budget - progress.work) / (cost + SPARE_QUERIES)
    while progress.work < allowed:
        row = most_telling(root, options)
        if row == NONE:
            break
        examine(search, row)
        _correct(search, row, pawn)
        cost = rank_tactics(root)
    if search.memory:
        surprise = cost / foreseen - 1 if foreseen else 0.0
        overdue = min(queries / (search.maps.width - 2), PATIENCE) / OVERDUE - 1
        rise = options.adaptation * surprise + PENALTY * max(0.0, overdue)
        _remember(search, _account(pawn, moved), rise)
    return int(root.best)


@pasted
def follow(search: SearchState, grid: Grid, pawn: int) -> int:
    """Bring the maps up to this position. Returns a cell that changed, or NOWHERE."""
    maps, options, progress = search.maps, search.options, search.progress[0]
    sweeps, changed = options.sweeps, NOWHERE
    if progress.pawn == NOWHERE:
        prepare(maps)
        sweeps = options.first_sweeps
    for cell in range(len(grid)):
        if maps.grid[cell] != grid[cell]:
            flip(maps, cell)
            changed = cell
    improve(maps, sweeps, options.busy_sweeps, spread_traffic(maps, pawn))
    progress.pawn = pawn
    return changed


@pasted
def _account(pawn: int, moved: bool) -> int:
    """Arriving and building are kept apart, so that a loop of one makes the other attractive."""
    return 2 * pawn + moved


@pasted
def _correct(search: SearchState, row: int, pawn: int) -> None:
    root = search.nodes[0]
    correction = search.correction[_account(root.pawn[row], root.pawn[row] != pawn)]
    root.corrected[row] = root.searched[row] * (1 + correction)


@pasted
def _foreseen(root: Node, pawn: int, moved: bool, changed: int) -> float:
    """The cost that the last search gave this position, or 0 if it did not see it coming."""
    for row in range(root.successors):
        if root.pawn[row] == pawn and (moved or changed in (root.emptied[row], root.filled[row])):
            return float(root.corrected[row])
    return 0.0


@pasted
def _remember(search: SearchState, account: int, rise: float) -> None:
    """Fade all corrections, then add to this one."""
    correction = search.correction
    for other in range(2 * search.maps.cells):
        kept = correction[other] * np.float32(FADING)
        correction[other] = kept if abs(kept) > np.float32(LEAST_CORRECTION) else np.float32(0)
    correction[account] += rise
