"""The best dice for a coin that is tossed until it changes something."""

import math
from typing import NamedTuple

from mazekit.game.rules import DICE1, DICE2
from mazekit.kernels.jit import lean

DIRECTIONS = 8
STRAIGHT = 4
"""The first directions, which DICE1 shows."""


class Outcomes(NamedTuple):
    """The values that some directions of one action lead to."""

    total: float
    changes: int
    """Directions that change nothing are left out."""


class Face(NamedTuple):
    straight: Outcomes
    diagonal: Outcomes


class BestDice(NamedTuple):
    queries: float
    first_die: int
    second_die: int


@lean
def empty_face() -> Face:
    return Face(Outcomes(0.0, 0), Outcomes(0.0, 0))


@lean
def with_outcome(face: Face, direction: int, value: float, changes: bool) -> Face:
    old = face.straight if direction < STRAIGHT else face.diagonal
    new = Outcomes(old.total + (value if changes else 0.0), old.changes + int(changes))
    return Face(new, face.diagonal) if direction < STRAIGHT else Face(face.straight, new)


@lean
def sixteenths(die: int, direction: int) -> int:
    """The chance that a coin shows a given face and this die then shows the direction."""
    if die == DICE2:
        return 1
    return 2 if direction < STRAIGHT else 0


@lean
def best_dice(first: Face, second: Face) -> BestDice:
    """Its queries are the tosses plus the value that they lead to; infinite if none ever does."""
    best = BestDice(math.inf, DICE1, DICE1)
    for first_die in range(2):
        for second_die in range(2):
            one, other = _in_sixteenths(first, first_die), _in_sixteenths(second, second_die)
            queries = (16 + one.total + other.total) / (one.changes + other.changes)
            if queries < best.queries:
                best = BestDice(queries, first_die, second_die)
    return best


@lean
def _in_sixteenths(face: Face, die: int) -> Outcomes:
    more = face.straight if die == DICE1 else face.diagonal
    return Outcomes(face.straight.total + more.total, face.straight.changes + more.changes)
