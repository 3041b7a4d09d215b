"""The leaderboard: a pure reduction of results. Table, YAML, CSV and HTML are renderings of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import fmean, geometric_mean
from typing import NamedTuple

import numpy as np

from mazekit.game.result import OUTCOMES, SOLVED_CODE, Outcome
from mazekit.generators.suites import Group, load_suite
from mazekit.optimum.table import cached_optima
from mazekit.players.entrants.entrant import Entrant
from mazekit.tournaments.analysis.figures import html_table
from mazekit.tournaments.analysis.standing import GroupResult, Standing, shown_columns
from mazekit.tournaments.analysis.statistics import Estimate, SamplingDesign, log_interval
from mazekit.tournaments.setup.plan import Plan
from mazekit.tournaments.storage.results import Results

_DECIMALS = 3

_FEWEST_GAMES_FOR_OPTIMUM = 50
"""Fewer often miss the long games, and then agree closely on too low a ratio."""


@dataclass(frozen=True)
class Leaderboard:
    standings: tuple[Standing, ...]
    """Fewest mean queries first."""
    breakdown: tuple[GroupResult, ...]
    boards_with_optimum: int

    def _repr_html_(self) -> str:
        titles, cells, _ = zip(*shown_columns(self.standings), strict=True)
        return html_table("Queries to the target", titles, zip(*cells, strict=True))


def build_leaderboard(results: Results, optima: Sequence[float | None]) -> Leaderboard:
    """`optima` has an entry for each row of the plan."""
    plan = results.plan
    order = sorted(
        range(len(plan.entrants)),
        key=lambda e: (is_unbuilt(plan.entrants[e]), results.queries(e).mean(), plan.names[e]),
    )
    designs = {group: SamplingDesign.of(plan, rows) for group, rows in plan.groups.items()}
    means = {entrant: _group_means(results, entrant, designs) for entrant in order}
    best = {group: min(means[entrant][group].value for entrant in order) for group in designs}
    standings = (
        _standing(results, entrant, place, means[entrant], best, optima)
        for entrant, place in zip(order, _places(results, order), strict=True)
    )
    densities = {
        group: _round(fmean(plan.boards[row].board.density for row in rows))
        for group, rows in plan.groups.items()
    }
    breakdown = (line for e in order for line in _breakdown(results, e, means[e], best, densities))
    return Leaderboard(tuple(standings), tuple(breakdown), sum(map(bool, optima)))


def ranked_by_duel(leaderboard: Leaderboard, winner: str | None) -> Leaderboard:
    """A tournament's single test of the raw means could contradict a duel's verdict."""
    first, second = sorted(leaderboard.standings, key=lambda line: line.strategy != winner)
    if winner:
        first, second = replace(first, rank=1), replace(second, rank=2)
    lines = replace(first, tied_with_above=False), replace(second, tied_with_above=not winner)
    return replace(leaderboard, standings=lines)


def beaten_by_each(results: Results, ranked: Sequence[str]) -> dict[str, tuple[str, ...]]:
    """For each name, best first: the later ones that it beats by the paired test of `compare`.

    Neighbours on a leaderboard can all be tied while its ends are far apart.
    """
    plan, design = results.plan, SamplingDesign.of(results.plan)
    queries = {name: results.queries(plan.entrant_index(name)) for name in ranked}
    return {
        name: tuple(
            other
            for other in ranked[place + 1 :]
            if design.difference(queries[name], queries[other]).excludes(0)
        )
        for place, name in enumerate(ranked)
    }


def known_optima(plan: Plan) -> list[float | None]:
    """By row: from the `tiny` suite, or else from a table that the user has solved."""
    shipped = {entry.board.digest: entry.optimum for entry in load_suite("tiny")}
    solved = zip(plan.distinct, cached_optima(plan.distinct), strict=True)
    optima = [shipped.get(board.digest) or optimum for board, optimum in solved]
    return [optima[slot] for slot in plan.slots]


def is_unbuilt(entrant: Entrant) -> bool:
    return entrant.submission is not None and not entrant.submission.is_built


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
    mean, low, high = _rounded(SamplingDesign.of(plan).mean(queries, plan.limits.max_queries))
    optimum_ratio, optimum_low, optimum_high = _optimum_ratio(results, entrant, optima)
    return Standing(
        rank=place.rank,
        strategy=plan.names[entrant],
        games=queries.size,
        solved=count[Outcome.SOLVED],
        mean_queries=mean,
        ci_low=low,
        ci_high=high,
        median_queries=_round(float(np.median(queries))),
        p95_queries=_round(float(np.percentile(queries, 95))),
        query_limit=count[Outcome.QUERY_LIMIT],
        timeout=count[Outcome.TIMEOUT],
        crashed=count[Outcome.CRASHED],
        protocol_error=count[Outcome.PROTOCOL_ERROR],
        geomean_queries=_round(geometric_mean(own.values()) if own else 0),
        relative_score=_round(geometric_mean(own[g] / best[g] for g in own) if own else 1),
        optimum_ratio=optimum_ratio,
        optimum_low=optimum_low,
        optimum_high=optimum_high,
        tied_with_above=place.tied_with_above,
    )


def _optimum_ratio(
    results: Results, entrant: int, optima: Sequence[float | None]
) -> tuple[float | None, float | None, float | None]:
    """Its interval is for these very boards, if there are repeats to show the dice's noise."""
    rows = np.flatnonzero([bool(optimum) for optimum in optima])
    if len(rows) * results.plan.games < _FEWEST_GAMES_FOR_OPTIMUM:
        return None, None, None
    queries = results.queries(entrant)[rows]
    perfect = np.array([optimum for optimum in optima if optimum])
    design, ratio = SamplingDesign.of(results.plan, rows), float(queries.mean() / perfect.mean())
    noise = design.dice_noise(queries) or design.noise(queries - ratio * perfect[:, None])
    if noise:
        noise = noise._replace(variance=noise.variance / perfect.mean() ** 2)
    return _rounded(log_interval(ratio, noise))


def _breakdown(
    results: Results,
    entrant: int,
    means: dict[Group, Estimate],
    best: dict[Group, float],
    densities: dict[Group, float],
) -> Iterator[GroupResult]:
    plan, outcomes = results.plan, results.outcomes(entrant)
    for group, rows in plan.groups.items():
        mean, low, high = _rounded(means[group])
        yield GroupResult(
            strategy=plan.names[entrant],
            size=group.size,
            density=group.density,
            games=len(rows) * plan.games,
            solved=int(np.count_nonzero(outcomes[rows] == SOLVED_CODE)),
            mean_queries=mean,
            ci_low=low,
            ci_high=high,
            ratio_to_best=_round(means[group].value / best[group] if best[group] else 1),
            family=group.family,
            measured_density=densities[group],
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
