"""One search: follow the board, improve the maps, value the successors, look ahead, remember.

The look-ahead is a selective expectimax, spent only where it may change the tactic.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazekit.game.board import Grid
from mazekit.game.state import State
from mazekit.kernels.jit import no_alloc, no_alloc_noinline
from mazekit.kernels.vectors import LANES, Floats, load, store, unchecked
from mazekit.strategies.champion.network import Network, for_one_game
from mazekit.strategies.champion.node import NODE, NONE, TACTICS, Node, expand, rank_tactics
from mazekit.strategies.champion.sweep import improve, spread_traffic
from mazekit.strategies.champion.value_maps import (
    NOWHERE,
    Pricing,
    ValueMaps,
    flip,
    new_value_maps,
    prepare,
)

MAX_DEPTH = 6

PROGRESS = np.dtype([("pawn", "i8"), ("work", "f8")], align=True)
"""Where the last search was, or NOWHERE; and the look-ahead's work so far in this game."""


class SearchOptions(NamedTuple):
    """docs/champion.md explains those that are the player's parameters."""

    least_gain: float  # that examining a successor must promise
    levels: int  # how many times one successor may be examined, each time more deeply
    budget: float
    doubt: float
    doubt_halving: float
    trust: float
    adaptation: float
    first_sweeps: int  # of the whole board, before the first search
    sweeps: int  # and before each other
    busy_sweeps: int
    deep_sweeps: int  # of the whole board, for a successor that is examined again


class SearchState(NamedTuple):
    maps: ValueMaps
    network: Network
    options: SearchOptions
    memory: bool
    nodes: NDArray[np.void]  # the root, then the line that look-ahead is following
    saved_values: Floats  # by depth: the maps' values, to be put back
    correction: Floats  # by account: the share by which costs there have been too hopeful
    progress: NDArray[np.void]  # one record


def new_search_state(
    state: State, pricing: Pricing, network: Network, options: SearchOptions, memory: bool
) -> SearchState:
    maps = new_value_maps(state.grid, state.width, state.target_index, pricing)
    depth = MAX_DEPTH if options.levels > 1 else 1
    return SearchState(
        maps=maps,
        network=for_one_game(network),
        options=options,
        memory=memory,
        nodes=np.zeros(depth + 1, NODE),
        saved_values=np.empty(depth * len(maps.value), np.float32),
        correction=np.zeros(2 * len(maps.grid), np.float32),
        progress=np.zeros(1, PROGRESS),
    )


FADING = 0.99
LEAST_CORRECTION = 1e-6

OVERDUE, PATIENCE = 20, 100
"""In queries for each row of the board: when visits begin to cost a penalty, and its last rise."""

PENALTY = 0.01
"""The penalty grows by this share of the cost whenever OVERDUE passes again."""

SPARE_QUERIES = 10
"""The budget is spread over this many queries more than are expected."""


@no_alloc_noinline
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


@no_alloc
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


@no_alloc
def _account(pawn: int, moved: bool) -> int:
    """Arriving and building are kept apart, so that a loop of one makes the other attractive."""
    return 2 * pawn + moved


@no_alloc
def _correct(search: SearchState, row: int, pawn: int) -> None:
    root = search.nodes[0]
    correction = search.correction[_account(root.pawn[row], root.pawn[row] != pawn)]
    root.corrected[row] = root.searched[row] * (1 + correction)


@no_alloc
def _foreseen(root: Node, pawn: int, moved: bool, changed: int) -> float:
    """The cost that the last search gave this position, or 0 if it did not see it coming."""
    for row in range(root.successors):
        if root.pawn[row] == pawn and (moved or changed in (root.emptied[row], root.filled[row])):
            return float(root.corrected[row])
    return 0.0


@no_alloc
def _remember(search: SearchState, account: int, rise: float) -> None:
    """Fade all corrections, then add to this one."""
    correction = search.correction
    for other in range(2 * search.maps.cells):
        kept = correction[other] * np.float32(FADING)
        correction[other] = kept if abs(kept) > np.float32(LEAST_CORRECTION) else np.float32(0)
    correction[account] += rise


MAX_LEVELS = 4
DOUBT_LEFT = (1.0, 0.7, 0.5, 0.35)
"""By a successor's level: its cost's error, as a share of an unexamined one's."""

WORTH = (1.0, 0.15, 0.02, 0.003)
"""By level: 1 / the work of examining it once more."""

LEAST_WEIGHT = (np.inf, 0.07, 0.012, 0.002)
"""By level: that examination expands the nodes below it that weigh this much."""

