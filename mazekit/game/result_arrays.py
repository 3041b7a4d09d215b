"""The results of many games, as arrays."""

from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from mazekit.game.recording import packed_size, unpack_choices
from mazekit.game.result import OUTCOMES, GameResult, Limits, Outcome

SOLVED_CODE = OUTCOMES.index(Outcome.SOLVED)
QUERY_LIMIT_CODE = OUTCOMES.index(Outcome.QUERY_LIMIT)
TIMEOUT_CODE = OUTCOMES.index(Outcome.TIMEOUT)


def out_of_queries(limits: Limits) -> GameResult:
    most = limits.max_queries
    return GameResult(most, Outcome.QUERY_LIMIT, f"not won within {most:,} queries")


class PackedChoices(NamedTuple):
    """The choices of consecutive games, one game after another, as `pack_choices` gives them."""

    counts: NDArray[np.int32]
    """The queries that each game completed."""
    packed: bytes

    @classmethod
    def split(cls, counts: Iterable[NDArray[np.int32]], joined: bytes) -> list[Self]:
        """The parts whose `packed` were joined, given the `counts` of each."""
        parts, end = [], 0
        for own in counts:
            start, end = end, end + packed_size(int(own.sum()))
            parts.append(cls(own, joined[start:end]))
        return parts

    def of_game(self, game: int) -> bytes:
        start = int(self.counts[:game].sum())
        end = start + int(self.counts[game])
        first_byte, skipped = divmod(start, 4)
        part = self.packed[first_byte : packed_size(end)]
        return unpack_choices(part, skipped + end - start)[skipped:]


class GameResults(NamedTuple):
    """Consecutive games. An unsolved one is charged the query limit."""

    queries: NDArray[np.int32]
    outcomes: NDArray[np.uint8]
    faults: dict[int, GameResult]
    """By repeat: the games lost in another way than by the query limit."""
    choices: PackedChoices | None = None
    """None for the built-ins whose games are quicker to play again than to store."""
    resources: NDArray[np.float32] | None = None
    """A row for each game of a user's code: CPU seconds and peak megabytes, NaN where unknown."""
