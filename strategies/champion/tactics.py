"""The eight tactics of a query: a coin, and a die for each of its faces.

A tactic is the number `4 * coin + 2 * second face's die + first face's die`.
"""

import numpy as np

from mazekit.strategies.champion.kernels import inner, pasted
from mazekit.strategies.champion.node import OUTCOMES, TACTICS, UNCHANGED, Costs, Node


@inner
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


@pasted
def cost_of(node: Node, tactic: int, costs: Costs) -> float:
    """The expected queries left, given those after each successor."""
    total = 1 + node.frequency[tactic, UNCHANGED]
    for row in range(node.successors):
        total += node.frequency[tactic, row] * costs[row]
    return float(total)


@inner
def rank_tactics(node: Node) -> float:
    """Fill `tactic_cost` and `best` from the corrected costs. Returns the least cost."""
    node.best, least = 0, np.inf
    for tactic in range(TACTICS):
        node.tactic_cost[tactic] = cost = cost_of(node, tactic, node.corrected)
        if cost < least:
            node.best, least = tactic, cost
    return least
