"""Selective expectimax: look-ahead, spent only where it may change the tactic."""

import numpy as np

from mazekit.kernels.vectors import LANES, Floats, load, store
from mazekit.strategies.champion.changes import flip
from mazekit.strategies.champion.kernels import inner, pasted
from mazekit.strategies.champion.node import NONE, TACTICS, Node
from mazekit.strategies.champion.search_state import SearchOptions, SearchState
from mazekit.strategies.champion.successors import expand
from mazekit.strategies.champion.sweep import improve
from mazekit.strategies.champion.tactics import rank_tactics
from mazekit.strategies.champion.traffic import spread_traffic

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


@pasted
def _doubt(options: SearchOptions, cost: float) -> float:
    """The share by which examining a successor usually changes such a cost."""
    return options.doubt / (1 + cost / options.doubt_halving)


@inner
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


@inner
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


@pasted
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


@inner
def _copy(source: Floats, start: int, sink: Floats, sink_start: int, cells: int) -> None:
    for offset in range(0, cells * LANES, LANES):
        store(sink, sink_start + offset, load(source, start + offset))
