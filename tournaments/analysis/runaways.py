"""Runaways: games that took a player far longer than such boards usually take that same player."""

from collections.abc import Mapping
from statistics import median
from typing import NamedTuple

import numpy as np

from mazekit.game.result_arrays import SOLVED_CODE
from mazekit.generators.suites import Group
from mazekit.tournaments.storage.results import Results

# The longest of a thousand games of `random` or `greedy` takes about 25 times their median.
_TIMES_THE_USUAL = 50
# A player that usually wins in a few queries can wait for its dice many times as long.
_SHORTEST = 2000


class Runaway(NamedTuple):
    row: int
    repeat: int
    queries: int
    usual: float


def runaways_of(results: Results, entrant: int) -> list[Runaway]:
    """Among the games that it has won so far; the longest first."""
    plan, queries = results.plan, results.queries(entrant)
    is_long = (results.outcomes(entrant) == SOLVED_CODE) & (queries >= _SHORTEST)
    if not is_long.any():
        return []
    medians, found = median_queries(results, entrant), []
    for group, rows in plan.groups.items():
        rows = np.intersect1d(rows, plan.first_rows)
        usual = usual_queries(medians, group)
        for at, repeat in np.argwhere(is_long[rows] & (queries[rows] >= runaway_from(usual))):
            found.append(Runaway(int(rows[at]), int(repeat), int(queries[rows[at], repeat]), usual))
    return sorted(found, key=lambda runaway: -runaway.queries)


def median_queries(results: Results, entrant: int) -> dict[Group, float]:
    """For each group in which it has played."""
    queries, is_played = results.queries(entrant), results.is_played(entrant)
    played = {group: queries[rows][is_played[rows]] for group, rows in results.plan.groups.items()}
    return {group: float(np.median(games)) for group, games in played.items() if games.size}


def usual_queries(medians: Mapping[Group, float], group: Group) -> float:
    """What a player with these medians takes in a group, which it need not have played.

    A group has few games, so the figure is never below that of its whole size. Beyond the sizes
    played, it grows with the board's area, as that of random play does.
    """
    if not medians:
        return float("inf")
    sizes = {each.size for each in medians}
    size = min((size for size in sizes if size >= group.size), default=max(sizes))
    of_size = median(queries for each, queries in medians.items() if each.size == size)
    return max(medians.get(group, 0), of_size * max(1, group.size / size) ** 2)


def runaway_from(usual: float) -> float:
    """The fewest queries that make a runaway."""
    return max(_SHORTEST, _TIMES_THE_USUAL * usual)
