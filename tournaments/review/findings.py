"""What the review of a run says. The fields are the keys of `--json`, and so a promise."""

from dataclasses import dataclass

from mazekit.game.result import Outcome
from mazekit.tournaments.analysis.statistics import Estimate
from mazekit.tournaments.review.decisions import Mistake
from mazekit.tournaments.review.loops import Loop


@dataclass(frozen=True)
class ExampleGame:
    board: str
    repeat: int
    command: str
    """It shows the game, at the query if the example has one."""


@dataclass(frozen=True)
class MistakeExample(Mistake, ExampleGame):
    drawing: list[str]


@dataclass(frozen=True)
class MistakeKind:
    kind: str
    description: str
    count: int
    """Among the queries that were judged."""
    times_per_game: float
    queries_per_game: float
    within_noise_per_game: float
    """The cost of such choices that were too close to call mistakes."""
    splits: dict[str, dict[str, float]]
    """Each split shares out `queries_per_game`."""
    examples: list[MistakeExample]


@dataclass(frozen=True)
class LoopExample(Loop, ExampleGame):
    queries_in_loops: int
    """In all the loops of its game."""
    game_queries: int


@dataclass(frozen=True)
class RunawayExample(ExampleGame):
    queries: int


@dataclass(frozen=True)
class Loops:
    games: int
    """Among those that were judged."""
    queries_per_game: float
    examples: list[LoopExample]


@dataclass(frozen=True)
class FaultExample(ExampleGame):
    cause: str
    games: int
    """Those that were lost by that cause."""
    message: str
    stderr: str


@dataclass(frozen=True)
class FaultKind:
    outcome: Outcome
    games: int
    """Among all the entrant's games."""
    examples: list[FaultExample]


@dataclass(frozen=True)
class RunReview:
    strategy: str
    games: int
    solved: int
    mean_queries: float
    """A lost game counts as the query limit."""
    adjusted: Estimate
    charged_per_game: float
    """The part of the mean that was never played, as the player had crashed or the like."""
    reviewed_games: int
    exact_games: int
    """Of the reviewed games, those that a solved table judged."""
    played_queries: int
    """In the reviewed games."""
    reviewed_queries: int
    mistakes_per_game: float
    within_noise_per_game: float
    measured_gap: Estimate
    """To the optimum on boards that are solved, and to the champion on the others."""
    mistakes: list[MistakeKind]
    """The dearest first."""
    loops: Loops
    runaways: list[RunawayExample]
    """The longest wins that took far longer than usual, and not mostly in loops."""
    faults: list[FaultKind]