CELLS_A_WORK = 10_000
"""Expanding a node is one unit of work, and so is copying this many cells."""
SWEEP_WORK = 10
"""Sweeping a cell takes this many times as long as copying it."""


@no_alloc
def _doubt(options: SearchOptions, cost: float) -> float:
    """The share by which examining a successor usually changes such a cost."""
    return options.doubt / (1 + cost / options.doubt_halving)


@no_alloc_noinline
def most_telling(root: Node, options: SearchOptions) -> int:
    """The successor whose examination promises to gain most for its work, or NONE.

    A successor promises much if it weighs differently in the best tactic and in a rival, and the
    rival is behind by no more than the errors of the costs could explain.
    """
    best_cost, least, telling = root.tactic_cost[root.best], options.least_gain, NONE
    for rival in range(TACTICS):
        variance, heaviest, suspect = 0.0, 0.0, NONE
        for row in range(root.successors):
            if root.level[row] < options.levels:
                difference = root.frequency[rival, row] - root.frequency[root.best, row]
                sway = difference * root.corrected[row] / best_cost * DOUBT_LEFT[root.level[row]]
                variance += sway * sway
                if sway * sway * WORTH[root.level[row]] > heaviest:
                    heaviest, suspect = sway * sway * WORTH[root.level[row]], row
        if suspect != NONE:
            lead = (root.tactic_cost[rival] / best_cost - 1) / _doubt(options, best_cost)
            # Its cube is close to the normal density of the lead.
            closeness = max(0.0, 1 - lead * lead / (6 * variance))
            gain = heaviest / np.sqrt(variance) * closeness * closeness * closeness
            if gain > least:
                least, telling = gain, suspect
    return telling


@no_alloc_noinline
def _heaviest(node: Node, options: SearchOptions) -> tuple[int, float]:
    """The unexamined successor with the largest share in a tactic that may be best; that share."""
    best_cost, heaviest, most = node.tactic_cost[node.best], NONE, 0.0
    for tactic in range(TACTICS):
        closeness = 1 - (node.tactic_cost[tactic] / best_cost - 1) / (
            0.5 * _doubt(options, best_cost)
        )
        for row in range(node.successors if closeness > 0 else 0):
            share = closeness * node.frequency[tactic, row] * node.cost[row] / best_cost
            if node.level[row] == 0 and share > most:
                heaviest, most = row, share
    return heaviest, most


@no_alloc
def examine(search: SearchState, row: int) -> None:
    """Set the `searched` cost of one of the root's successors, by a depth-first search below it."""
    maps, nodes, options, progress = search.maps, search.nodes, search.options, search.progress[0]
    level, cells, depth, weight = nodes[0].level[row], maps.cells, 0, 1.0
    while True:
        descending = row != NONE
        if descending:
            nodes[depth].examining = row
        else:
            depth -= 1
        parent, node = nodes[depth], nodes[depth + 1]
        row, saved = parent.examining, depth * cells * LANES
        changes_blocks = parent.emptied[row] != parent.filled[row]
        flip(maps, parent.emptied[row])
        flip(maps, parent.filled[row])
        if descending:
            busy = spread_traffic(maps, parent.pawn[row])
            sweeps = options.deep_sweeps if changes_blocks and level > 0 and depth == 0 else 0
            if changes_blocks:
                _copy(maps.value, 0, search.saved_values, saved, cells)
                improve(maps, sweeps, options.busy_sweeps, busy)
            expand(node, maps, parent.pawn[row], search.network)
            progress.work += 1 + cells * (1 + SWEEP_WORK * sweeps) / CELLS_A_WORK
            node.weight = weight
            depth += 1
        else:
            if changes_blocks:
                _copy(search.saved_values, saved, maps.value, 0, cells)
            shift = options.trust * (node.tactic_cost[node.best] - parent.cost[row])
            parent.searched[row] = parent.corrected[row] = parent.cost[row] + shift
            parent.level[row] += 1
            if depth == 0:
                break
        rank_tactics(nodes[depth])
        row = NONE
        if level > 0 and depth + 1 < len(nodes) and progress.work < options.budget:
            heaviest, share = _heaviest(nodes[depth], options)
            weight = nodes[depth].weight * share
            row = heaviest if weight >= LEAST_WEIGHT[level] else NONE


@no_alloc_noinline
def _copy(source: Floats, start: int, sink: Floats, sink_start: int, cells: int) -> None:
    for offset in range(0, cells * LANES, LANES):
        store(sink, sink_start + offset, load(source, start + offset))
