"""A test that may be repeated after every round: a confidence sequence for the ratio A / B."""

import math
from collections.abc import Iterable
from typing import Literal, NamedTuple

import numpy as np

from mazekit.tournaments.analysis.metric import Metric, score_ratio
from mazekit.tournaments.analysis.statistics import CONFIDENCE, Estimate, SamplingDesign, Values
from mazekit.tournaments.setup.plan import Indices

Verdict = Literal["a", "b", "equal", "undecided"]

# Robbins's normal mixture is tightest after about eight times this many games.
_MIXTURE_GAMES = 100
# Players that agree in all but a few games look alike until one of those turns up. With this many
# games over the margin, a change in a margin's share of the games has turned up about so often.
_SIGHTINGS_FOR_EQUAL = 20


class Look(NamedTuple):
    verdict: Verdict
    ratio: Estimate


def standard_errors(games: int) -> float:
    """The interval's half-width, such that it holds after every number of games at once."""
    weight = games / _MIXTURE_GAMES
    return math.sqrt((1 + 1 / weight) * math.log((1 + weight) / (1 - CONFIDENCE) ** 2))


def look(
    metric: Metric,
    margin: float,
    design: SamplingDesign,
    groups: Iterable[Indices],
    a: Values,
    b: Values,
) -> Look:
    games = design.boards * a.shape[1]
    confidence = min(math.erf(standard_errors(games) / math.sqrt(2)), 1 - 1e-12)
    if np.array_equal(a, b):
        ratio = Estimate(1.0, 1.0, 1.0)
    else:
        ratio = score_ratio(metric, design, groups, a, b, confidence)
    is_within = 1 / (1 + margin) < (ratio.low or 0) and (ratio.high or math.inf) < 1 + margin
    if is_within and games * margin >= _SIGHTINGS_FOR_EQUAL:
        return Look("equal", ratio)
    if ratio.excludes(1):
        return Look("a" if ratio.value < 1 else "b", ratio)
    return Look("undecided", ratio)
