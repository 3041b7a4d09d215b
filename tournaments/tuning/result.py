"""What a tuning found. The terminal, the JSON and the page only render it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from mazekit.tournaments.analysis.metric import Metric, score_name
from mazekit.tournaments.analysis.statistics import Estimate
from mazekit.tournaments.tuning.parameters import Choices, Parameter

TuningVerdict = Literal["better", "worse", "undecided", "same"]
"""Of the best candidate against the start. `same` is for two that took the same queries."""


class Losing(NamedTuple):
    """Neighbouring values of a parameter, with which every candidate lost games."""

    values: tuple[str, ...]
    outcomes: tuple[str, ...]


class Curve(NamedTuple):
    """The model's score along one parameter, with the others as in the best candidate."""

    parameter: Parameter
    factors: dict[str, Estimate | None]
    """By value: its score over the best candidate's. None where games are lost."""
    best: str
    start: str | None
    """None if the start has the player's own default."""
    tried: tuple[str, ...]
    lost: tuple[str, ...]
    """Those of `tried` that lost a game, unless another parameter's value explains it."""
    losing: tuple[Losing, ...]

    @property
    def is_best_at_an_end(self) -> bool:
        first, *_, last = self.factors
        return not isinstance(self.parameter, Choices) and self.best in (first, last)

    @property
    def effect(self) -> float:
        known = [factor.value for factor in self.factors.values() if factor]
        return max(known, default=1.0) / min(known, default=1.0)


@dataclass(frozen=True)
class Tuning:
    """The figures are from games that had no part in choosing the best candidate.

    All fields but `curves` are keys of `maze tune --json`, which scripts rely on.
    """

    strategy: str
    """The best candidate, as a STRATEGY. It may be no better than the start."""
    parameters: dict[str, int | float | str]
    mean_queries: float
    start_strategy: str
    start_mean_queries: float
    metric: Metric
    ratio: Estimate
    """`score` over `start_score`, with its 95% interval."""
    games: int
    """Of each of the two, in the measurement."""
    lost: int
    """How many of them the best candidate lost."""
    start_lost: int
    runaways: int
    """How many it won only after far more queries than it usually takes."""
    start_runaways: int
    most_failure_rate: float
    """The share of games that it may lose or run away in, for all that the measurement shows."""
    fresh_boards: bool
    """If not, the boards were too few to hold some back, and only the dice were fresh."""
    candidates: int
    search_games: int
    folder: Path | None
    score: float
    """The best candidate's metric, luck-adjusted if `luck`."""
    start_score: float
    luck: bool
    losing_candidates: int
    """How many candidates lost a game in the search."""
    curves: tuple[Curve, ...] = field(repr=False)
    """The largest effect first."""

    @property
    def verdict(self) -> TuningVerdict:
        if self.strategy == self.start_strategy or self.ratio == (1, 1, 1):
            return "same"
        if not self.ratio.excludes(1):
            return "undecided"
        return "better" if self.ratio.value < 1 else "worse"

    @property
    def recommended(self) -> str:
        """The STRATEGY to use."""
        return self.strategy if self.verdict == "better" else self.start_strategy

    @property
    def measure(self) -> str:
        return score_name(self.metric, self.luck)

    @property
    def effects(self) -> dict[str, float]:
        """By parameter: how many times worse its worst value is than its best, as estimated."""
        return {curve.parameter.name: curve.effect for curve in self.curves}

    @property
    def losing_values(self) -> dict[str, list[str]]:
        """By parameter: the values tried with which every candidate lost games."""
        return {
            curve.parameter.name: [value for losing in curve.losing for value in losing.values]
            for curve in self.curves
        }
