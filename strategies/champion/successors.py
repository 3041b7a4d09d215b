"""Expanding a node: listing its successors, and valuing them with the network."""

from mazekit.game import rules
from mazekit.game.grid import BLOCK, EMPTY
from mazekit.kernels.vectors import WIDE
from mazekit.strategies.champion.features import FEATURES, describe
from mazekit.strategies.champion.kernels import inner, pasted
from mazekit.strategies.champion.network import Network, run
from mazekit.strategies.champion.node import UNCHANGED, WON, Node
from mazekit.strategies.champion.tactics import count_frequencies
from mazekit.strategies.champion.value_maps import NOWHERE, ValueMaps
from mazekit.strategies.move_ends import CELL_ENDS, RAMS, SLIDES

SQUARINGS = 6
MAX_OUTPUT = 8.0


@inner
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


@pasted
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
