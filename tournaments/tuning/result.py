"""What a tuning found."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from mazekit.tournaments.analysis.statistics import Estimate
from mazekit.tournaments.tuning.parameters import Parameter, Values
from mazekit.tournaments.tuning.search import Search

_POINTS = 41


@dataclass(frozen=True)
class Tuning:
    """The figures are from games that had no part in choosing the winner."""

    strategy: str
    """The winner, as a STRATEGY."""
    parameters: dict[str, int | float | str]
    mean_queries: float
    start_strategy: str
    start_mean_queries: float
    metric: str
    ratio: Estimate
    """The winner's metric over the start's, with its 95% interval."""
    effects: dict[str, float]
    """By parameter: how many times worse its worst value is than its best, as estimated."""
    games: int
    """Of each of the two, in the measurement."""
    lost: int
    """How many of them the winner lost."""
    start_lost: int
    fresh_boards: bool
    """If not, the boards were too few to hold some back, and only the dice were fresh."""
    candidates: int
    search_games: int
    folder: Path | None


class Curve(NamedTuple):
    """The model's score along one parameter, with the others as in the winner, which scores 1."""

    parameter: Parameter
    values: list[str]
    factors: list[float]

    @property
    def effect(self) -> float:
        return max(self.factors) / min(self.factors)


def curves(search: Search, winner: Values) -> list[Curve]:
    """The largest effect first."""
    found = []
    for parameter in search.parameters:
        values = parameter.samples(_POINTS)
        factors = search.factors([winner | {parameter.name: value} for value in values], winner)
        found.append(Curve(parameter, values, factors.tolist()))
    return sorted(found, key=lambda curve: -curve.effect)
