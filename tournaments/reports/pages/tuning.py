"""`tuning.html`: the result, and a chart of what each parameter does."""

from collections.abc import Sequence
from typing import NamedTuple

from mazekit.tournaments.reports.pages.rendering import render
from mazekit.tournaments.reports.text.tuning import measurement, percent_more
from mazekit.tournaments.tuning.parameters import Values
from mazekit.tournaments.tuning.result import Curve, Tuning

PAGE_FILE = "tuning.html"
PAGE_TITLE = b"<title>Tuning report</title>"
_LEAST_HEIGHT = 1.1


class _Chart(NamedTuple):
    """Places are in percent, from the top left."""

    name: str
    chosen: str
    effect: str
    is_line: bool
    points: list[tuple[float, float]]
    winner: tuple[float, float]
    tried: list[float]
    labels: list[str]


def tuning_page(
    tuning: Tuning, curves: Sequence[Curve], winner: Values, tried: Sequence[Values]
) -> str:
    """All charts share one scale, so that a flat one is a parameter that matters little."""
    low = min(1, *(min(curve.factors) for curve in curves))
    high = max(_LEAST_HEIGHT, *(max(curve.factors) for curve in curves))

    def chart(curve: Curve) -> _Chart:
        parameter, values = curve.parameter, curve.values

        def across(value: str) -> float:
            return round(100 * parameter.position(value), 2)

        def place(value: str, factor: float) -> tuple[float, float]:
            return across(value), round(100 * (high - factor) / (high - low), 2)

        return _Chart(
            parameter.name,
            winner[parameter.name],
            percent_more(curve.effect),
            parameter.is_ordered,
            list(map(place, values, curve.factors)),
            place(winner[parameter.name], 1),
            sorted({across(candidate[parameter.name]) for candidate in tried}),
            [values[0], parameter.value_at(0.5), values[-1]]
            if parameter.is_ordered and len(values) > 9
            else values,
        )

    charts, lines = list(map(chart, curves)), measurement(tuning)
    return render("tuning.html", tuning=tuning, lines=lines, charts=charts, top=percent_more(high))
