"""Numbers as text, and the tables that a notebook shows for results."""

import math
from collections.abc import Iterable, Sequence
from decimal import ROUND_CEILING, Context, Decimal
from html import escape

from tabulate import tabulate

from mazekit.tournaments.analysis.statistics import Estimate


def amount(value: float) -> str:
    return f"{value:,.1f}" if abs(value) < 9999.95 else f"{value:,.0f}"


def factor(value: float | None) -> str:
    if value is None:
        return "-"
    if 0 < value < 0.001:
        return f"{value:.{1 - math.floor(math.log10(value))}f}"
    return f"{value:.3f}" if value < 10 else amount(value)


def interval(low: float | None, high: float | None) -> str:
    return "none" if low is None or high is None else f"{amount(low)} to {amount(high)}"


def amount_with_interval(estimate: Estimate) -> str:
    return f"{amount(estimate.value)} ({interval(estimate.low, estimate.high)})"


def ratio_with_interval(ratio: Estimate) -> str:
    """With only the bounds that the games support."""
    if not 0 < ratio.value < math.inf:
        return "too noisy to tell"
    if ratio.low is None:
        return f"{factor(ratio.value)} (no interval)"
    if ratio.is_bounded():
        return f"{factor(ratio.value)} ({factor(ratio.low)} to {factor(ratio.high)})"
    if ratio.low:
        return f"{factor(ratio.value)} (at least {factor(ratio.low)})"
    if ratio.high is not None and ratio.high < math.inf:
        return f"{factor(ratio.value)} (at most {factor(ratio.high)})"
    return f"{factor(ratio.value)} (too noisy to bound)"


def saving(ratio: float) -> str:
    """The share of queries that the better side of a ratio saves, never rounded to 0 or 100%."""
    share = 1 - (ratio if ratio < 1 else 1 / ratio)
    if 0.9995 <= share < 1:
        return "over 99.9%"
    return "under 0.1%" if share < 0.0005 else f"{share:.1%}"


def percent(share: float) -> str:
    """A share as it was typed, such as 3% or 0.001%."""
    return f"{Decimal(f'{100 * share:.12g}'):f}%"


def percent_at_most(share: float) -> str:
    """An upper bound, rounded up to two digits."""
    return f"{Context(2, ROUND_CEILING).create_decimal(f'{100 * share:.12g}'):f}%"


def html_table(caption: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    table = tabulate(rows, header, tablefmt="html", disable_numparse=True, stralign=None)
    return table.replace("<table>", f"<table><caption>{escape(caption)}</caption>", 1)
