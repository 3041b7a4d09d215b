"""Loops, which are long stretches of a game that reach no new position, and the cap on costs."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mazekit.game.seeds import draws
from mazekit.game.trace import NO_CELL, Trace
from mazekit.strategies.evaluation.results import Numbers

_SHORTEST_LOOP = 30
TOO_LONG_FOR_LUCK = 200
_LEAST_COST_A_QUERY = 0.25


@dataclass(frozen=True)
class Loop:
    query: int
    """Its first, counted from 1."""
    queries: int
    positions: int

    @property
    def span(self) -> range:
        """Its queries, counted from 0."""
        return range(self.query - 1, self.query - 1 + self.queries)


def loops_of(trace: Trace, costs: NDArray[np.float64]) -> list[Loop]:
    """`costs` has each query's, or 0 where it was not judged.

    A good player may wait long for one face of a die, so a short stretch must also be costly.
    """
    if len(trace) < _SHORTEST_LOOP:
        return []
    _, first_seen, positions = np.unique(_position_keys(trace), True, True)
    starts = np.sort(first_seen)
    lengths = np.diff(starts, append=len(trace) + 1) - 1
    spent = np.concatenate([[0], costs.cumsum()])
    is_costly = spent[starts + lengths] - spent[starts] >= _LEAST_COST_A_QUERY * lengths
    is_loop = (lengths >= TOO_LONG_FOR_LUCK) | (is_costly & (lengths >= _SHORTEST_LOOP))
    return [
        Loop(first + 1, length, len(np.unique(positions[first : first + length + 1])))
        for first, length in zip(starts[is_loop].tolist(), lengths[is_loop].tolist(), strict=True)
    ]


def in_loops(loops: list[Loop], queries: int) -> NDArray[np.bool_]:
    marks = np.zeros(queries, bool)
    for loop in loops:
        marks[loop.span.start : loop.span.stop] = True
    return marks


def _position_keys(trace: Trace) -> NDArray[np.uint64]:
    """Zobrist hashes, before each query and after the last."""
    of_block, of_pawn = (draws(key, range(len(trace.grid))) for key in (1, 2))
    of_block[NO_CELL] = 0
    keys = of_pawn[trace.pawns]
    keys[1:] ^= np.bitwise_xor.accumulate(of_block[trace.flips[:, 0]] ^ of_block[trace.flips[:, 1]])
    return keys


def counted_shares(
    costs: Numbers, in_loop: NDArray[np.bool_], loop_queries: float, played: int, won: bool
) -> Numbers:
    """By query, how much of its cost counts: in all, never more than the queries played.

    An estimate can call every query of a loop dear, and then revise itself each time round.
    `costs` are scaled up to the `played` queries that they stand for.
    """
    shares = np.where(in_loop, share_within(loop_queries, costs[in_loop].sum()), 1.0)
    if won and played < TOO_LONG_FOR_LUCK:  # good luck may have paid for the mistakes
        return shares
    return shares * share_within(played, float(shares @ costs))


def share_within(queries: float, cost: float) -> float:
    # The margin keeps sums below the limit in whatever order they are added up.
    return 1.0 if cost <= queries else queries / cost * (1 - 1e-9)
