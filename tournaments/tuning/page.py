"""`tuning.html`: what to use and what it gains, and a chart of what each parameter does."""

import math
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from mazekit.tournaments.tuning import text as wording
from mazekit.tournaments.tuning.parameters import Choices
from mazekit.tournaments.tuning.result import Curve, Tuning
from mazekit.tournaments.views.charts import LogAxis
from mazekit.tournaments.views.rendering import render

# The plot's edges, in the chart's own units.
_LEFT, _RIGHT, _TOP, _BOTTOM = 54, 324, 18, 158
_LETTER_WIDTH, _LINE_HEIGHT = 6.5, 20
_LOWEST, _HIGHEST, _LEAST_TOP = 0.2, 21, 1.1
_TICKS = 1, 2, 0.5, 5, 1.5, 3, 11, 21, 0.75, 1.25, 0.25, 1.1, 0.9, 1.05, 0.95
"""Factors, in the order in which they get a place."""
_MOST_DOTS = 12


class _Point(NamedTuple):
    x: float
    y: float
    low: float
    high: float


class _Scale:
    """Logarithmic, and shared, so that a flat chart is a parameter that matters little."""

    def __init__(self, tuning: Tuning) -> None:
        factors = [each for curve in tuning.curves for each in curve.factors.values() if each]
        values = [1, *(each.value for each in factors)]
        start = 1 / tuning.ratio.value if tuning.ratio.value else math.inf
        has_start = tuning.verdict != "same" and _LOWEST < start < _HIGHEST
        values += [start] if has_start else []
        # Room for the intervals, unless they would flatten the estimates.
        room = max(_LEAST_TOP, math.sqrt(max(values) / min(values)))
        lowest = min(values + [each.low or 1 for each in factors])
        highest = max(values + [each.high or 1 for each in factors])
        self._axis = LogAxis(
            low=max(lowest, min(values) / room) / 1.02,
            high=max(_LEAST_TOP, min(highest, max(values) * room)) * 1.02,
        )
        self.start = self.y(start) if has_start else None

    def y(self, factor: float | None) -> float:
        return round(_BOTTOM - self._axis.percent(factor or 0) / 100 * (_BOTTOM - _TOP), 1)

    def ticks(self) -> dict[float, str]:
        ticks: dict[float, str] = {}
        for factor in _TICKS:
            has_room = all(abs(self.y(factor) - y) >= _LINE_HEIGHT for y in ticks)
            if self._axis.low <= factor <= self._axis.high and has_room:
                ticks[self.y(factor)] = "tuned" if factor == 1 else wording.percent_more(factor)
        return ticks


class _Chart:
    def __init__(self, curve: Curve, scale: _Scale) -> None:
        self.curve, self._scale = curve, scale
        parameter, values = curve.parameter, list(curve.factors)
        self.is_line = parameter.is_ordered and len(values) > _MOST_DOTS
        self.labelled = [parameter.value_at(n / 4) for n in range(5)] if self.is_line else values
        widest = _LETTER_WIDTH * (1 + max(map(len, self.labelled)))
        self.is_crowded = widest * len(self.labelled) > _RIGHT - _LEFT

    def x(self, value: str) -> float:
        return round(_LEFT + self.curve.parameter.position(value) * (_RIGHT - _LEFT), 1)

    def start_x(self) -> float | None:
        parameter, start = self.curve.parameter, self.curve.start
        if start is None or (isinstance(parameter, Choices) and start not in parameter):
            return None
        try:
            return self.x(start) if 0 <= parameter.position(start) <= 1 else None
        except (ValueError, ArithmeticError):  # a start need not be a number of the range
            return None

    def stretches(self) -> Iterator[list[_Point]]:
        """The curve, broken where games are lost."""
        y = self._scale.y
        for has_factors, run in groupby(self.curve.factors.items(), lambda item: bool(item[1])):
            if has_factors:
                yield [_Point(self.x(v), y(f.value), y(f.low), y(f.high)) for v, f in run if f]

    def losing_spans(self) -> Iterator[tuple[float, float]]:
        """The left edge and the width of each."""
        margin = (_RIGHT - _LEFT) / len(self.curve.factors) / 2
        for has_factors, run in groupby(self.curve.factors.items(), lambda item: bool(item[1])):
            places = [self.x(value) for value, _ in run]
            if not has_factors:
                left, right = max(_LEFT, places[0] - margin), min(_RIGHT, places[-1] + margin)
                yield round(left, 1), round(right - left, 1)


def tuning_page(tuning: Tuning) -> str:
    scale = _Scale(tuning)
    return render(
        "tuning.html",
        tuning=tuning,
        wording=wording,
        scale=scale,
        charts=[_Chart(curve, scale) for curve in tuning.curves],
        plot={"left": _LEFT, "right": _RIGHT, "top": _TOP, "bottom": _BOTTOM},
    )
