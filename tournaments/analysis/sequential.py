"""Tests that may be repeated after every round: of the ratio A / B, and of how often one loses."""

import math
from collections.abc import Iterable
from typing import Literal, NamedTuple

import numpy as np

from mazekit.tournaments.analysis.metric import Metric, score_ratio
from mazekit.tournaments.analysis.statistics import CONFIDENCE, Estimate, SamplingDesign, Values
from mazekit.tournaments.setup.plan import Indices

DuelVerdict = Literal["a", "b", "equal", "undecided"]
Obstacle = Literal[
    "max_games",
    "loss_rate_not_shown",
    "loses_too_often",
    "no_wins",
    "failure",
    "minutes",
    "interrupted",
]
OPEN_OBSTACLES = "max_games", "loss_rate_not_shown"
"""Those that more games may clear."""

DEFAULT_MARGIN = 0.03
LEADER_GAMES = 1500
"""A player that loses 1 game in 500 has a chance below 5% of winning so many in a row."""

_RATE_AFTER_A_FIRST_LOSS = 0.001
# Robbins's normal mixture is tightest after about eight times this many games.
_MIXTURE_GAMES = 100
# Players that agree in all but a few games look alike until one of those turns up. With this many
# games over the margin, a change in a margin's share of the games has turned up about so often.
_SIGHTINGS_FOR_EQUAL = 20


class Decision(NamedTuple):
    verdict: DuelVerdict
    obstacle: Obstacle | None = None


def standard_errors(games: int) -> float:
    """The interval's half-width, such that it holds after every number of games at once."""
    weight = games / _MIXTURE_GAMES
    return math.sqrt((1 + 1 / weight) * math.log((1 + weight) / (1 - CONFIDENCE) ** 2))


def sequential_test(
    metric: Metric,
    margin: float,
    design: SamplingDesign,
    groups: Iterable[Indices],
    a: Values,
    b: Values,
) -> tuple[DuelVerdict, Estimate]:
    """The verdict by queries alone, and the ratio."""
    games = design.boards * a.shape[1]
    confidence = min(math.erf(standard_errors(games) / math.sqrt(2)), 1 - 1e-12)
    if np.array_equal(a, b):
        ratio = Estimate(1.0, 1.0, 1.0)
    else:
        ratio = score_ratio(metric, design, groups, a, b, confidence)
    is_within = 1 / (1 + margin) < (ratio.low or 0) and (ratio.high or math.inf) < 1 + margin
    if is_within and games * margin >= _SIGHTINGS_FOR_EQUAL:
        return "equal", ratio
    if ratio.excludes(1):
        return "a" if ratio.value < 1 else "b", ratio
    return "undecided", ratio


def games_to_decide(ratio: Estimate, games: int, margin: float) -> int:
    """A guess: at so many in all, the interval would leave out 1 or lie within the margin."""
    if not ratio.low or not ratio.high or ratio.high == math.inf:
        return 0
    reach, gap = math.log(ratio.high / ratio.low) / 2, abs(math.log(ratio.value))
    # The true gap is known only to about a standard error, so it is not taken for less.
    room = max(gap, reach / standard_errors(games), math.log1p(margin) - gap)
    return math.ceil(
        max(games * (reach / room) ** 2, 0 if reach else _SIGHTINGS_FOR_EQUAL / margin)
    )


def usual_decision(
    by_queries: DuelVerdict, loss_rate: Estimate, lost_by_b: int, has_played_enough: bool
) -> Decision:
    """Where no loss rate is asked for. `loss_rate` is A's.

    A lost game counts as the query limit, which the user may have set so low that A stays ahead.
    So if A loses where B does not, it must also be shown to do so very rarely.
    """
    if not has_played_enough:
        is_open = by_queries == "undecided"
        return Decision("undecided", "max_games" if is_open else "loss_rate_not_shown")
    loses_alone = loss_rate.value > 0 and not lost_by_b
    return decision(by_queries, loss_rate, _RATE_AFTER_A_FIRST_LOSS if loses_alone else None)


def decision(by_queries: DuelVerdict, loss_rate: Estimate, max_loss_rate: float | None) -> Decision:
    """`loss_rate` is A's."""
    if by_queries == "b":
        return Decision("b")
    assert loss_rate.low is not None and loss_rate.high is not None
    if max_loss_rate is not None and loss_rate.low > max_loss_rate:
        return Decision("undecided", "loses_too_often")
    if by_queries == "undecided":
        return Decision("undecided", "max_games")
    if max_loss_rate is not None and loss_rate.high >= max_loss_rate:
        return Decision("undecided", "loss_rate_not_shown")
    return Decision(by_queries)


def loss_rate(is_lost: Values, distinct_rows: Indices, are_boards_fixed: bool) -> Estimate:
    """`is_lost` is by row and repeat. Each bound holds with 95% confidence."""
    rate, played = float(is_lost.mean()), is_lost[distinct_rows]
    # The games on one board may be lost together, so for boards like these it counts once.
    fewest, most = (played, played) if are_boards_fixed else (played[:, 0], played.any(axis=1))
    low = least_loss_rate(int(fewest.sum()), fewest.size)
    return Estimate(rate, min(rate, low), max(rate, most_loss_rate(int(most.sum()), most.size)))


def most_loss_rate(lost: int, games: int) -> float:
    """Clopper and Pearson's upper bound, at the risk that this many losses are allowed."""
    if lost == 0:
        return float(1 - _risk(0) ** (1 / games))
    return 1.0 if lost == games else _beta_quantile(lost + 1, games - lost, 1 - _risk(lost))


def least_loss_rate(lost: int, games: int) -> float:
    return _beta_quantile(lost, games - lost + 1, _risk(lost - 1)) if lost else 0.0


def games_to_rule_out(rate: float) -> int:
    """If none of them is lost."""
    return math.floor(math.log(_risk(0)) / math.log1p(-rate)) + 1


def _risk(lost: int) -> float:
    """The risks of 0, 1, 2, ... losses add up to 5%, and so cover every game of a duel."""
    return (1 - CONFIDENCE) / ((lost + 1) * (lost + 2))


def _beta_quantile(a: int, b: int, probability: float) -> float:
    from scipy.special import betaincinv  # slow to import, and most duels lose no game

    return float(betaincinv(a, b, probability))
