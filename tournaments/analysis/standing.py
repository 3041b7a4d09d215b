"""The lines of a leaderboard. Each field declares its column, for every file and table.

To add a column, declare it here and give it a value in `leaderboard.py`.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields
from typing import Annotated, NamedTuple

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


class Column(NamedTuple):
    key: str
    """Its name in `leaderboard.csv` and `leaderboard.yaml`, which scripts rely on."""
    title: str = ""
    """With one, the terminal, notebooks and pages show it too."""
    text: "Callable[[Standing], str] | None" = None
    """How they show it; by default, as an amount."""
    meaning: str = ""
    """For a note under the table."""


def _solved(standing: "Standing") -> str:
    return f"{standing.solved:,}/{standing.games:,}"


def _interval(standing: "Standing") -> str:
    return interval(standing.ci_low, standing.ci_high) if standing.solved else "-"


def _optimum(standing: "Standing") -> str:
    if (margin := optimum_margin(standing)) is None:
        return "-"
    decimals = 1 if margin < 0.02 else 0
    return f"{factor(standing.optimum_ratio)} ±{margin:.{decimals}%}"


_RELATIVE = Column(
    "relative_score",
    "relative",
    lambda s: factor(s.relative_score),
    "its queries over the best entrant's, as a geometric mean over sizes and densities",
)
_OPTIMUM = Column(
    "optimum_ratio",
    "optimum",
    _optimum,
    "its queries over those of perfect play, on the boards where that is known",
)


@dataclass(frozen=True)
class Standing:
    """One line of `leaderboard.csv`. An unsolved game counts as the query limit throughout."""

    rank: Annotated[int, Column("rank", "rank", lambda s: str(s.rank))]
    strategy: Annotated[str, Column("strategy", "strategy", lambda s: s.strategy)]
    games: Annotated[int, Column("games")]
    solved: Annotated[int, Column("solved", "solved", _solved)]
    mean_queries: Annotated[float, Column("mean_queries", "mean")]
    ci_low: Annotated[float | None, Column("ci_low", "95% interval", _interval)]
    ci_high: Annotated[float | None, Column("ci_high")]
    median_queries: Annotated[float, Column("median_queries", "median")]
    p95_queries: Annotated[float, Column("p95_queries", "p95")]
    query_limit: Annotated[int, Column("query_limit")]
    timeout: Annotated[int, Column("timeout")]
    crashed: Annotated[int, Column("crashed")]
    protocol_error: Annotated[int, Column("protocol_error")]
    geomean_queries: Annotated[float, Column("geomean_queries")]
    """The geometric mean of the groups' means."""
    relative_score: Annotated[float, _RELATIVE]
    """The geometric mean over groups of the ratio to the group's best; 1 is best everywhere."""
    optimum_ratio: Annotated[float | None, _OPTIMUM]
    """Queries over the optimum, on the boards whose optimum is known."""
    optimum_low: Annotated[float | None, Column("optimum_low")]
    optimum_high: Annotated[float | None, Column("optimum_high")]
    tied_with_above: Annotated[bool, Column("tied_with_above")]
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

    strategy: Annotated[str, Column("strategy")]
    size: Annotated[int, Column("size")]
    density: Annotated[float, Column("density")]
    games: Annotated[int, Column("games")]
    solved: Annotated[int, Column("solved")]
    mean_queries: Annotated[float, Column("mean_queries")]
    ci_low: Annotated[float | None, Column("ci_low")]
    ci_high: Annotated[float | None, Column("ci_high")]
    ratio_to_best: Annotated[float, Column("ratio_to_best")]
    family: Annotated[str, Column("family")] = ""
    measured_density: Annotated[float | None, Column("measured_density")] = None
    """The mean share of blocks on its boards."""


class ShownColumn(NamedTuple):
    title: str
    cells: list[str]
    meaning: str = ""


def stored_line(line: Standing | GroupResult) -> dict[str, object]:
    return {column.key: getattr(line, name) for name, column in _columns(type(line))}


def shown_columns(standings: Sequence[Standing]) -> list[ShownColumn]:
    """The columns for people, without those that would say nothing of these entrants."""
    is_silent = {_RELATIVE: len(standings) == 1, _OPTIMUM: not shows_optimum(standings)}
    return [
        ShownColumn(
            column.title,
            [column.text(s) if column.text else amount(getattr(s, name)) for s in standings],
            column.meaning,
        )
        for name, column in _columns(Standing)
        if column.title and not is_silent.get(column)
    ]


def _columns(line: type[Standing | GroupResult]) -> Iterator[tuple[str, Column]]:
    for field in fields(line):
        yield field.name, line.__annotations__[field.name].__metadata__[0]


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
