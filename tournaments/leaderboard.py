"""The leaderboard: a pure reduction of results. Table, YAML, CSV and HTML are renderings of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import geometric_mean

import numpy as np

from mazekit.game.result import OUTCOMES
from mazekit.generators.suites import Group
from mazekit.strategies.player import SOLVED_CODE
from mazekit.tournaments.results import Results
from mazekit.tournaments.statistics import Design, Estimate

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


def build_leaderboard(results: Results, optima: Sequence[float | None]) -> Leaderboard:
    """`optima` has an entry for each row of the plan."""
    plan, design = results.plan, Design.of(results.plan)
    everyone = range(len(plan.entrants))
    order = sorted(everyone, key=lambda e: (results.queries(e).mean(), plan.names[e]))
    designs = {group: Design.of(plan, rows) for group, rows in plan.groups.items()}
    means = {entrant: _group_means(results, entrant, designs) for entrant in order}
    best = {group: min(means[entrant][group].value for entrant in order) for group in designs}
    known = [row for row, optimum in enumerate(optima) if optimum]
    perfect = sum(optimum for optimum in optima if optimum) * plan.games
    standings: list[Standing] = []
    breakdown: list[GroupResult] = []
    for place, entrant in enumerate(order):
        queries, outcomes = results.queries(entrant), results.outcomes(entrant)
        rank, is_tied = place + 1, False
        if place:
            gap = design.difference(queries, results.queries(order[place - 1]))
            rank, is_tied = rank if gap.value else standings[-1].rank, not gap.excludes(0)
        # Where every start is on the target, all take 0 queries and there is nothing to compare.
        own = {group: mean.value for group, mean in means[entrant].items() if best[group]}
        ratios = {group: own[group] / best[group] for group in own}
        solved, *failures = (int(np.count_nonzero(outcomes == c)) for c in range(len(OUTCOMES)))
        median, p95 = np.percentile(queries, [50, 95])
        standings.append(
            Standing(
                rank,
                plan.names[entrant],
                queries.size,
                solved,
                *_rounded(design.mean(queries, plan.limits.max_queries)),
                _round(median),
                _round(p95),
                query_limit=failures[0],
                timeout=failures[1],
                crashed=failures[2],
                protocol_error=failures[3],
                geomean_queries=_round(geometric_mean(own.values()) if own else 0),
                relative_score=_round(geometric_mean(ratios.values()) if own else 1),
                optimum_ratio=_round(queries[known].sum() / perfect) if known else None,
                tied_with_above=is_tied,
            )
        )
        breakdown += (
            GroupResult(
                plan.names[entrant],
                group.size,
                group.density,
                len(rows) * plan.games,
                int(np.count_nonzero(outcomes[rows] == SOLVED_CODE)),
                *_rounded(means[entrant][group]),
                _round(ratios.get(group, 1)),
            )
            for group, rows in plan.groups.items()
        )
    return Leaderboard(tuple(standings), tuple(breakdown), len(known))


def _group_means(
    results: Results, entrant: int, designs: dict[Group, Design]
) -> dict[Group, Estimate]:
    plan, queries = results.plan, results.queries(entrant)
    limit = plan.limits.max_queries
    return {group: designs[group].mean(queries[rows], limit) for group, rows in plan.groups.items()}


def _round(value: float) -> float:
    return round(float(value), _DECIMALS)


def _rounded(estimate: Estimate) -> tuple[float, float | None, float | None]:
    value, low, high = estimate
    return _round(value), low and _round(low), high and _round(high)
