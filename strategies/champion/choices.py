"""The eight ways to play a query: a coin, and a die for each of its faces.

A choice is the number `4 * coin + 2 * second face's die + first face's die`.
"""

import numpy as np

from mazekit.strategies.champion.kernels import inner, pasted
from mazekit.strategies.champion.node import CHOICES, OUTCOMES, UNCHANGED, Costs, Node


@inner
def count_frequencies(node: Node) -> None:
    """For each choice, repeated until something changes: how often each outcome comes on average.

    That is a probability for all but UNCHANGED, and a choice that can change nothing has infinity.
    """
    for choice in range(CHOICES):
        row = node.frequency[choice]
        for outcome in range(OUTCOMES):
            row[outcome] = 0
        for face in range(2):
            directions = 4 + 4 * (choice >> face & 1)
            for direction in range(directions):
                row[node.outcome[2 * (choice >> 2) + face, direction]] += 0.5 / directions
        repeats = 1 / (1 - row[UNCHANGED])
        for outcome in range(OUTCOMES):
            row[outcome] = row[outcome] * repeats if row[outcome] else 0.0


@pasted
def cost_of(node: Node, choice: int, costs: Costs) -> float:
    """The expected queries left, given those after each successor."""
    total = 1 + node.frequency[choice, UNCHANGED]
    for row in range(node.successors):
        total += node.frequency[choice, row] * costs[row]
    return float(total)


@inner
def rank_choices(node: Node) -> float:
    """Fill `choice_cost` and `best` from the corrected costs. Returns the least cost."""
    node.best, least = 0, np.inf
    for choice in range(CHOICES):
        node.choice_cost[choice] = cost = cost_of(node, choice, node.corrected)
        if cost < least:
            node.best, least = choice, cost
    return least
