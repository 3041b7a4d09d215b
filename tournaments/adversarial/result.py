"""What an adversarial search found, and why it is hard."""

from dataclasses import dataclass
from typing import NamedTuple

from mazekit.game.board import Board
from mazekit.game.result import GameResult, Limits
from mazekit.tournaments.analysis.statistics import Estimate


class Failure(NamedTuple):
    """A game that the victim lost."""

    board: Board
    repeat: int
    result: GameResult


class Difficulty(NamedTuple):
    """Measured on dice that the search never saw."""

    games: int
    lost: int
    queries: Estimate
    regret: Estimate | None


class DearestMistake(NamedTuple):
    """The kind of mistake that costs the victim most on a board, as a review finds it."""

    kind: str
    description: str
    times_per_game: float
    queries_per_game: float
    share: float
    """Of what all its mistakes there cost."""
    games: int


class Explanation(NamedTuple):
    victim: Difficulty
    champion: Difficulty
    random_boards: Difficulty
    """The victim's, at the board's size, and at the search's density if it has one."""
    starting_boards: Difficulty | None
    """The victim's on the user's boards, if the search started from some."""
    dearest_mistake: DearestMistake | None


@dataclass(frozen=True, kw_only=True)
class HardBoard:
    board: Board
    against: str
    regret: str | None
    seed: int
    limits: Limits
    density: float | None
    failure: Failure | None
    explanation: Explanation | None = None
    """None until it is measured."""
