"""Scores with luck taken off: a control variate, whose mean is 0 for any player."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from mazekit.tournaments.analysis.statistics import Values

MOST_QUERIES = 2000
"""Luck is counted in this many queries of a game. Any fixed number keeps its mean at 0."""
LEAST_GAIN = 1.5
"""The luck of a query takes about as long as a planning player's choice. So it pays only if one
adjusted game tells as much as this many raw ones."""

_USUAL_LENGTH = 60
# Ridge penalties for the multiple and its slope, each worth a few games, then for the start's value
# and the constant.
_PENALTIES = np.diag([50.0, 50.0, 0.05, 1e-4])


class Adjusted(NamedTuple):
    queries: Values
    """By row and repeat; NaN for a game that was not asked for."""
    seconds: float
    """What working out the luck of these games took, whenever that was."""
    is_worth_trying: bool = True


def are_possible(adjusted: Iterable[Values], limit: int) -> bool:
    """The luck of very few games can take a mean out of range. Raw scores then decide."""
    return all(0 < scores.mean() <= limit for scores in adjusted)


def countable_luck(coin_luck: Values, die_luck: Values, is_fault: Values) -> Values:
    """For distinct games of one player. A fault is any loss but by the query limit.

    The toss after which a player crashes is not stored, so one that crashes on bad tosses would
    look lucky. Coins therefore count only if no other game shows that the player has faults.
    """
    faults_in_other_games = is_fault.sum() - is_fault
    return np.where(faults_in_other_games > 0, die_luck, die_luck + coin_luck)


def adjusted_scores(queries: Values, luck: Values, expected: Values) -> Values:
    """Queries plus a multiple of the luck, for distinct games of one player, in any shape.

    `luck` is positive where the dice helped, and `expected` is the evaluator's value of the start.
    A weak player gains more from luck than the evaluator would, and values are less sure in long
    games, so the multiple is fitted by least squares as a line in the logarithm of `expected`.
    Each game's is fitted on the other games alone, which keeps the score unbiased.
    """
    length = expected.reshape(-1, 1) + 10
    luck_inputs = luck.reshape(-1, 1) * np.hstack(
        [np.ones_like(length), np.log(length / _USUAL_LENGTH)]
    )
    # One charge of a million would decide the fit.
    weights = (queries.reshape(-1, 1) <= MOST_QUERIES) / np.sqrt(length)
    inputs = np.hstack([-luck_inputs, length, np.ones_like(length)]) * weights
    unexplained = (queries + luck - expected).ravel() * weights[:, 0]
    solved = inputs @ np.linalg.inv(inputs.T @ inputs + _PENALTIES)
    fit, leverage = solved.T @ unexplained, (solved * inputs).sum(axis=1)
    without_each = fit - solved * ((unexplained - inputs @ fit) / (1 - leverage))[:, None]
    extra = (without_each[:, :2] * luck_inputs).sum(axis=1)
    return queries + luck + extra.reshape(luck.shape)  # type: ignore[no-any-return]
