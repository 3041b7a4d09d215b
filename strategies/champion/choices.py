"""The eight ways to play a query: a coin, and a die for each of its faces.

A choice is the number `4 * coin + 2 * second face's die + first face's die`.
"""

import numpy as np

from mazekit.game import rules
from mazekit.strategies.champion.kernels import inner, outer
from mazekit.strategies.champion.successors import OUTCOMES, UNCHANGED, Costs, Indices

CHOICES = 8


@outer
def coin_of(choice: int) -> int:
    return choice >> 2


@outer
def die_of(choice: int, action: int) -> int:
    return choice >> (action & 1) & 1


def new_tries() -> Costs:
    return np.zeros((CHOICES, OUTCOMES))


@inner
def count_tries(outcome: Indices, tries: Costs) -> None:
    """For each choice, repeated until something changes: how often each outcome comes on average.

    That is a probability for all but UNCHANGED, and a choice that can change nothing has infinity.
    """
    for choice in range(CHOICES):
        row = tries[choice]
        for place in range(OUTCOMES):
            row[place] = 0
        for action in range(2 * coin_of(choice), 2 * coin_of(choice) + 2):
            directions = 8 if die_of(choice, action) == rules.DICE2 else 4
            for direction in range(directions):
                row[outcome[action, direction]] += 0.5 / directions
        repeats = 1 / (1 - row[UNCHANGED])
        for place in range(OUTCOMES):
            if row[place]:
                row[place] *= repeats


@outer
def cost_of(choice: int, tries: Costs, costs: Costs) -> float:
    """The expected queries left, given those after each outcome."""
    total = 1 + tries[choice, UNCHANGED]
    for outcome in range(UNCHANGED):
        total += tries[choice, outcome] * costs[outcome]
    return float(total)


@inner
def cheapest(tries: Costs, costs: Costs) -> tuple[int, float]:
    """The best choice and its cost."""
    best, least = 0, np.inf
    for choice in range(CHOICES):
        cost = cost_of(choice, tries, costs)
        if cost < least:
            best, least = choice, cost
    return best, least
