"""The lines of a leaderboard. Their fields are the keys of its files, which scripts rely on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from mazekit.game.result import Outcome
from mazekit.generators.suites import NamedBoard
from mazekit.tournaments.analysis.figures import amount, factor, interval

GAME_COLUMNS = "strategy", "board", "repeat", "queries", "outcome"
"""Of `games.csv` and of `Run.games`."""

BOARD_COLUMNS: dict[str, Callable[[NamedBoard], float | str]] = {
    "size": lambda entry: entry.group.size,
    "density": lambda entry: entry.group.density,
    "family": lambda entry: entry.group.family,
    "measured_density": lambda entry: round(entry.board.density, 4),
}
"""They follow the game's own. A new one goes last, as scripts may count columns."""

_WIDEST_OPTIMUM_MARGIN = 0.25


@dataclass(frozen=True)
class Standing:
    """One line of `leaderboard.csv`. An unsolved game counts as the query limit throughout."""

    rank: int
    strategy: str
    games: int
    solved: int
    mean_queries: float
    ci_low: float | None
    ci_high: float | None
    median_queries: float
    p95_queries: float
    query_limit: int
    timeout: int
    crashed: int
    protocol_error: int
    geomean_queries: float
    """The geometric mean of the groups' means."""
    relative_score: float
    """The geometric mean over groups of the ratio to the group's best; 1 is best everywhere."""
    optimum_ratio: float | None
    """Queries over the optimum, on the boards whose optimum is known."""
    optimum_low: float | None
    optimum_high: float | None
    tied_with_above: bool
    """Whether the paired difference from the line above is within noise."""

    @property
    def lost(self) -> dict[Outcome, int]:
        """The number of games for each way in which it lost any."""
        counts = {
            Outcome.QUERY_LIMIT: self.query_limit,
            Outcome.TIMEOUT: self.timeout,
            Outcome.CRASHED: self.crashed,
            Outcome.PROTOCOL_ERROR: self.protocol_error,
        }
        return {outcome: count for outcome, count in counts.items() if count}


@dataclass(frozen=True)
class GroupResult:
    """One entry of `breakdown`: an entrant's games on the boards of one group."""

    strategy: str
    size: int
    density: float
    games: int
    solved: int
    mean_queries: float
    ci_low: float | None
    ci_high: float | None
    ratio_to_best: float
    family: str = ""
    measured_density: float | None = None
    """The mean share of blocks on its boards."""


class ShownColumn(NamedTuple):
    title: str
    cells: list[str]
    meaning: str = ""


def shown_columns(standings: Sequence[Standing]) -> list[ShownColumn]:
    """The columns for people, without those that would say nothing of these entrants."""
    intervals = [interval(s.ci_low, s.ci_high) if s.solved else "-" for s in standings]
    columns = [
        ShownColumn("rank", [str(s.rank) for s in standings]),
        ShownColumn("strategy", [s.strategy for s in standings]),
        ShownColumn("solved", [f"{s.solved:,}/{s.games:,}" for s in standings]),
        ShownColumn("mean", [amount(s.mean_queries) for s in standings]),
        ShownColumn("95% interval", intervals),
        ShownColumn("median", [amount(s.median_queries) for s in standings]),
        ShownColumn("p95", [amount(s.p95_queries) for s in standings]),
    ]
    if len(standings) != 1:
        meaning = (
            "its queries over the best entrant's, as a geometric mean over sizes and densities"
        )
        columns.append(
            ShownColumn("relative", [factor(s.relative_score) for s in standings], meaning)
        )
    if shows_optimum(standings):
        meaning = "its queries over those of perfect play, on the boards where that is known"
        columns.append(ShownColumn("optimum", list(map(_optimum, standings)), meaning))
    return columns


def _optimum(standing: Standing) -> str:
    margin = optimum_margin(standing)
    if margin is None:
        return "-"
    decimals = 1 if margin < 0.02 else 0
    return f"{factor(standing.optimum_ratio)} ±{margin:.{decimals}%}"


def optimum_margin(standing: Standing) -> float | None:
    """Half the interval's width over the ratio, if the ratio says something.

    It does not if the interval is wide, or if lost games make it a measure of the query limit.
    """
    ratio, low, high = standing.optimum_ratio, standing.optimum_low, standing.optimum_high
    if not (ratio and low and high) or standing.lost:
        return None
    margin = (high - low) / 2 / ratio
    return margin if margin <= _WIDEST_OPTIMUM_MARGIN else None


def shows_optimum(standings: Sequence[Standing]) -> bool:
    """Whether most of those that lost no game have a ratio to the optimum that says something."""
    margins = [optimum_margin(s) for s in standings if not s.lost]
    return 2 * margins.count(None) < len(margins)
