"""From a stage's games to its candidates' scores."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from mazekit.generators.suites import Group
from mazekit.tournaments.analysis.metric import Metric, score
from mazekit.tournaments.analysis.statistics import Values
from mazekit.tournaments.luck import MOST_QUERIES_PER_SIZE, adjusted_scores

_QUERIES_OF_ANY_GAME = 10
_LEAST_SHARE = 0.1


def luck_pays(queries: Values, sizes: Sequence[int]) -> bool:
    """The evaluator says little about the long games of weak players. By candidate and game."""
    return bool(np.median((queries / sizes).mean(axis=1)) <= MOST_QUERIES_PER_SIZE)


def less_noisy(queries: Values, luck: Values, expected: Values) -> Values:
    """Luck-adjusted scores, by candidate and game, with the rare far ones drawn in.

    One very long game would otherwise decide a stage of a few games. Drawing it in is a bias,
    which a search can afford and its measurement cannot.
    """
    scores = np.array([adjusted_scores(*own) for own in zip(queries, luck, expected, strict=True)])
    lengths = expected + _QUERIES_OF_ANY_GAME
    usual = lengths * max(np.median(scores.mean(axis=1)), 1) / lengths.mean()
    drawn_in: Values = usual * np.maximum(1 + np.arcsinh(scores / usual - 1), _LEAST_SHARE)
    return drawn_in


def score_of(metric: Metric, groups: Sequence[Group], queries: Values) -> float:
    """`groups` and `queries` are by game."""
    rows: dict[Group, list[int]] = defaultdict(list)
    for row, group in enumerate(groups):
        rows[group].append(row)
    return score(metric, map(np.array, rows.values()), queries[:, None])
