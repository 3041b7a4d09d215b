"""The leaderboard: a pure reduction of results. Table, YAML, CSV and HTML are renderings of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import geometric_mean
from typing import NamedTuple

import numpy as np

from mazekit.game.result import OUTCOMES, Outcome
from mazekit.game.result_arrays import SOLVED_CODE
from mazekit.generators.suites import Group
from mazekit.tournaments.analysis.figures import amount, factor, html_table, interval
from mazekit.tournaments.analysis.statistics import Estimate, SamplingDesign, log_interval
from mazekit.tournaments.storage.results import Results

_DECIMALS = 3


@dataclass(frozen=True)
class Standing:
    """One line of `leaderboard.csv`. An unsolved game counts as the query limit throughout."""

    rank: int
    strategy: str
    games: int
    solved: int
    mean_queries: float
    ci_low: float | None
    ci_high: float | None
    median_queries: float
    p95_queries: float
    query_limit: int
    timeout: int
    crashed: int
    protocol_error: int
    geomean_queries: float
    """The geometric mean of the groups' means."""
    relative_score: float
    """The geometric mean over groups of the ratio to the group's best; 1 is best everywhere."""
    optimum_ratio: float | None
    """Queries over the optimum, on the boards whose optimum is known."""
    optimum_low: float | None
    optimum_high: float | None
    tied_with_above: bool
    """Whether the paired difference from the line above is within noise."""


@dataclass(frozen=True)
class GroupResult:
    strategy: str
    size: int
    density: float
    games: int
    solved: int
    mean_queries: float
    ci_low: float | None
    ci_high: float | None
    ratio_to_best: float


@dataclass(frozen=True)
class Leaderboard:
    standings: tuple[Standing, ...]
    """Fewest mean queries first."""
    breakdown: tuple[GroupResult, ...]
    boards_with_optimum: int

    def _repr_html_(self) -> str:
        rows = [
            (
                f"{'=' * s.tied_with_above}{s.rank}",
                s.strategy,
                f"{s.solved:,}/{s.games:,}",
                *map(amount, (s.mean_queries, s.median_queries, s.p95_queries)),
                interval(s.ci_low, s.ci_high),
                factor(s.relative_score),
            )
            for s in self.standings
        ]
        header = "rank", "strategy", "solved", "mean", "median", "p95", "mean's 95% interval"
        return html_table("Queries to the target", (*header, "relative"), rows)


def build_leaderboard(results: Results, optima: Sequence[float | None]) -> Leaderboard:
    """`optima` has an entry for each row of the plan."""
    plan = results.plan
    everyone = range(len(plan.entrants))
    order = sorted(everyone, key=lambda e: (results.queries(e).mean(), plan.names[e]))
    designs = {group: SamplingDesign.of(plan, rows) for group, rows in plan.groups.items()}
    means = {entrant: _group_means(results, entrant, designs) for entrant in order}
    best = {group: min(means[entrant][group].value for entrant in order) for group in designs}
    standings = (
        _standing(results, entrant, place, means[entrant], best, optima)
        for entrant, place in zip(order, _places(results, order), strict=True)
    )
    breakdown = (line for e in order for line in _breakdown(results, e, means[e], best))
    return Leaderboard(tuple(standings), tuple(breakdown), sum(map(bool, optima)))


class _Place(NamedTuple):
    rank: int
    tied_with_above: bool


def _places(results: Results, order: list[int]) -> list[_Place]:
    """Equal means share a rank."""
    design, places = SamplingDesign.of(results.plan), [_Place(1, False)]
    for above, entrant in pairwise(order):
        gap = design.difference(results.queries(entrant), results.queries(above))
        places.append(
            _Place(len(places) + 1 if gap.value else places[-1].rank, not gap.excludes(0))
        )
    return places


def _standing(
    results: Results,
    entrant: int,
    place: _Place,
    means: dict[Group, Estimate],
    best: dict[Group, float],
    optima: Sequence[float | None],
) -> Standing:
    plan, queries, outcomes = results.plan, results.queries(entrant), results.outcomes(entrant)
    count = {name: int(np.count_nonzero(outcomes == code)) for code, name in enumerate(OUTCOMES)}
    # Where every start is on the target, all take 0 queries and there is nothing to compare.
    own = {group: mean.value for group, mean in means.items() if best[group]}
    return Standing(
        place.rank,
        plan.names[entrant],
        queries.size,
        count[Outcome.SOLVED],
        *_rounded(SamplingDesign.of(plan).mean(queries, plan.limits.max_queries)),
        _round(float(np.median(queries))),
        _round(float(np.percentile(queries, 95))),
        count[Outcome.QUERY_LIMIT],
        count[Outcome.TIMEOUT],
        count[Outcome.CRASHED],
        count[Outcome.PROTOCOL_ERROR],
        _round(geometric_mean(own.values()) if own else 0),
        _round(geometric_mean(own[group] / best[group] for group in own) if own else 1),
        *_optimum_ratio(results, entrant, optima),
        place.tied_with_above,
    )


def _optimum_ratio(
    results: Results, entrant: int, optima: Sequence[float | None]
) -> tuple[float | None, float | None, float | None]:
    """Its interval is for these very boards, if there are repeats to show the dice's noise."""
    rows = np.flatnonzero([bool(optimum) for optimum in optima])
    if not len(rows):
        return None, None, None
    queries, perfect = (
        results.queries(entrant)[rows],
        np.array([optimum for optimum in optima if optimum]),
    )
    design, ratio = SamplingDesign.of(results.plan, rows), float(queries.mean() / perfect.mean())
    noise = design.dice_noise(queries) or design.noise(queries - ratio * perfect[:, None])
    noise = noise and noise._replace(variance=noise.variance / perfect.mean() ** 2)
    return _rounded(log_interval(ratio, noise))


def _breakdown(
    results: Results, entrant: int, means: dict[Group, Estimate], best: dict[Group, float]
) -> Iterator[GroupResult]:
    plan, outcomes = results.plan, results.outcomes(entrant)
    for group, rows in plan.groups.items():
        yield GroupResult(
            plan.names[entrant],
            group.size,
            group.density,
            len(rows) * plan.games,
            int(np.count_nonzero(outcomes[rows] == SOLVED_CODE)),
            *_rounded(means[group]),
            _round(means[group].value / best[group] if best[group] else 1),
        )


def _group_means(
    results: Results, entrant: int, designs: dict[Group, SamplingDesign]
) -> dict[Group, Estimate]:
    plan, queries = results.plan, results.queries(entrant)
    limit = plan.limits.max_queries
    return {group: designs[group].mean(queries[rows], limit) for group, rows in plan.groups.items()}


def _round(value: float) -> float:
    return round(float(value), _DECIMALS)


def _rounded(estimate: Estimate) -> tuple[float, float | None, float | None]:
    value, low, high = estimate
    return _round(value), low and _round(low), high and _round(high)
