"""How a game ends."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from mazekit.errors import printable

DEFAULT_MAX_QUERIES = 1_000_000
MOST_QUERIES = 1_000_000_000


class Outcome(StrEnum):
    SOLVED = "solved"
    QUERY_LIMIT = "query-limit"
    TIMEOUT = "timeout"
    CRASHED = "crashed"
    PROTOCOL_ERROR = "protocol-error"


OUTCOMES = tuple(Outcome)
"""Arrays and the journal hold an outcome as its position here."""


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

    def __post_init__(self) -> None:
        if self.message:  # it may quote the player, and ends up on terminals
            object.__setattr__(self, "message", printable(self.message))


@dataclass(frozen=True)
class WrongWord(GameResult):
    """A protocol error."""

    words: tuple[str, ...] = ()
    """Those of the unfinished query: the wrong one, after a coin and its action if it was a die."""


def result_with_words(result: GameResult, words: Sequence[str]) -> GameResult:
    if not words:
        return result
    return WrongWord(result.queries, result.outcome, result.message, result.stderr, tuple(words))


def unfinished_words(result: GameResult | None) -> tuple[str, ...]:
    return result.words if isinstance(result, WrongWord) else ()


class PlayerError(Exception):
    """The player has lost the game by its own fault."""

    def __init__(self, outcome: Outcome, message: str, words: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.outcome, self.words = outcome, words
