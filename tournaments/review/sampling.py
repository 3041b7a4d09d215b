"""Which games and which of their queries are judged, when there are too many."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mazekit.game.result import QUERY_LIMIT_CODE
from mazekit.game.seeds import draws
from mazekit.strategies.evaluation.results import Numbers
from mazekit.tournaments import luck
from mazekit.tournaments.analysis.runaways import runaways_of
from mazekit.tournaments.setup.plan import Plan
from mazekit.tournaments.storage.results import Results

RUN_BUDGET, GAME_BUDGET = 500_000, 100_000
"""In queries judged."""

OPENING = luck.MOST_QUERIES
"""So many of a game's first queries are all judged, and give its luck."""

_STRETCHES, _STRETCH = 8, 125
_USUAL_SIZE, _USUAL_QUERIES = 40, 500
_WORK_PER_GAME = 50
_LEAST_PER_STRATUM = 3
_FAULTS, _OUTLIERS = -1, -2
_LONGEST_GAMES, _MOST_RUNAWAYS = 3, 20
_POWERS_OF_TEN = 10 ** np.arange(10)


class Stretch(NamedTuple):
    start: int
    stop: int
    weight: float
    """How many queries each of these stands for."""


class Pick(NamedTuple):
    row: int
    repeat: int
    weight: float
    """What its totals are multiplied by, in a mean over all games."""
    is_unbiased: bool
    """Picked whatever its result, so that its luck averages 0."""


def work_per_query(size: ArrayLike) -> Numbers:
    return np.asarray(np.maximum(1, np.square(np.divide(size, _USUAL_SIZE))))


def work_of(queries: ArrayLike, size: ArrayLike) -> Numbers:
    """What a game of a run takes from the budget."""
    judged = np.minimum(queries, OPENING + _STRETCHES * _STRETCH)
    return np.asarray((judged + _WORK_PER_GAME) * work_per_query(size))


def stretches_of(held: int, played: int, key: int) -> list[Stretch]:
    """The opening, and a random stretch of each of some equal parts of the rest.

    Only the first `held` queries are at hand, and the last stretch stands for any later ones.
    """
    stretches = [Stretch(0, min(held, OPENING), 1)]
    if held > OPENING:
        ends = np.unique(np.linspace(OPENING, held, _STRETCHES + 1).astype(int)).tolist()
        for number, (start, stop) in enumerate(pairwise(ends)):
            length = min(_STRETCH, stop - start)
            first = start + int(draws(key, number)[0]) % (stop - start - length + 1)
            stands_for = (played if stop == held else stop) - start
            stretches.append(Stretch(first, first + length, stands_for / length))
    return stretches


def pick_games(results: Results, entrant: int, budget: int) -> list[Pick]:
    """Games in a fixed order until the budget is spent, and a few of each length that they miss.

    A stratum is the games whose lengths have as many digits. Its picks stand for all its queries.
    Runaways and the longest games are all picked, since no other game can stand for them.
    """
    plan = results.plan
    rows = _rows_in_order(plan)
    is_fault = results.outcomes(entrant)[rows].T.ravel() > QUERY_LIMIT_CODE
    # A fault's game is charged queries that it never played.
    lengths = np.where(is_fault, 0, results.queries(entrant)[rows].T.ravel())
    sizes = np.tile([plan.boards[row].board.size for row in rows], plan.games)
    work = work_of(np.where(is_fault, _USUAL_QUERIES, lengths), sizes)
    in_budget = max(_LEAST_PER_STRATUM, int(np.searchsorted(work.cumsum(), budget)) + 1)
    strata = np.where(is_fault, _FAULTS, np.searchsorted(_POWERS_OF_TEN, lengths, "right"))
    strata[np.argsort(-lengths, kind="stable")[:_LONGEST_GAMES]] = _OUTLIERS
    for runaway in runaways_of(results, entrant)[:_MOST_RUNAWAYS]:
        strata[runaway.repeat * len(rows) + rows.tolist().index(runaway.row)] = _OUTLIERS
    copies = np.tile(np.bincount(plan.slots)[plan.slots[rows]], plan.games)
    picks = []
    for stratum in np.unique(strata):
        members = np.flatnonzero(strata == stratum)
        count = max(_LEAST_PER_STRATUM, int(np.searchsorted(members, in_budget)))
        if stratum == _OUTLIERS:
            count = len(members)
        queries = np.maximum(lengths[members], 1.0) * copies[members]
        scale = queries.sum() / queries[:count].sum() / copies.sum()
        for game in members[:count].tolist():
            repeat, place = divmod(game, len(rows))
            picks.append(
                Pick(int(rows[place]), repeat, float(scale * copies[game]), game < in_budget)
            )
    return sorted(picks, key=lambda pick: (plan.slots[pick.row], pick.repeat))


def _rows_in_order(plan: Plan) -> NDArray[np.intp]:
    """One for each distinct board. Any start of the order has its share of each group."""
    places = np.zeros(len(plan.boards))
    for rows in plan.groups.values():
        places[rows[np.argsort(plan.slots[rows])]] = (np.arange(len(rows)) + 0.5) / len(rows)
    return plan.first_rows[np.argsort(places[plan.first_rows], kind="stable")]
