"""The two measures of a player: its mean queries, or the geometric mean of its groups' means.

Values come by row and repeat, and `groups` are the rows of each size and density.
"""

import math
from collections.abc import Iterable
from statistics import geometric_mean
from typing import Literal

import numpy as np

from mazekit.tournaments.analysis.statistics import CONFIDENCE, Estimate, SamplingDesign, Values
from mazekit.tournaments.setup.plan import Indices

Metric = Literal["mean", "geomean"]
METRICS: tuple[Metric, ...] = ("mean", "geomean")

_WIDEST_LOG = 700


def score_name(metric: Metric, luck: bool) -> str:
    return f"luck-adjusted {metric}" if luck else metric


def score(metric: Metric, groups: Iterable[Indices], values: Values) -> float:
    """A group whose every start is on the target takes no queries, and is left out."""
    if metric == "mean":
        return float(values.mean())
    means = [mean for rows in groups if (mean := float(values[rows].mean())) > 0]
    return geometric_mean(means) if means else 0.0


def scores(metric: Metric, groups: Iterable[Indices], a: Values, b: Values) -> tuple[float, float]:
    """The two figures whose ratio `score_ratio` gives."""
    shared = [rows for rows in groups if min(a[rows].mean(), b[rows].mean()) > 0]
    return max(0, score(metric, shared, a)), max(0, score(metric, shared, b))


def score_ratio(
    metric: Metric,
    design: SamplingDesign,
    groups: Iterable[Indices],
    a: Values,
    b: Values,
    confidence: float = CONFIDENCE,
) -> Estimate:
    """A's score over B's, from paired games."""
    if metric == "mean":
        return design.ratio(a, b, confidence)
    return _geomean_ratio(design, list(groups), a, b, confidence)


def _geomean_ratio(
    design: SamplingDesign, groups: list[Indices], a: Values, b: Values, confidence: float
) -> Estimate:
    """By the delta method: each game's share in the mean of the groups' log ratios."""
    means = [(rows, float(a[rows].mean()), float(b[rows].mean())) for rows in groups]
    positive = [group for group in means if min(group[1:]) > 0]
    shares, shares_if_equal, log_ratio = np.zeros(a.shape), np.zeros(a.shape), 0.0
    for rows, mean_a, mean_b in positive:
        weight, own = len(a) / len(rows) / len(positive), math.log(mean_a / mean_b)
        shares[rows] = (a[rows] / mean_a - b[rows] / mean_b) * weight
        slope = own / (mean_a - mean_b) if own else 1 / mean_a
        shares_if_equal[rows] = (a[rows] - b[rows]) * slope * weight
        log_ratio += own / len(positive)
    within = design.within([rows for rows, *_ in positive])
    is_distorted = any(min(pair) <= 0 and any(pair) for _, *pair in means)
    if is_distorted or not within or not (noise := within.noise(shares)):
        return Estimate(math.exp(log_ratio))
    margin = noise.margin(confidence)
    # One lost game multiplies its group's mean by thousands, and the delta method puts that down
    # to a factor e of noise. The plain differences show that one game is all the evidence.
    cautious = (within.noise(shares_if_equal) or noise).margin(confidence)
    if margin < abs(log_ratio) <= cautious:
        margin = cautious
    if abs(log_ratio) + margin > _WIDEST_LOG:
        return Estimate(math.exp(log_ratio), 0.0, math.inf)
    return Estimate(*(math.exp(log_ratio + step) for step in (0, -margin, margin)))
