"""The geometry and colours of charts. The browser sets their text, so that any name fits."""

import math
from collections.abc import Mapping, Sequence
from itertools import accumulate, count
from typing import NamedTuple

import numpy as np

from mazekit.errors import counted
from mazekit.game.result import Limits
from mazekit.tournaments.analysis.figures import amount
from mazekit.tournaments.analysis.group_tables import Cell, GroupTable
from mazekit.tournaments.analysis.standing import Standing
from mazekit.tournaments.analysis.statistics import Estimate, Values

_BINS_PER_DOUBLING = 2
_MOST_TICKS = 7
_FAR = 10
_TICK_STEPS = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8), (1, 1.5, 2, 3, 5), (1, 2, 5), (1, 3), (1,)

_LEAST_DARKEST_RATIO = 1.5  # an entrant that is near the best everywhere stays pale
_MOST_CELLS = 6000
_BLUES = np.array([[244, 248, 251], [18, 71, 107]])
_REDS = np.array([[250, 214, 208], [128, 18, 14]])

_Place = tuple[str, str, float]
"""A family, a band of sizes and a density."""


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

    def bar(self, estimate: Estimate) -> tuple[float, float, float]:
        """The places of its low end, its value and its high end."""
        value, low, high = estimate
        ends = value if low is None else low, value if high is None else high
        return self.percent(ends[0]), self.percent(value), self.percent(ends[1])

    def ticks(self) -> list[tuple[float, str]]:
        """The place and the label of each."""
        return [(self.percent(value), _tick(value)) for value in self._round_values()]

    def _round_values(self) -> list[float]:
        if self.high < 2 * self.low:  # nearly linear, so equal steps do
            sizes = (step * 10.0**power for power in count(-12) for step in (1, 2, 5))
            size = next(size for size in sizes if (self.high - self.low) / size < _MOST_TICKS - 1)
            multiples = range(math.ceil(self.low / size), math.floor(self.high / size) + 1)
            return [multiple * size for multiple in multiples]
        powers = range(math.floor(math.log10(self.low)), math.ceil(math.log10(self.high)) + 1)
        for steps in _TICK_STEPS:
            values = [step * 10.0**power for power in powers for step in steps]
            values = [value for value in values if self.low <= value <= self.high]
            if len(values) <= _MOST_TICKS:
                break
        return values[:: 1 + len(values) // (_MOST_TICKS + 1)]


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


class HeatCell(NamedTuple):
    ratio: float
    background: str
    ink: str


class HeatMap(NamedTuple):
    tables: list[GroupTable]
    heat: dict[_Place, HeatCell]
    is_last_that_fits: bool

    @property
    def has_losses(self) -> bool:
        return any(cell.lost for table in self.tables for cell in table.cells)


def heat_maps(tables: Mapping[str, list[GroupTable]], drawn: Sequence[str]) -> dict[str, HeatMap]:
    """By the ratio to the best entrant; for one that has no rival, to its own lowest mean."""
    cells = {name: _cells(own) for name, own in tables.items()}
    places = next(iter(cells.values()))
    best = {at: min(own[at].mean for own in cells.values()) for at in places}
    if len(cells) == 1:
        means = [cell.mean for cell in places.values() if cell.mean]
        best = dict.fromkeys(places, min(means, default=0))
    maps, room = {}, _MOST_CELLS
    for name in drawn:
        sizes = accumulate(len(table.rows) * len(table.densities) for table in tables[name])
        fitting = [size for size in sizes if size <= room]
        room -= max(fitting, default=0)
        is_cut = len(fitting) < len(tables[name])
        maps[name] = HeatMap(tables[name][: len(fitting)], _heat(cells[name], best), is_cut)
        if is_cut:
            break
    return maps


def _cells(tables: list[GroupTable]) -> dict[_Place, Cell]:
    return {
        (table.family, band, density): cell
        for table in tables
        for band, row in table.rows.items()
        for density, cell in row.items()
    }


def _heat(cells: dict[_Place, Cell], best: dict[_Place, float]) -> dict[_Place, HeatCell]:
    """Cells with lost games have a scale of their own, as one lost game dwarfs all won ones."""
    ratios = {at: max(1, cell.mean / best[at]) if best[at] else 1 for at, cell in cells.items()}
    clean = {at: ratio for at, ratio in ratios.items() if not cells[at].lost}
    lost = {at: ratio for at, ratio in ratios.items() if cells[at].lost}
    return _shaded(clean, 1, _BLUES) | _shaded(lost, min(lost.values(), default=1), _REDS)


def _shaded(ratios: dict[_Place, float], least: float, ramp: np.ndarray) -> dict[_Place, HeatCell]:
    span = math.log(max([_LEAST_DARKEST_RATIO * least, *ratios.values()]) / least)
    heat = {}
    for at, ratio in ratios.items():
        share = math.log(ratio / least) / span
        colour = np.rint(ramp[0] + share * (ramp[1] - ramp[0])).astype(np.uint8)
        heat[at] = HeatCell(ratio, f"#{colour.tobytes().hex()}", "#fff" if share > 0.65 else "#000")
    return heat
