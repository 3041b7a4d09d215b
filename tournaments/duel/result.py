"""How a duel ended."""

from dataclasses import dataclass

from mazekit.game.result import Outcome
from mazekit.tournaments.analysis.figures import html_table, ratio_with_interval
from mazekit.tournaments.analysis.metric import Metric
from mazekit.tournaments.analysis.statistics import Estimate
from mazekit.tournaments.duel.sequential import Verdict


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
    verdict: Verdict
    """`undecided` if the games ran out, or after a failure."""
    games: int
    """Of each player."""
    ratio: Estimate
    """A over B by `metric`, so lower favours A. After a failure it is NaN."""
    metric: Metric
    margin: float
    luck: bool
    """Whether luck was taken off."""
    run: str | None
    """The folder, if it was kept."""
    failure: DuelFailure | None = None

    def __str__(self) -> str:
        if failure := self.failure:
            return (
                f"{failure.strategy} failed on {failure.board}, which ends the duel: "
                f"{failure.outcome}"
            )
        if self.verdict == "equal":
            return f"They are equal within {100 * self.margin:g}%."
        if self.verdict == "undecided":
            return f"Undecided after {self.games:,} games each."
        if self.verdict == "a":
            return f"{self.a} is better: it needs {1 - self.ratio.value:.1%} fewer queries."
        return f"{self.b} is better: it needs {1 - 1 / self.ratio.value:.1%} fewer queries."

    def _repr_html_(self) -> str:
        row = self.a, self.b, f"{self.games:,}", ratio_with_interval(self.ratio)
        return html_table(
            str(self), ("A", "B", "games each", f"A / B, by the {self.metric}"), [row]
        )
