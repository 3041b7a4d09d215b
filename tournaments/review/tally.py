"""One game of a run, reduced to what the run's review needs. Workers make these tallies."""

import contextlib
import time
import zlib
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from mazekit.game.seeds import derive
from mazekit.game.trace import LONGEST_FOLLOWED, Trace, trace_of_choices
from mazekit.players.entrants.entrant import parse_entrant
from mazekit.strategies.evaluation.results import Numbers
from mazekit.tournaments.luck import GameLuck
from mazekit.tournaments.review.decisions import (
    ESTIMATE_NOISE,
    EVALUATOR,
    KINDS,
    Decisions,
    Mistake,
    judge,
    side_of,
    situations_of,
)
from mazekit.tournaments.review.loops import Loop, counted_shares, in_loops, loops_of
from mazekit.tournaments.review.position_text import drawing_of
from mazekit.tournaments.review.sampling import stretches_of
from mazekit.tournaments.storage.folder import RunFolder
from mazekit.tournaments.storage.games import StoredGame

_FORMAT = 4
"""Raise it when the fields of a tally or their meaning change. Others are worked out anew."""


class Subtotal(NamedTuple):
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
    luck: GameLuck
    reference: float
    """The optimum if `exact`, or else the champion's queries with the same dice."""
    within_noise: list[float]
    """By kind: the cost of the decisions that are not called mistakes."""
    subtotals: list[Subtotal]
    candidates: list[Candidate]
    queries_in_loops: int
    longest_loop: Loop | None


class _Judged(NamedTuple):
    """A stretch of a game."""

    decisions: Decisions
    weight: float
    costs: Numbers
    """By [query, COIN or DIE]: as far as they count, and scaled up by `weight`."""


def trace_of(game: StoredGame, most: int = LONGEST_FOLLOWED) -> Trace:
    return trace_of_choices(game.board, game.seeds.dice_key, game.choices(most))


def tally_games(games: list[StoredGame]) -> list[Tally]:
    return [_tally(game) for game in games]


def _tally(game: StoredGame) -> Tally:
    trace = trace_of(game)
    played = max(len(trace), game.result.queries)
    stretches = stretches_of(len(trace), played, game.seeds.player)
    started = time.perf_counter()
    parts = [judge(trace.part(0, stretches[0].stop))]
    opening = parts[0].evaluation
    luck = GameLuck.of(opening, time.perf_counter() - started)
    parts += [judge(trace.part(start, stop)) for start, stop, _ in stretches[1:]]
    costs, weights = np.zeros((2, len(trace)))
    for (start, stop, weight), decisions in zip(stretches, parts, strict=True):
        costs[start:stop], weights[start:stop] = decisions.evaluation.cost, weight
    loops = loops_of(trace, costs)
    in_loop = in_loops(loops, len(trace))
    loop_queries = round(in_loop.mean() * played) if loops else 0
    scales = weights * counted_shares(weights * costs, in_loop, loop_queries, played, trace.won)
    judged = [
        _Judged(decisions, weight, decisions.costs * scales[start:stop, None])
        for (start, stop, weight), decisions in zip(stretches, parts, strict=True)
    ]
    optimum = min(opening.start, game.limits.max_queries)
    return Tally(
        exact=opening.exact,
        played=played,
        judged=sum(stop - start for start, stop, _ in stretches),
        luck=luck,
        reference=optimum if opening.exact else _champion_queries(game),
        within_noise=_within_noise(judged, in_loop),
        subtotals=_subtotals(judged, in_loop),
        candidates=_candidates(parts[0], in_loop),
        queries_in_loops=loop_queries,
        longest_loop=max(loops, key=lambda loop: loop.queries, default=None),
    )


def _champion_queries(game: StoredGame) -> float:
    with parse_entrant("champion").runner(game.limits) as runner:
        return runner.play(game.board, game.seeds).queries


def _within_noise(judged: list[_Judged], in_loop: NDArray[np.bool_]) -> list[float]:
    totals = np.zeros(len(KINDS))
    for decisions, _, costs in judged:
        close = ~decisions.are_mistakes(in_loop)
        np.add.at(totals, decisions.kinds[close], costs[close])
    return list(map(float, totals))


def _subtotals(judged: list[_Judged], in_loop: NDArray[np.bool_]) -> list[Subtotal]:
    found: dict[tuple[int, int], list[tuple[float, float]]] = defaultdict(list)
    for decisions, weight, costs in judged:
        marks = decisions.are_mistakes(in_loop)
        situations = situations_of(decisions, in_loop)[marks.nonzero()[0]]
        columns = decisions.kinds[marks], situations, costs[marks]
        for kind, situation, cost in zip(*(column.tolist() for column in columns), strict=True):
            found[kind, situation].append((weight, cost))
    return [
        Subtotal(
            kind=kind,
            situation=situation,
            found=len(mistakes),
            times=sum(weight for weight, _ in mistakes),
            cost=sum(cost for _, cost in mistakes),
        )
        for (kind, situation), mistakes in found.items()
    ]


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


class KeptTallies:
    """A file in the run's folder, so that a review goes on where it stopped.

    It has a line for each game, with a checksum. One that is damaged is worked out again.
    """

    def __init__(self, folder: RunFolder, entrant_name: str) -> None:
        terms = _FORMAT, EVALUATOR.identity, ESTIMATE_NOISE, ascii(entrant_name)
        self._path = folder.work / f"review-{derive(*terms):016x}.txt"

    def read(self) -> dict[int, Tally]:
        tallies = {}
        with contextlib.suppress(OSError):
            for line in self._path.read_bytes().splitlines():
                checksum, _, text = line.partition(b" ")
                if checksum == _checksum(text):
                    key, tally = msgspec.json.decode(text, type=tuple[int, Tally])
                    tallies[key] = tally
        return tallies

    def add(self, tallies: Iterable[tuple[int, Tally]]) -> None:
        """A run that cannot be written to is reviewed all the same."""
        texts = [msgspec.json.encode(item, enc_hook=np.generic.item) for item in tallies]
        with contextlib.suppress(OSError):
            self._path.parent.mkdir(exist_ok=True)
            with self._path.open("ab") as file:
                file.write(b"".join(b"\n%s %s" % (_checksum(text), text) for text in texts))


def key_of(game: StoredGame) -> int:
    """It changes with the game, and when a table is solved for its board."""
    moves = zlib.crc32(game.stored_choices or b"")
    is_exact = EVALUATOR.is_exact(game.board)
    return derive(game.seeds, game.limits.max_queries, game.result.queries, moves, is_exact)


def _checksum(text: bytes) -> bytes:
    return b"%08x" % zlib.crc32(text)
