"""Loops: long stretches of a game in which it reaches no position that it has not had before."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazekit.game.seeds import draws
from mazekit.game.trace import NO_CELL, Trace

_SHORTEST_LOOP = 30
TOO_LONG_FOR_LUCK = 200
_LEAST_COST_A_QUERY = 0.25


class Loop(NamedTuple):
    first: int
    """Its first query, from 0."""
    queries: int
    positions: int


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
        Loop(first, length, len(np.unique(positions[first : first + length + 1])))
        for first, length in zip(starts[is_loop].tolist(), lengths[is_loop].tolist(), strict=True)
    ]


def in_loops(loops: list[Loop], queries: int) -> NDArray[np.bool_]:
    marks = np.zeros(queries, bool)
    for first, length, _ in loops:
        marks[first : first + length] = True
    return marks


def _position_keys(trace: Trace) -> NDArray[np.uint64]:
    """Zobrist hashes, before each query and after the last."""
    of_block, of_pawn = (draws(key, range(len(trace.grid))) for key in (1, 2))
    of_block[NO_CELL] = 0
    keys = of_pawn[trace.pawns]
    keys[1:] ^= np.bitwise_xor.accumulate(of_block[trace.flips[:, 0]] ^ of_block[trace.flips[:, 1]])
    return keys
