"""The best candidate against the start, as an ordinary run in the tuning's folder."""

from typing import NamedTuple

import numpy as np

from mazekit.game.result import SOLVED_CODE
from mazekit.tournaments.analysis.metric import Metric, score, score_ratio
from mazekit.tournaments.analysis.statistics import Estimate, SamplingDesign
from mazekit.tournaments.luck import LuckMeter, is_worth_trying
from mazekit.tournaments.run import ActiveRun

TUNED = "tuned"
_EQUAL = Estimate(1.0, 1.0, 1.0)


class Measured(NamedTuple):
    mean_queries: float
    score: float
    lost: int


class Measurement(NamedTuple):
    tuned: Measured
    start: Measured
    ratio: Estimate
    luck: bool


def measurement_of(run: ActiveRun, metric: Metric, luck: bool | None) -> Measurement:
    results, plan = run.results, run.results.plan
    queries = [results.queries(at).astype(float) for at in range(2)]
    lost = [int(np.count_nonzero(results.outcomes(at) != SOLVED_CODE)) for at in range(2)]
    # A geometric mean leaves out a group that takes no queries, on both sides alike.
    groups = [rows for rows in plan.groups.values() if all(q[rows].any() for q in queries)]
    if metric == "mean":
        groups = [np.arange(len(plan.boards))]
    scores, is_same = queries, np.array_equal(queries[0], queries[1])
    if luck is None:
        luck = not any(lost) and is_worth_trying(results)
    if luck and not is_same:
        meter = LuckMeter(run.workers, run.progress, exact=False)
        adjusted = [meter.adjusted(results, at).queries for at in range(2)]
        means = [side[rows].mean() for side in adjusted for rows in groups]
        # Of very few games, an adjusted mean can be one that no games could have.
        if all(0 < mean <= plan.limits.max_queries for mean in means):
            scores = adjusted
    tuned, start = (
        Measured(float(queries[at].mean()), score(metric, groups, scores[at]), lost[at])
        for at in range(2)
    )
    ratio = score_ratio(metric, SamplingDesign.of(plan), groups, scores[0], scores[1])
    return Measurement(tuned, start, _EQUAL if is_same else ratio, scores is not queries)
