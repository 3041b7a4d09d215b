"""Whether a round takes luck off. No clock decides it, so that duels repeat."""

from collections.abc import Callable
from functools import partial

import numpy as np

from mazekit.tournaments.analysis.metric import Metric
from mazekit.tournaments.analysis.statistics import Values
from mazekit.tournaments.duel.schedule import first_games
from mazekit.tournaments.luck import LuckMeter, is_worth_trying
from mazekit.tournaments.storage.results import Results

# The luck of a query takes about as long as a planning player's choice. A few long games make the
# measured gain swing, so it takes more to start than to go on.
_GAIN_TO_START, _GAIN_TO_GO_ON = 1.5, 1.2
_LEAST_TRIED, _SHARE_TRIED = 400, 0.25


def luck_pays(results: Results, meter: LuckMeter, metric: Metric, was_taken_off: bool) -> bool:
    if np.array_equal(results.queries(0), results.queries(1)) or not is_worth_trying(results):
        return False
    gain = partial(_gain, results, meter, metric)
    return gains_enough(gain, results.queries(0).size, was_taken_off)


def gains_enough(gain: Callable[[int], float], games: int, was_taken_off: bool) -> bool:
    """`gain` is of the first so many games. Before luck is taken off, it is tried on a share."""
    tried = max(_LEAST_TRIED, int(games * _SHARE_TRIED))
    return (was_taken_off or gain(tried) >= _GAIN_TO_START) and gain(games) >= _GAIN_TO_GO_ON


def _gain(results: Results, meter: LuckMeter, metric: Metric, games: int) -> float:
    """The variance of the first games' raw differences over that of the adjusted ones."""
    plan = results.plan
    chosen = first_games(plan, games)
    a, b = (results.queries(side) for side in (0, 1))
    scales = np.ones(a.shape)
    if metric == "geomean":
        for rows in plan.groups.values():
            scales[rows] = max(1, (a[rows] + b[rows]).mean())

    def variance(differences: Values) -> float:
        return float((differences / scales)[chosen].var())

    adjusted = [meter.adjusted(results, side, chosen[plan.first_rows]).queries for side in (0, 1)]
    left = variance(adjusted[0] - adjusted[1])
    return variance(a - b) / left if left else 0
