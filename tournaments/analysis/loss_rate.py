"""How often a player may lose, with bounds that hold however often they are looked at."""

import math

from mazekit.tournaments.analysis.statistics import CONFIDENCE, Estimate, Values
from mazekit.tournaments.setup.plan import Indices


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
