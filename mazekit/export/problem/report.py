"""What an export came to, and that in words and as data."""

import math
import textwrap
from dataclasses import dataclass
from pathlib import Path

from mazekit.errors import counted
from mazekit.export.problem.package import ScoreGroup
from mazekit.export.problem.query_limit import NO_CHANCE, PassChance, QueryLimit
from mazekit.terminal import table


@dataclass(frozen=True, kw_only=True)
class ExportedProblem:
    """The terminal, the JSON and the setter's notes show only this."""

    folder: Path
    format_name: str
    tests: int
    """The sample included."""
    limit: QueryLimit
    solution_fails: tuple[str, ...]
    """The tests that the accepted solution loses with the package's own dice."""
    groups: tuple[ScoreGroup, ...]
    """Empty in a package that is pass or fail."""
    scores: dict[str, float]
    """Of the solutions in a scored package, by their paths under `submissions/`."""
    set_aside: tuple[Path, ...] = ()
    """Where files went that were in the way."""


_HEADER = "Player", "Passes all", "95% interval", "Extrapolated", "Games", "Longest win"
_WIDTH = 90
_QUERIES_IN_TIME = 100_000


def text(result: ExportedProblem, is_plain: bool = False) -> str:
    limit = result.limit
    rows = [(name, *_cells(chance)) for name, chance in limit.chances.items()]
    chances = table([_HEADER, *rows], is_plain=is_plain)
    parts = [headline(limit, result.tests), chances, _footnote(limit)]
    if result.groups:
        groups = [(g.sizes(), f"{len(g.tests):,}", str(g.points)) for g in result.groups]
        scores = [(name, f"{score:.1f}") for name, score in result.scores.items()]
        parts += [
            "A win earns min(1, the champion's queries / the player's) of that test's points.",
            table([("Board size", "Tests", "Points"), *groups], is_plain=is_plain),
            table([("Solution", "Score"), *scores], is_plain=is_plain),
        ]
    return "\n\n".join(parts)


def notes(result: ExportedProblem) -> list[str]:
    """What became of the folder, and what the setter must know before using it."""
    said = [f"Kept, as no export wrote it that way: {path}" for path in result.set_aside]
    secret = "Its README.md and its interactor hold the secret seed."
    said.append(f"Package written to {result.folder}. {secret}")
    if result.groups:
        said.append("DOMjudge cannot run a scored package, and testlib systems ignore its points.")
    if failed := result.solution_fails:
        outcome = "and misses full points" if result.groups else "so the package will not verify"
        said.append(
            f"With these dice the accepted solution fails {len(failed):,} of the tests, first "
            f"{failed[0]}, {outcome}. Export it with a higher "
            "limit or another seed."
        )
    return said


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


def _cells(chance: PassChance) -> tuple[str, ...]:
    low, high = percentage(chance.low), percentage(chance.high)
    return (
        percentage(chance.value),
        low if low == high else f"{low} to {high}",
        f"{chance.extrapolated:.0%}",
        f"{chance.games:,}",
        f"{chance.longest_win:,}" if chance.longest_win else "-",
    )


def _footnote(limit: QueryLimit) -> str:
    words = (
        "Extrapolated is the share of a player's expected failures that falls on tests where none "
        "of its games failed, and so rests on a fitted tail alone."
    )
    name, good = next(iter(limit.chances.items()))
    if limit.queries > good.longest_win > 0:
        beyond = limit.queries - good.longest_win
        queries = counted(beyond, "query", "queries")
        words += f" The limit lies {queries} beyond the longest win of {name}."
    if limit.queries > _QUERIES_IN_TIME:
        words += " With so many queries the time limit may come first; built-ins play without one."
    return textwrap.fill(words, _WIDTH)


def as_data(result: ExportedProblem) -> dict[str, object]:
    limit = result.limit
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
    groups = [
        {"min_size": g.smallest, "max_size": g.largest, "tests": len(g.tests), "points": g.points}
        for g in result.groups
    ]
    return {
        "folder": str(result.folder),
        "package_format": result.format_name,
        "tests": result.tests,
        "max_queries": limit.queries,
        "probability": limit.probability,
        "players": players,
        "solution_fails": list(result.solution_fails),
        "scoring": {"groups": groups, "scores": result.scores} if groups else None,
    }
