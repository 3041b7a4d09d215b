"""Quantiles of Student's t. Importing SciPy's takes longer than a short run's games."""

import math
from functools import lru_cache
from statistics import NormalDist

_MANY_DEGREES = 2000
"""From here on the series alone is good to 12 digits."""


@lru_cache(maxsize=1024)
def t_quantile(freedom: float, probability: float) -> float:
    """For a probability above one half, and any positive degrees of freedom."""
    t = _series(freedom, NormalDist().inv_cdf(probability))
    step = math.inf
    # Newton's method on log-log axes, where the tail is concave and nearly straight.
    while freedom < _MANY_DEGREES and abs(step) > 1e-8:
        log_tail, slope = _log_tail(freedom, t)
        step = (math.log(1 - probability) - log_tail) / slope
        t *= math.exp(step)
    return t


def _series(freedom: float, z: float) -> float:
    """The Cornish-Fisher expansion about the normal quantile."""
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return sum(term / freedom**power for power, term in enumerate(terms))


def _log_tail(freedom: float, t: float) -> tuple[float, float]:
    """log P(T > t), and its derivative by log t."""
    half, odds = freedom / 2, t * t / freedom
    log_beta = math.lgamma(half) + math.lgamma(0.5) - math.lgamma(half + 0.5)
    log_scaled_density = math.log(odds) / 2 - (half + 0.5) * math.log1p(odds) - log_beta
    if odds * (half + 1) > 1.5:
        share = _beta_fraction(half, 0.5, 1 / (1 + odds)) / freedom
        return log_scaled_density + math.log(share), -1 / share
    scaled_density = math.exp(log_scaled_density)
    tail = 0.5 - scaled_density * _beta_fraction(0.5, half, odds / (1 + odds))
    return math.log(tail), -scaled_density / tail


def _beta_fraction(a: float, b: float, x: float) -> float:
    """The continued fraction of the incomplete beta function, by Lentz's method."""
    value = below = 1 / (1 - (a + b) * x / (a + 1))
    above, m = 1.0, 0
    while m == 0 or abs(above * below - 1) > 1e-15:
        m += 1
        even = m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m))
        odd = -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
        for numerator in (even, odd):
            above, below = 1 + numerator / above, 1 / (1 + numerator * below)
            value *= above * below
    return value
