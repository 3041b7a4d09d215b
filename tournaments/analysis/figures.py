"""Numbers as text, and the tables that a notebook shows for results."""

from collections.abc import Iterable, Sequence
from html import escape

from mazekit.tournaments.analysis.statistics import Estimate


def amount(value: float) -> str:
    return f"{value:,.1f}" if abs(value) < 9999.95 else f"{value:,.0f}"


def factor(value: float | None) -> str:
    if value is None:
        return "-"
    return f"{value:.3f}" if value < 10 else amount(value)


def interval(low: float | None, high: float | None) -> str:
    return "none" if low is None or high is None else f"{amount(low)} to {amount(high)}"


def amount_with_interval(estimate: Estimate) -> str:
    return f"{amount(estimate.value)} ({interval(estimate.low, estimate.high)})"


def ratio_with_interval(ratio: Estimate) -> str:
    """Only as much of it as the games support."""
    if ratio.is_bounded():
        return f"{factor(ratio.value)} ({factor(ratio.low)} to {factor(ratio.high)})"
    if ratio.excludes(1):
        return f"over {factor(ratio.low)}" if ratio.value > 1 else f"under {factor(ratio.high)}"
    return "too noisy to tell"


def html_table(caption: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def line(tag: str, cells: Sequence[str]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    body = "".join(line("td", row) for row in rows)
    return (
        f"<table><caption>{escape(caption)}</caption>"
        f"<thead>{line('th', header)}</thead><tbody>{body}</tbody></table>"
    )
