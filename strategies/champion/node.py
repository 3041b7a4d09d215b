"""A position in the search: the successors that one query can lead to, and its eight tactics."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mazekit.game import rules
from mazekit.game.board import BLOCK, EMPTY
from mazekit.kernels.jit import no_alloc, no_alloc_noinline
from mazekit.kernels.vectors import WIDE
from mazekit.strategies.champion.features import FEATURES, describe
from mazekit.strategies.champion.network import BATCH, Network, run
from mazekit.strategies.champion.value_maps import NOWHERE, ValueMaps
from mazekit.strategies.move_ends import CELL_ENDS, RAMS, SLIDES

MAX_SUCCESSORS = BATCH
WON, UNCHANGED = MAX_SUCCESSORS, MAX_SUCCESSORS + 1
"""Outcomes that need no valuing. All others number a successor: a new position."""

OUTCOMES = UNCHANGED + 1
TACTICS = 8
"""A coin and a die for each face: `4 * coin + 2 * second face's die + first face's die`."""
NONE = -1

Costs = NDArray[np.float64]
Node: TypeAlias = Any
"""A record of NODE. Costs are expected queries."""

NODE = np.dtype(
    [
        ("outcome", "i8", (4, 8)),  # by action and direction
        ("successors", "i8"),
        # By outcome:
        ("pawn", "i8", OUTCOMES),
        ("emptied", "i8", OUTCOMES),  # the cell that loses its block, or NOWHERE
        ("filled", "i8", OUTCOMES),
        ("estimate", "f8", OUTCOMES),  # the cost by the value maps
        ("cost", "f8", OUTCOMES),  # by the network
        ("searched", "f8", OUTCOMES),  # after look-ahead
        ("corrected", "f8", OUTCOMES),  # and after the memory's correction
        ("level", "i8", OUTCOMES),  # how many times it has been examined
        # By tactic:
        ("frequency", "f8", (TACTICS, OUTCOMES)),  # of each outcome; see `count_frequencies`
        ("tactic_cost", "f8", TACTICS),
        ("best", "i8"),
        # During look-ahead:
        ("weight", "f8"),  # this node's share in the cost of the root's successor
        ("examining", "i8"),
    ],
    align=True,
)


SQUARINGS = 6
MAX_OUTPUT = 8.0


@no_alloc_noinline
def expand(node: Node, maps: ValueMaps, pawn: int, network: Network) -> None:
    grid, border = maps.grid, maps.grid[NOWHERE]
    node.successors = 0
    for direction in range(8):
        for action in range(4):
            node.outcome[action, direction] = _outcome(node, maps, pawn, action, direction)
    for row in range(node.successors):
        emptied, filled, at = node.emptied[row], node.filled[row], row * FEATURES
        grid[emptied], grid[filled], grid[NOWHERE] = EMPTY, BLOCK, border
        node.estimate[row] = describe(maps, node.pawn[row], emptied, filled, network.signals, at)
        grid[emptied], grid[filled], grid[NOWHERE] = BLOCK, EMPTY, border
    placed = 0
    for has_moved in range(2):  # successors with the pawn where it was have similar features
        for row in range(node.successors):
            if (node.pawn[row] != pawn) == has_moved:
                network.order[placed] = row
                placed += 1
    run(network, node.successors)
    for row in range(node.successors):
        # About exp(output), by squaring, as library functions differ between systems.
        output = network.signals[network.results + row * WIDE]
        factor = 1 + min(max(output, -MAX_OUTPUT), MAX_OUTPUT) / (1 << SQUARINGS)
        for _ in range(SQUARINGS):
            factor *= factor
        node.cost[row] = node.searched[row] = node.corrected[row] = node.estimate[row] * factor
        node.level[row] = 0
    count_frequencies(node)


@no_alloc
def _outcome(node: Node, maps: ValueMaps, pawn: int, action: int, direction: int) -> int:
    """A new position is added to the node's successors."""
    step, slid = maps.steps[direction], maps.ends[pawn * CELL_ENDS + SLIDES + direction]
    stop, emptied, filled = pawn, NOWHERE, NOWHERE
    if action == rules.PLACE and maps.grid[pawn + step] == EMPTY:
        filled = pawn + step
    elif action == rules.REMOVE and maps.grid[pawn + step] == BLOCK:
        emptied = pawn + step
    elif action == rules.SLIDE:
        stop = slid
    elif action == rules.RAM:
        stop = maps.ends[pawn * CELL_ENDS + RAMS + direction]
        if stop == slid:
            return int(node.outcome[rules.SLIDE, direction])
        emptied, filled = slid + step, stop + step
    if stop == maps.target or (stop == pawn and emptied == filled):
        return WON if stop == maps.target else UNCHANGED
    row: int = node.successors
    node.pawn[row], node.emptied[row], node.filled[row] = stop, emptied, filled
    node.successors += 1
    return row


@no_alloc_noinline
def count_frequencies(node: Node) -> None:
    """For each tactic, repeated until something changes: how often each outcome comes on average.

    That is a probability for all but UNCHANGED, and a tactic that can change nothing has infinity.
    """
    for tactic in range(TACTICS):
        row = node.frequency[tactic]
        for outcome in range(OUTCOMES):
            row[outcome] = 0
        for face in range(2):
            directions = 4 + 4 * (tactic >> face & 1)
            for direction in range(directions):
                row[node.outcome[2 * (tactic >> 2) + face, direction]] += 0.5 / directions
        repeats = 1 / (1 - row[UNCHANGED])
        for outcome in range(OUTCOMES):
            row[outcome] = row[outcome] * repeats if row[outcome] else 0.0


@no_alloc
def cost_of(node: Node, tactic: int, costs: Costs) -> float:
    """The expected queries left, given those after each successor."""
    total = 1 + node.frequency[tactic, UNCHANGED]
    for row in range(node.successors):
        total += node.frequency[tactic, row] * costs[row]
    return float(total)


@no_alloc_noinline
def rank_tactics(node: Node) -> float:
    """Fill `tactic_cost` and `best` from the corrected costs. Returns the least cost."""
    node.best, least = 0, np.inf
    for tactic in range(TACTICS):
        node.tactic_cost[tactic] = cost = cost_of(node, tactic, node.corrected)
        if cost < least:
            node.best, least = tactic, cost
    return least
