"""Games against the dice, turned into positions with the cost that the network should give them."""

from typing import NamedTuple

import numpy as np

from mazekit.game import rules
from mazekit.game.luck import draw, roll, toss
from mazekit.kernels.jit import kernel
from mazekit.kernels.vectors import Floats
from mazekit.strategies.champion.choices import coin_of, cost_of, die_of
from mazekit.strategies.champion.features import FEATURES
from mazekit.strategies.champion.mind import Mind, think
from mazekit.strategies.champion.successors import UNCHANGED, WON, Successors


class Lessons(NamedTuple):
    """A row for each position that was met."""

    features: Floats
    estimate: Floats  # by the plans
    cost: Floats  # to be learned


class Style(NamedTuple):
    exploration: float  # the chance of a random choice
    trace: float  # the lambda of TD(lambda)


def new_lessons(rows: int) -> Lessons:
    return Lessons(
        np.zeros((rows, FEATURES), np.float32), np.ones(rows, np.float32), np.ones(rows, np.float32)
    )


@kernel
def play(mind: Mind, pawn: int, style: Style, key: int, lessons: Lessons) -> int:
    """Play until the game is won or `lessons` is full. Returns the number of rows written.

    A position's cost is its expected backup plus the later surprises, faded by `trace`. A surprise
    is a backup minus what the network said, so the luck of the dice drops out.
    """
    successors, grid, limit = mind.successors, mind.plan.grid.copy(), len(lessons.cost)
    said, followed = np.zeros(limit), np.zeros(limit)
    rows = 0
    while True:
        choice = think(mind, grid, pawn, 0.0)
        if rows:
            lessons.cost[rows - 1] = cost_of(choice, mind.tries, successors.cost)
        luck = draw(key, rows)
        exploring = luck & 0xFFFF < style.exploration * 0x10000
        action, direction = _query(successors, choice, exploring, luck)
        outcome = successors.outcome[action, direction]
        if outcome == WON or rows == limit:
            break
        for item in range(FEATURES):
            lessons.features[rows, item] = successors.activations.features[outcome, item]
        lessons.estimate[rows] = successors.estimate[outcome]
        said[rows], followed[rows] = successors.cost[outcome], not exploring
        rows += 1
        pawn = rules.apply(grid, pawn, action, mind.plan.steps[direction])[0]
    for row in range(rows - 1, 0, -1):
        lessons.cost[row - 1] += style.trace * followed[row] * (lessons.cost[row] - said[row])
    return rows


@kernel
def _query(successors: Successors, choice: int, exploring: bool, key: int) -> tuple[int, int]:
    """The action and direction of the first query that changes something."""
    tries = 0
    while True:
        bits = draw(key, tries)
        action = toss(bits >> 8 & 1 if exploring else coin_of(choice), bits)
        direction = roll(rules.DICE2 if exploring else die_of(choice, action), bits)
        if successors.outcome[action, direction] != UNCHANGED:
            return action, direction
        tries += 1
