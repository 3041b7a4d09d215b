"""The geometry of the report's charts. The browser sets their text, so that any name fits."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from mazekit.errors import counted
from mazekit.game.result import Limits
from mazekit.tournaments.analysis.figures import amount
from mazekit.tournaments.analysis.standing import Standing
from mazekit.tournaments.analysis.statistics import Estimate, Values

_BINS_PER_DOUBLING = 2
_MOST_TICKS = 7
_FAR = 10
_TICK_STEPS = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8), (1, 1.5, 2, 3, 5), (1, 2, 5), (1, 3), (1,)


class LogAxis(NamedTuple):
    low: float
    high: float

    @classmethod
    def around(cls, values: Sequence[float]) -> "LogAxis":
        return cls(max(0.5, min(values)) / 1.3, max(1, *values) * 1.3)

    def percent(self, value: float) -> float:
        """How far from the left the value is drawn."""
        share = math.log(max(value, self.low) / self.low) / math.log(self.high / self.low)
        return round(100 * min(1, share), 2)

    def ticks(self) -> list[tuple[float, str]]:
        """The place and the label of each."""
        powers = range(math.floor(math.log10(self.low)), math.ceil(math.log10(self.high)) + 1)
        for steps in _TICK_STEPS:
            values = [step * 10.0**power for power in powers for step in steps]
            values = [value for value in values if self.low <= value <= self.high]
            if len(values) <= _MOST_TICKS:
                break
        return [
            (self.percent(v), _tick(v)) for v in values[:: 1 + len(values) // (_MOST_TICKS + 1)]
        ]


def _tick(value: float) -> str:
    unit, suffix = (1e6, "M") if value >= 1e6 else (1e3, "k") if value >= 1e3 else (1, "")
    return f"{value / unit:g}{suffix}"


class Bar(NamedTuple):
    name: str
    figure: str
    estimate: Estimate
    sets_scale: bool = True
    """If not, it may lie beyond the axis, so that it does not squeeze the others together."""


class IntervalChart(NamedTuple):
    axis: LogAxis
    bars: Sequence[Bar]


def interval_chart(bars: Sequence[Bar]) -> IntervalChart:
    setters = [bar for bar in bars if bar.sets_scale] or bars
    ends = [value for bar in setters for value in bar.estimate if value is not None]
    least = min((bar.estimate.value for bar in bars), default=1)
    return IntervalChart(LogAxis.around([*ends, least]), bars)


def mean_bars(standings: Sequence[Standing], limits: Limits) -> list[Bar]:
    """A mean that is mostly lost games may lie off the scale, if it is far from the best."""
    bars = []
    for s in standings:
        lost, figure = s.games - s.solved, amount(s.mean_queries)
        if lost:
            figure += f", with {counted(lost, 'lost game')}"
        is_mostly_losses = 2 * lost * limits.max_queries > s.games * s.mean_queries
        is_far = s.mean_queries > _FAR * min(other.mean_queries for other in standings)
        mean = Estimate(s.mean_queries, s.ci_low, s.ci_high)
        bars.append(Bar(s.strategy, figure, mean, sets_scale=not (is_mostly_losses and is_far)))
    return bars


def histograms(queries: Mapping[str, Values]) -> tuple[LogAxis, dict[str, str]]:
    """An SVG outline, 100 by 100, for each entrant. Games won in 0 queries count as won in 1."""
    counts = {}
    for name, games in queries.items():
        if games.size:
            logs = np.log2(np.maximum(games, 1), dtype=np.float32)
            counts[name] = np.bincount((logs * _BINS_PER_DOUBLING).astype(np.uint8))
    doublings = max(map(len, counts.values()), default=0) / _BINS_PER_DOUBLING
    axis = LogAxis(1, max(10, 1.1 * 2**doublings))
    return axis, {name: _outline(bins, axis) for name, bins in counts.items()}


def _outline(bins: Values, axis: LogAxis) -> str:
    tops = 100 - 95 * bins / bins.max() - 5 * (bins > 0)
    ends = (axis.percent(2 ** (number / _BINS_PER_DOUBLING)) for number in range(1, len(bins) + 1))
    steps = "".join(f"V{top:.0f}H{end:g}" for top, end in zip(tops, ends, strict=True))
    return f"M0 100{steps}V100z"
