"""How a duel ended. The terminal, the JSON, the files and the page all tell this."""

from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from mazekit.game.result import Outcome
from mazekit.tournaments.analysis.figures import html_table, percent, ratio_with_interval, saving
from mazekit.tournaments.analysis.metric import Metric
from mazekit.tournaments.analysis.sequential import DuelVerdict, Obstacle
from mazekit.tournaments.analysis.statistics import Estimate
from mazekit.tournaments.compare.result import GroupGap

Figure = TypeVar("Figure")


class BySide(NamedTuple, Generic[Figure]):
    a: Figure
    b: Figure


class Look(NamedTuple):
    """The ratio after a round."""

    games: int
    ratio: Estimate
    luck: bool


@dataclass(frozen=True)
class DuelFailure:
    """A crash, a time-out or a broken protocol."""

    strategy: str
    board: str
    repeat: int
    outcome: Outcome
    message: str
    replay: str | None


@dataclass(frozen=True)
class Duel:
    a: str
    b: str
    verdict: DuelVerdict
    games: int
    """Of each player, in the rounds that were finished."""
    ratio: Estimate
    """A over B by `metric`, so lower favours A. After a failure it is NaN."""
    metric: Metric
    margin: float
    luck: bool
    """Whether luck was taken off."""
    run: str | None
    """The folder, if it was kept."""
    failure: DuelFailure | None = None
    obstacle: Obstacle | None = None
    """Why it is undecided."""
    lost: BySide[int] = BySide(0, 0)  # noqa: RUF009
    """Among `games`, and the failure if there is one."""
    loss_rate: BySide[Estimate] | None = None
    """With the rates that are not ruled out. None after a failure, as `queries` is."""
    max_loss_rate: float | None = None
    max_games: int = 0
    queries: BySide[float] | None = None
    """What `ratio` is the ratio of."""
    rounds: tuple[Look, ...] = ()
    groups: tuple[GroupGap, ...] = ()

    @property
    def is_refused(self) -> bool:
        """Whether the answer is no: A must not replace B."""
        return self.verdict == "b" or self.obstacle in ("failure", "loses_too_often")

    @property
    def phrase(self) -> str:
        """The verdict, for a list of runs."""
        if self.failure:
            return f"{self.failure.strategy} failed"
        if self.obstacle == "loses_too_often":
            return f"{self.a} loses too often"
        return {
            "a": f"{self.a} is better",
            "b": f"{self.b} is better",
            "equal": f"equal within {percent(self.margin)}",
            "undecided": "undecided",
        }[self.verdict]

    def __str__(self) -> str:
        if self.verdict == "equal":
            return f"They are {self.phrase}."
        if self.verdict != "undecided":
            return f"{self.phrase}: it needs {saving(self.ratio.value)} fewer queries."
        if failure := self.failure:
            return f"{self.phrase} on {failure.board}, which ends the duel: {failure.outcome}"
        undecided, limit = f"Undecided after {self.games:,} games each", self.max_loss_rate or 0
        if self.obstacle == "loses_too_often":
            return (
                f"{self.phrase}: {self.lost.a:,} of {self.games:,} games, "
                f"where {percent(limit)} are allowed."
            )
        if self.obstacle == "loss_rate_not_shown":
            return (
                f"{undecided}: {self.a} is not yet shown to lose under {percent(limit)} of games."
            )
        if self.obstacle == "no_wins":
            return f"{undecided}: neither won a game."
        return f"{undecided}."

    def _repr_html_(self) -> str:
        header = "A", "B", "games each", "lost by A", "by B", f"A / B, by the {self.metric}"
        counts = (f"{count:,}" for count in (self.games, *self.lost))
        row = self.a, self.b, *counts, ratio_with_interval(self.ratio)
        return html_table(str(self), header, [row])
