"""How a duel ended. The terminal, the JSON, the files and the page all tell this."""

import math
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from mazekit.errors import counted
from mazekit.game.result import Outcome
from mazekit.tournaments.analysis.figures import html_table, percent, ratio_with_interval, saving
from mazekit.tournaments.analysis.metric import Metric, score_name
from mazekit.tournaments.analysis.sequential import DuelVerdict, Obstacle
from mazekit.tournaments.analysis.statistics import Estimate
from mazekit.tournaments.compare.result import GroupGap
from mazekit.tournaments.project.title import Status

Figure = TypeVar("Figure")

_NO_RATIO = Estimate(math.nan)


class BySide(NamedTuple, Generic[Figure]):
    a: Figure
    b: Figure


class Round(NamedTuple):
    """The ratio after so many games each."""

    games: int
    ratio: Estimate
    luck: bool


@dataclass(frozen=True)
class DuelGame:
    """A game that a player lost, or ran away in."""

    strategy: str
    board: str
    repeat: int
    outcome: Outcome
    queries: int
    message: str
    replay: str | None
    is_remembered: bool = False
    """Then `board` is its file in the project's `regressions/`."""
    place: str = ""
    """Of a crash, as a debug build tells it."""


class TitleNews(NamedTuple):
    """What the duel means for the title of the best version."""

    status: Status
    is_best: bool
    """Of A."""
    text: str


@dataclass(frozen=True, kw_only=True)
class Duel:
    """The fields are the keys of `duel.json`, which scripts rely on."""

    a: str
    b: str
    verdict: DuelVerdict = "undecided"
    obstacle: Obstacle | None = None
    """Why it is undecided."""
    lead: DuelVerdict = "undecided"
    """The verdict by the ratio alone, whatever rare losses may yet show."""
    same_version: bool = False
    """Then no game was played."""
    games: int = 0
    """Of each player, in the rounds that were finished."""
    leader_games: int = 0
    """More than `games` if the leader played on alone."""
    ratio: Estimate = _NO_RATIO
    """A over B by `metric`, so lower favours A. After a failure it is NaN."""
    queries: BySide[float] | None = None
    """What `ratio` is the ratio of."""
    lost: BySide[int] = BySide(0, 0)  # noqa: RUF009
    """Among `games`, and the failure if there is one."""
    loss_rate: BySide[Estimate] | None = None
    """With the rates that are not ruled out. None after a failure, as `queries` is."""
    failure: DuelGame | None = None
    """The game that ended the duel."""
    worst_games: tuple[DuelGame, ...] = ()
    """For each player, a game that it lost, and its longest runaway."""
    title: TitleNews | None = None
    metric: Metric
    margin: float
    max_games: int
    max_loss_rate: float | None
    seed: int | None = None
    luck: bool = False
    """Whether luck was taken off."""
    run: str | None = None
    """The folder, if it was kept."""
    rounds: tuple[Round, ...] = ()
    groups: tuple[GroupGap, ...] = ()

    @property
    def leader(self) -> str | None:
        return {"a": self.a, "b": self.b}.get(self.lead)

    @property
    def measure(self) -> str:
        return score_name(self.metric, self.luck)

    @property
    def is_refused(self) -> bool:
        """Whether the answer is no: A must not replace B."""
        return self.verdict == "b" or self.obstacle in ("failure", "loses_too_often")

    @property
    def standing(self) -> str:
        """What the ratio shows so far."""
        if self.leader:
            return f"{self.leader} leads with {saving(self.ratio.value)} fewer queries"
        if self.lead == "equal":
            return f"they are level within {percent(self.margin)}"
        return "neither has a sure lead"

    @property
    def phrase(self) -> str:
        """The verdict, for a list of runs."""
        if self.failure:
            return f"{self.failure.strategy} failed"
        if self.obstacle == "loses_too_often":
            return f"{self.a} loses too often"
        if self.verdict == "equal":
            return f"equal within {percent(self.margin)}"
        if self.verdict != "undecided":
            return f"{self.leader} is better"
        return "undecided" if self.lead == "undecided" else f"undecided; {self.standing}"

    def __str__(self) -> str:
        games = counted(self.games, "game")
        if self.same_version:
            return f"{self.a} and {self.b} are the same version, so no game was played."
        if self.verdict == "equal":
            return f"They are {self.phrase}."
        if self.verdict != "undecided":
            return f"{self.phrase}: it needs {saving(self.ratio.value)} fewer queries."
        if self.failure:
            ending = (
                "it ran away" if self.failure.outcome is Outcome.SOLVED else self.failure.outcome
            )
            return f"{self.phrase} on {self.failure.board}, which ends the duel: {ending}"
        if self.obstacle == "loses_too_often":
            rate = self.max_loss_rate
            allowed = f"where {percent(rate)} are allowed" if rate else f"and {self.b} none"
            return f"{self.phrase}: {self.lost.a:,} of {games}, {allowed}."
        if not self.queries:
            return "Undecided: the time ran out before a round of games was finished."
        if self.obstacle == "no_wins":
            return f"Undecided after {games} each: neither won a game."
        doubt = "" if self.lead == "undecided" else ", but rare losses are not yet ruled out"
        return f"Undecided after {games} each: {self.standing}{doubt}."

    def __repr__(self) -> str:
        return f"<Duel: {self}>"

    def _repr_html_(self) -> str:
        header = "A", "B", "games each", "lost by A", "by B", f"A / B, by the {self.metric}"
        counts = (f"{count:,}" for count in (self.games, *self.lost))
        row = self.a, self.b, *counts, ratio_with_interval(self.ratio)
        return html_table(str(self), header, [row])
