"""Who beats whom. Neighbours on a leaderboard can all be tied while its ends are far apart."""

from collections.abc import Sequence

from mazekit.tournaments.analysis.statistics import SamplingDesign
from mazekit.tournaments.storage.results import Results


def beaten_by_each(results: Results, ranked: Sequence[str]) -> dict[str, tuple[str, ...]]:
    """For each name, best first: the later ones that it beats by the paired test of `compare`."""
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
