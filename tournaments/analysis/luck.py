"""Scores with luck taken off: a control variate, whose mean is 0 for any player."""

from typing import NamedTuple

import numpy as np

from mazekit.tournaments.analysis.statistics import Values

MOST_QUERIES = 2000
"""Luck is counted in this many queries of a game. Any fixed number keeps its mean at 0."""

# Ridge penalties for the luck, the start and the constant. The first is worth about five games.
_PENALTIES = np.diag([2.0, 1e-3, 1e-6])


class Adjusted(NamedTuple):
    queries: Values
    """By row and repeat; NaN for a game that was not asked for."""
    seconds: float
    """What working out the luck of these games took, whenever that was."""


def countable_luck(coin_luck: Values, die_luck: Values, is_fault: Values) -> Values:
    """For distinct games of one player. A fault is any loss but by the query limit.

    The toss after which a player crashes is not stored, so one that crashes on bad tosses would
    look lucky. Coins therefore count only if no other game shows that the player has faults.
    """
    return die_luck + coin_luck * (is_fault.sum() == is_fault)  # type: ignore[no-any-return]


def adjusted_scores(queries: Values, luck: Values, expected: Values) -> Values:
    """Queries plus a multiple of the luck, for distinct games of one player, in any shape.

    `luck` is positive where the dice helped, and `expected` is the evaluator's value of the start.
    A weak player gains more from luck than the evaluator would, so the multiple is fitted by least
    squares. Each game's is fitted on the other games alone, which keeps the score unbiased.
    """
    is_fitted = queries <= MOST_QUERIES  # one charge of a million would decide the fit
    weights = (is_fitted / (expected + 10)).reshape(-1, 1)
    inputs = np.column_stack([-luck.ravel(), expected.ravel(), np.ones(luck.size)]) * weights
    unexplained = (queries + luck - expected).ravel() * weights[:, 0]
    solved = inputs @ np.linalg.inv(inputs.T @ inputs + _PENALTIES)
    fit, leverage = solved.T @ unexplained, (solved * inputs).sum(axis=1)
    without_each = fit[0] - solved[:, 0] * (unexplained - inputs @ fit) / (1 - leverage)
    return queries + (1 + without_each.reshape(luck.shape)) * luck  # type: ignore[no-any-return]
