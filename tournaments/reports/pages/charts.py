"""The report's charts, as SVG. Each line is labelled, so no meaning rests on colour."""

import base64
import io
import math
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from mazekit.tournaments.analysis.leaderboard import Standing
from mazekit.tournaments.analysis.statistics import Values
from mazekit.tournaments.reports.wording import amount, factor

_INK, _FILL = "#1b2733", "#2a6f9e"
_WIDTH_INCHES, _LINE_INCHES, _AXIS_INCHES = 4.6, 0.48, 0.5
_LONGEST_LABEL = 34
_BINS_PER_DOUBLING = 2
_STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "maze",
    "text.parse_math": False,
    "font.size": 10,
    "axes.spines.left": False,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.axisbelow": True,
}


def data_address(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def interval_chart(standings: Sequence[Standing]) -> str:
    with _lines([f"{_short(s.strategy)}: {amount(s.mean_queries)}" for s in standings]) as axes:
        means = [max(1, s.mean_queries) for s in standings]
        lows = [max(1, s.ci_low or s.mean_queries) for s in standings]
        highs = [max(1, s.ci_high or s.mean_queries) for s in standings]
        levels = -np.arange(len(standings)) + 0.25
        axes.hlines(levels, lows, highs, color=_FILL, linewidth=7)
        axes.plot(means, levels, "|", color=_INK, markersize=11, markeredgewidth=1.5)
        _log_axis(axes, min(lows) / 1.3, max(highs) * 1.3, "mean queries (log scale)")
        return _picture(axes)


def distribution_chart(names: Sequence[str], counts: Sequence[Values]) -> str:
    """`counts` are each entrant's games by `log_bins`."""
    with _lines([_short(name) for name in names]) as axes:
        for line, bins in enumerate(counts):
            heights = 0.58 * bins / bins.max() + 0.02 * (bins > 0)
            edges = 2 ** (np.arange(len(bins) + 1) / _BINS_PER_DOUBLING)
            axes.stairs(heights - line, edges, baseline=-line, fill=True, color=_FILL)
        most = 2 ** (max(map(len, counts)) / _BINS_PER_DOUBLING)
        _log_axis(axes, 1, max(10, most * 1.1), "queries in a game (log scale)")
        return _picture(axes)


def log_bins(queries: Values) -> Values:
    """Games by the logarithm of their queries; one won in 0 queries goes with those won in 1."""
    logs = np.log2(np.maximum(queries.ravel(), 1), dtype=np.float32)
    return np.bincount((logs * _BINS_PER_DOUBLING).astype(np.uint8))


def optimum_chart(standings: Sequence[Standing]) -> str:
    ratios = [s.optimum_ratio or 1 for s in standings]
    with _lines([f"{_short(s.strategy)}: {factor(s.optimum_ratio)}" for s in standings]) as axes:
        levels = -np.arange(len(standings)) + 0.25
        axes.hlines(levels, 1, ratios, color=_FILL, linewidth=3)
        axes.plot(ratios, levels, "o", color=_INK)
        limits = min(1, *ratios) / 1.1, max(2, *ratios) * 1.3
        _log_axis(axes, *limits, "queries over the optimum (log scale)")
        return _picture(axes)


def heat_colours(share: float) -> tuple[str, str]:
    """A background from light (0) to dark (1), and a text colour that reads on it."""
    background = matplotlib.colors.to_hex(matplotlib.colormaps["cividis_r"](float(share)))
    return background, "#ffffff" if share > 0.5 else "#000000"


def _short(name: str) -> str:
    return name if len(name) <= _LONGEST_LABEL else f"{name[:14]}…{name[-18:]}"


@contextmanager
def _lines(labels: Sequence[str]) -> Iterator[Axes]:
    """Line k spans heights -k to 1 - k, with its label above what is drawn: phones are narrow."""
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # the browser's fonts draw the text
        height = _LINE_INCHES * len(labels) + _AXIS_INCHES
        bottom = _AXIS_INCHES / height
        axes = Figure((_WIDTH_INCHES, height)).add_axes((0.02, bottom, 0.93, 1 - bottom))
        axes.set(ylim=(0.9 - len(labels), 1), yticks=[])
        for line, label in enumerate(labels):
            axes.text(0, 0.64 - line, label, color=_INK, transform=axes.get_yaxis_transform())
        yield axes


def _log_axis(axes: Axes, low: float, high: float, label: str) -> None:
    axes.set(xscale="log", xlim=(low, high), xlabel=label)
    decades = math.log10(high / low)
    steps = (1,) if decades > 2.5 else (1, 2, 5) if decades > 0.9 else (1, 1.5, 2, 3, 4, 5, 6, 8)
    axes.xaxis.set_major_locator(LogLocator(subs=steps, numticks=12))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.xaxis.set_major_formatter(FuncFormatter(_tick))
    axes.grid(axis="x", color="#e3e7eb")


def _tick(value: float, _position: int) -> str:
    unit, suffix = (1e6, "M") if value >= 1e6 else (1e3, "k") if value >= 1e3 else (1, "")
    return f"{value / unit:g}{suffix}"


def _picture(axes: Axes) -> str:
    drawn = io.BytesIO()
    figure = axes.get_figure(root=True)
    assert figure
    figure.savefig(drawn, format="svg", metadata={"Date": None, "Creator": None})
    return data_address("image/svg+xml", drawn.getvalue())
