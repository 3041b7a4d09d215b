"""The measured gap: an entrant's known mean less that of the reference, on the same games."""

from collections.abc import Mapping

import numpy as np

from mazekit.tournaments.analysis.statistics import Estimate, SamplingDesign, around
from mazekit.tournaments.storage.results import Results


def measured_gap(
    results: Results, entrant: int, references: Mapping[tuple[int, int], float]
) -> Estimate:
    """`references` are by row and repeat, of games that were picked whatever their results.

    Only the reference's mean is estimated from them. Each departure from that mean is scaled up
    to the games that it stands for, so that the interval allows for the sampling.
    """
    plan, own = results.plan, results.queries(entrant)
    by_slot = np.full((len(plan.distinct), plan.games), np.nan)
    for (row, repeat), queries in references.items():
        by_slot[plan.slots[row], repeat] = queries
    sample = by_slot[plan.slots]
    mean, is_known = np.nanmean(sample), ~np.isnan(sample)
    gaps = own - mean - np.where(is_known, sample - mean, 0) / is_known.mean()
    noise = SamplingDesign.of(plan).noise(gaps)
    if noise and not is_known.all():
        noise = noise._replace(freedom=min(noise.freedom, len(references) - 1))
    limit = plan.limits.max_queries
    return clipped(around(float(own.mean() - mean), noise), -limit, limit)


def clipped(estimate: Estimate, least: float, most: float) -> Estimate:
    value, low, high = estimate

    def clip(figure: float) -> float:
        return float(min(most, max(least, figure)))

    if low is None or high is None:
        return Estimate(clip(value))
    return Estimate(clip(value), clip(low), clip(high))
