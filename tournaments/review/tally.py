"""One game of a run, reduced to what the run's review needs. Workers make these tallies."""

import contextlib
import time
import zlib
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
    SPLITS,
    Decisions,
    Mistake,
    judge,
    situations_of,
)
from mazekit.tournaments.review.loops import Loop, counted_shares, in_loops, loops_of
from mazekit.tournaments.review.position_text import drawing_of
from mazekit.tournaments.review.sampling import stretches_of
from mazekit.tournaments.storage.folder import RunFolder
from mazekit.tournaments.storage.games import StoredGame

_FORMAT = 5
"""Raise it when the fields of a tally or their meaning change. Others are worked out anew."""


class Subtotal(NamedTuple):
    """The decisions of one kind. Its floats are scaled up from the queries that were judged."""

    kind: int
    found: int
    """The mistakes among them."""
    times: float
    cost: float
    by_side: dict[str, float]
    """The cost on each side of each of the `SPLITS`."""
    within_noise: float
    """The cost of those that are not called mistakes."""


class Candidate(NamedTuple):
    """A mistake that may serve as an example."""

    mistake: Mistake
    distance: str
    """Its side of that split."""
    drawing: list[str]


class Tally(NamedTuple):
    exact: bool
    played: int
    judged: int
    luck: GameLuck
    reference: float
    """The optimum if `exact`, or else the champion's queries with the same dice."""
    subtotals: list[Subtotal]
    """By kind."""
    candidates: list[Candidate]
    queries_in_loops: int
    longest_loop: Loop | None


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
    shares = counted_shares(weights * costs, in_loop, loop_queries, played, trace.won)
    is_judged = weights > 0
    optimum = min(opening.start, game.limits.max_queries)
    return Tally(
        exact=opening.exact,
        played=played,
        judged=int(is_judged.sum()),
        luck=luck,
        reference=optimum if opening.exact else _champion_queries(game),
        subtotals=_subtotals(parts, in_loop, weights[is_judged], shares[is_judged]),
        candidates=_candidates(parts[0], in_loop),
        queries_in_loops=loop_queries,
        longest_loop=max(loops, key=lambda loop: loop.queries, default=None),
    )


def _champion_queries(game: StoredGame) -> float:
    with parse_entrant("champion").runner(game.limits) as runner:
        return runner.play(game.board, game.seeds).queries


def _subtotals(
    parts: list[Decisions], in_loop: NDArray[np.bool_], weights: Numbers, shares: Numbers
) -> list[Subtotal]:
    """`weights` and `shares` are by query of the parts."""
    kinds = np.concatenate([part.kinds for part in parts])
    marks = np.concatenate([part.are_mistakes(in_loop) for part in parts])
    costs = np.concatenate([part.costs for part in parts]) * (weights * shares)[:, None]
    situations = [situations_of(part, in_loop) for part in parts]
    is_on = {side: np.concatenate([each[side] for each in situations]) for side in situations[0]}
    subtotals = []
    for kind in range(len(KINDS)):
        queries, which = (marks & (kinds == kind)).nonzero()
        own = costs[queries, which]
        by_side = {side: float(own @ is_on[side][queries]) for side in is_on}
        times, close = float(weights[queries].sum()), float(costs[~marks & (kinds == kind)].sum())
        subtotals.append(Subtotal(kind, len(own), times, float(own.sum()), by_side, close))
    return subtotals


def _candidates(decisions: Decisions, in_loop: NDArray[np.bool_]) -> list[Candidate]:
    """For each kind, near the target and far from it: the mistake that is furthest from doubt."""
    far, near = SPLITS["distance"]
    distances = np.where(situations_of(decisions, in_loop)[near], near, far).tolist()
    queries, which = decisions.are_mistakes(in_loop).nonzero()
    shares = decisions.costs[queries, which] / decisions.evaluation.expected[queries]
    order = np.argsort(-shares, kind="stable")
    clearest: dict[tuple[int, str], tuple[int, int]] = {}
    for query, decision in zip(queries[order].tolist(), which[order].tolist(), strict=True):
        key = decisions.kinds[query, decision], distances[query]
        clearest.setdefault(key, (query, decision))
    return [
        Candidate(
            decisions.mistake(query, decision),
            distances[query],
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
