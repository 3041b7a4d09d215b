"""Runaways: games that took a player far longer than such boards usually take that same player.

Less will do if the pawn went in circles. A run of very few boards cannot show what is usual, so
there a runaway is any long game in circles.
"""

import math
from collections.abc import Mapping
from statistics import median
from typing import NamedTuple

import numpy as np

from mazekit.game.board import Board
from mazekit.game.result import SOLVED_CODE
from mazekit.game.seeds import game_seeds
from mazekit.game.trace import trace_of_choices
from mazekit.generators.suites import Group
from mazekit.tournaments.storage.results import Results

# The longest of a thousand games of `random` or `greedy` takes about 25 times their median.
_TIMES_THE_USUAL = 50
_TIMES_THE_USUAL_IN_CIRCLES = 15
# A player that usually wins in a few queries can wait for its dice many times as long.
_SHORTEST = 2000
_FEWEST_BOARDS = 10
# The long games of those two spend at most about half of their queries on any 8 cells.
_CIRCLE_CELLS, _CIRCLE_SHARE = 8, 0.9


class Runaway(NamedTuple):
    row: int
    repeat: int
    queries: int
    usual: float | None
    """None in a run of very few boards."""


def runaways_of(results: Results, entrant: int) -> list[Runaway]:
    """Among the games that it has won so far; the longest first."""
    plan, queries = results.plan, results.queries(entrant)
    is_long = (results.outcomes(entrant) == SOLVED_CODE) & (queries >= _SHORTEST)
    if not is_long.any():
        return []
    medians, found = median_queries(results, entrant), []
    usual_in = {group: usual_queries(medians, group) for group in plan.groups}
    for row in plan.first_rows.tolist():
        entry = plan.boards[row]
        usual = usual_in[entry.group]
        suspects = is_long[row] & (queries[row] >= runaway_from(usual, in_circles=True))
        for repeat in np.flatnonzero(suspects).tolist():
            length, choices = int(queries[row, repeat]), results.choices(entrant, row, repeat)
            in_circles = goes_in_circles(entry.board, plan.seed, repeat, choices)
            if length >= runaway_from(usual, in_circles):
                found.append(Runaway(row, repeat, length, usual))
    return sorted(found, key=lambda runaway: -runaway.queries)


def runaway_from(usual: float | None, in_circles: bool = False) -> float:
    """The fewest queries that make a runaway."""
    if usual is None:
        return _SHORTEST if in_circles else math.inf
    times = _TIMES_THE_USUAL_IN_CIRCLES if in_circles else _TIMES_THE_USUAL
    return max(_SHORTEST, times * usual)


def median_queries(results: Results, entrant: int) -> dict[Group, float] | None:
    """For each group in which it has played. None in a run of very few boards."""
    plan = results.plan
    if len(plan.distinct) < _FEWEST_BOARDS:
        return None
    queries, is_played = results.queries(entrant), results.is_played(entrant)
    played = {group: queries[rows][is_played[rows]] for group, rows in plan.groups.items()}
    return {group: float(np.median(games)) for group, games in played.items() if games.size}


def usual_queries(medians: Mapping[Group, float] | None, group: Group) -> float | None:
    """What a player with these medians takes in a group, which it need not have played.

    A group has few games, so the figure is never below that of its whole size. Beyond the sizes
    played, it grows with the board's area, as that of random play does.
    """
    if not medians:
        return None if medians is None else math.inf
    sizes = {each.size for each in medians}
    size = min((size for size in sizes if size >= group.size), default=max(sizes))
    of_size = median(queries for each, queries in medians.items() if each.size == size)
    return max(medians.get(group, 0), of_size * max(1, group.size / size) ** 2)


def goes_in_circles(board: Board, seed: int, repeat: int, choices: bytes | None) -> bool:
    """Whether a game is long, and its pawn stood on a few cells for nearly all of it."""
    if not choices or len(choices) < _SHORTEST:
        return False
    pawns = trace_of_choices(board, game_seeds(seed, board, repeat).dice_key, choices).pawns
    visits = np.sort(np.bincount(pawns))
    return bool(visits[-_CIRCLE_CELLS:].sum() >= _CIRCLE_SHARE * len(pawns))
