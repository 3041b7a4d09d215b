"""The query limit and its chances, in words and as data."""

import math
import textwrap

from mazekit.export.problem.query_limit import NO_CHANCE, QueryLimit
from mazekit.export.problem.tail import PassChance

_HEADER = "Player", "Passes all", "95% interval", "Extrapolated", "Games", "Longest win"
_WIDTH = 90
_QUERIES_IN_TIME = 100_000


def percentage(chance: float) -> str:
    """With two or three digits of the distance from 0% or 100%, whichever is nearer."""
    if chance < NO_CHANCE:
        return f"<{percentage(NO_CHANCE)}"
    if chance > 1 - NO_CHANCE:
        return f">{percentage(1 - NO_CHANCE)}"
    decimals = max(1, -math.floor(math.log10(100 * min(chance, 1 - chance))) + 1)
    return f"{100 * chance:.{decimals}f}".rstrip("0").rstrip(".") + "%"


def headline(limit: QueryLimit, tests: int) -> str:
    """`tests` counts the sample too."""
    reason = f"as given. The chances are for all {tests:,} tests, the sample included."
    if limit.probability is not None:
        reason = (
            f"the smallest at which {next(iter(limit.chances))} passes all {tests:,} tests, the "
            f"sample included, with probability {100 * limit.probability:.10g}%."
        )
    return textwrap.fill(f"Query limit: {limit.queries:,}, {reason}", _WIDTH)


def table_rows(limit: QueryLimit) -> list[tuple[str, ...]]:
    return [_HEADER, *((name, *_cells(chance)) for name, chance in limit.chances.items())]


def _cells(chance: PassChance) -> tuple[str, ...]:
    low, high = percentage(chance.low), percentage(chance.high)
    return (
        percentage(chance.value),
        low if low == high else f"{low} to {high}",
        f"{chance.extrapolated:.0%}",
        f"{chance.games:,}",
        f"{chance.longest_win:,}" if chance.longest_win else "-",
    )


def footnote(limit: QueryLimit) -> str:
    text = (
        "Extrapolated is the share of a player's expected failures that falls on tests where none "
        "of its games failed, and so rests on a fitted tail alone."
    )
    name, good = next(iter(limit.chances.items()))
    if limit.queries > good.longest_win > 0:
        beyond = limit.queries - good.longest_win
        text += f" The limit lies {beyond:,} queries beyond the longest win of {name}."
    if limit.queries > _QUERIES_IN_TIME:
        text += " With so many queries the time limit may come first; built-ins play without one."
    return textwrap.fill(text, _WIDTH)


def as_data(limit: QueryLimit) -> dict[str, object]:
    players = [
        {
            "name": name,
            "chance": {"value": chance.value, "low": chance.low, "high": chance.high},
            "extrapolated": chance.extrapolated,
            "games": chance.games,
            "longest_win": chance.longest_win or None,
        }
        for name, chance in limit.chances.items()
    ]
    return {"max_queries": limit.queries, "probability": limit.probability, "players": players}
