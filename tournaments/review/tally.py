"""One game of a run, reduced to what the run's review needs. Workers make these."""

from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazekit.game.trace import LONGEST_FOLLOWED, Trace, trace_of_choices
from mazekit.players.entrants.entrant import parse_entrant
from mazekit.tournaments.reports.text.position import drawing_of
from mazekit.tournaments.review.decisions import KINDS, Decisions, Mistake, judge
from mazekit.tournaments.review.loops import Loop, in_loops, loops_of
from mazekit.tournaments.review.sampling import stretches_of
from mazekit.tournaments.review.situations import side_of, situations_of
from mazekit.tournaments.storage.games import StoredGame


class Cell(NamedTuple):
    """The mistakes of one kind in one situation."""

    kind: int
    situation: int
    found: int
    times: float
    """Like `cost`, scaled up to the whole game from the queries that were judged."""
    cost: float


class Candidate(NamedTuple):
    """A mistake that may serve as an example."""

    mistake: Mistake
    situation: int
    drawing: list[str]


class Tally(NamedTuple):
    exact: bool
    played: int
    judged: int
    expected: float
    luck: tuple[float, float]
    """Of the coins and of the dice, in the opening."""
    reference: float
    """The optimum if `exact`, or else the champion's queries with the same dice."""
    within_noise: list[float]
    """By kind: the cost of the decisions that are not called mistakes."""
    cells: list[Cell]
    candidates: list[Candidate]
    queries_in_loops: int
    longest_loop: Loop | None

    @classmethod
    def from_json(cls, fields: list[Any]) -> "Tally":
        tally = cls(*fields)
        return tally._replace(
            cells=[Cell(*cell) for cell in tally.cells],
            candidates=[Candidate(Mistake(*c[0]), c[1], c[2]) for c in tally.candidates],
            longest_loop=tally.longest_loop and Loop(*tally.longest_loop),
        )


def trace_of(game: StoredGame, most: int = LONGEST_FOLLOWED) -> Trace:
    return trace_of_choices(game.board, game.seeds.dice_key, game.choices(most))


def tally_games(games: list[StoredGame]) -> list[Tally]:
    return [_tally(game) for game in games]


def _tally(game: StoredGame) -> Tally:
    trace = trace_of(game)
    played = max(len(trace), game.result.queries)
    stretches = stretches_of(len(trace), played, game.seeds.player)
    judged = [(judge(trace.part(start, stop)), weight) for start, stop, weight in stretches]
    costs = np.zeros(len(trace))
    for (start, stop, _), (decisions, _) in zip(stretches, judged, strict=True):
        costs[start:stop] = decisions.evaluation.cost
    loops, opening = loops_of(trace, costs), judged[0][0]
    in_loop, evaluation = in_loops(loops, len(trace)), opening.evaluation
    return Tally(
        exact=evaluation.exact,
        played=played,
        judged=sum(stop - start for start, stop, _ in stretches),
        expected=evaluation.start,
        luck=(float(evaluation.coin_luck.sum()), float(evaluation.die_luck.sum())),
        reference=evaluation.start if evaluation.exact else _champion_queries(game),
        within_noise=_within_noise(judged, in_loop),
        cells=_cells(judged, in_loop),
        candidates=_candidates(opening, in_loop),
        queries_in_loops=round(in_loop.mean() * played) if loops else 0,
        longest_loop=max(loops, key=lambda loop: loop.queries, default=None),
    )


def _champion_queries(game: StoredGame) -> float:
    with parse_entrant("champion").runner(game.limits) as runner:
        return runner.play(game.board, game.seeds).queries


def _within_noise(judged: list[tuple[Decisions, float]], in_loop: NDArray[np.bool_]) -> list[float]:
    costs = np.zeros(len(KINDS))
    for decisions, weight in judged:
        close = ~decisions.are_mistakes(in_loop)
        np.add.at(costs, decisions.kinds[close], weight * decisions.costs[close])
    return list(map(float, costs))


def _cells(judged: list[tuple[Decisions, float]], in_loop: NDArray[np.bool_]) -> list[Cell]:
    totals: dict[tuple[int, int], list[float]] = defaultdict(lambda: [0, 0, 0])
    for decisions, weight in judged:
        marks = decisions.are_mistakes(in_loop)
        situations = situations_of(decisions, in_loop)[marks.nonzero()[0]]
        columns = decisions.kinds[marks], situations, decisions.costs[marks]
        for kind, situation, cost in zip(*(column.tolist() for column in columns), strict=True):
            total = totals[kind, situation]
            total[:] = total[0] + 1, total[1] + weight, total[2] + weight * cost
    return [Cell(*key, int(found), times, cost) for key, (found, times, cost) in totals.items()]


def _candidates(decisions: Decisions, in_loop: NDArray[np.bool_]) -> list[Candidate]:
    """For each kind, near the target and far from it: the mistake that is furthest from doubt."""
    situations = situations_of(decisions, in_loop).tolist()
    queries, which = decisions.are_mistakes(in_loop).nonzero()
    shares = decisions.costs[queries, which] / decisions.evaluation.expected[queries]
    order = np.argsort(-shares, kind="stable")
    clearest: dict[tuple[int, str], tuple[int, int]] = {}
    for query, decision in zip(queries[order].tolist(), which[order].tolist(), strict=True):
        key = decisions.kinds[query, decision], side_of(situations[query], "distance")
        clearest.setdefault(key, (query, decision))
    return [
        Candidate(
            decisions.mistake(query, decision),
            situations[query],
            drawing_of(decisions.trace.state_before(query)),
        )
        for query, decision in clearest.values()
    ]
