"""How games end, and the record of their choices: for one game, and for many as arrays."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from mazekit.errors import counted, printable

DEFAULT_MAX_QUERIES = 1_000_000
MOST_QUERIES = 1_000_000_000
MOST_STDERR = 2000


class Outcome(StrEnum):
    SOLVED = "solved"
    QUERY_LIMIT = "query-limit"
    TIMEOUT = "timeout"
    CRASHED = "crashed"
    PROTOCOL_ERROR = "protocol-error"


OUTCOMES = tuple(Outcome)
"""Arrays and the journal hold an outcome as its position here."""


class Reason(StrEnum):
    """Why a game was lost, where its outcome does not tell."""

    MEMORY_LIMIT = "memory-limit"
    FORFEIT = "forfeit"


@dataclass(frozen=True)
class Limits:
    """Seconds and megabytes bind users' programs and classes; built-ins have only the first."""

    max_queries: int = DEFAULT_MAX_QUERIES
    seconds: float = 12.0
    megabytes: int = 1024

    def as_settings(self) -> dict[str, object]:
        """Under the names that flags and files use."""
        seconds, megabytes = self.seconds, self.megabytes
        return {"max_queries": self.max_queries, "time_limit": seconds, "memory_limit": megabytes}


@dataclass(frozen=True)
class GameResult:
    """`queries` is how many were completed; a leaderboard charges a lost game the limit."""

    queries: int
    outcome: Outcome
    message: str = ""
    stderr: str = ""
    words: tuple[str, ...] = field(default=(), repr=False)
    """After a protocol error: the wrong word, behind a coin and its action if it was for a die."""
    reason: Reason | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if self.message:  # it may quote the player, and ends up on terminals
            object.__setattr__(self, "message", printable(self.message))


class PlayerError(Exception):
    """The player has lost the game by its own fault."""

    reason: Reason | None = None

    def __init__(self, outcome: Outcome, message: str, words: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.outcome, self.words = outcome, tuple(words)

    def as_result(self, queries: int, preface: str = "") -> GameResult:
        message = f"{preface}{self}"
        return GameResult(queries, self.outcome, message, words=self.words, reason=self.reason)


_SHIFTS = np.array([0, 2, 4, 6], np.uint8)


@dataclass
class Recording:
    """Filled as the game goes on, so it holds the completed queries however the game ends."""

    choices: bytearray = field(default_factory=bytearray)
    """`2 * coin + die` for each query."""
    stderr: dict[int, str] | None = None
    """What the player wrote there during each query, counted from 0. Kept only if not None."""
    most_stderr: int = MOST_STDERR
    """The characters of its last words that the result keeps."""


def packed_size(queries: int) -> int:
    return (queries + 3) // 4


def pack_choices(choices: bytes | bytearray) -> bytes:
    """Four to a byte, the first in the lowest bits."""
    padded = np.frombuffer(choices + bytes(-len(choices) % 4), "<u4")
    return bytes((padded | padded >> 6 | padded >> 12 | padded >> 18).astype(np.uint8))


def unpack_choices(packed: bytes, queries: int) -> bytes:
    return (np.frombuffer(packed, np.uint8)[:, None] >> _SHIFTS & 3).tobytes()[:queries]


SOLVED_CODE = OUTCOMES.index(Outcome.SOLVED)
QUERY_LIMIT_CODE = OUTCOMES.index(Outcome.QUERY_LIMIT)
TIMEOUT_CODE = OUTCOMES.index(Outcome.TIMEOUT)


def out_of_queries(limits: Limits) -> GameResult:
    most = limits.max_queries
    queries = counted(most, "query", "queries")
    return GameResult(most, Outcome.QUERY_LIMIT, f"not won within {queries}")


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
