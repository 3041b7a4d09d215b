"""Two entrants of one run, compared game by game."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from mazekit.errors import InputError
from mazekit.game.result_arrays import SOLVED_CODE
from mazekit.tournaments.analysis.statistics import Estimate, SamplingDesign, Values, around
from mazekit.tournaments.reports.failures import replay_command
from mazekit.tournaments.setup.plan import Plan
from mazekit.tournaments.storage.results import Results

Verdict = Literal["a", "b", "undecided", "identical"]

_MOST_LISTED = 5
# A true gap this many standard errors wide is found 4 times in 5 at 95% confidence.
_DECISIVE_ERRORS = 1.96 + 0.84


@dataclass(frozen=True)
class Side:
    strategy: str
    mean_queries: float
    failed: int


@dataclass(frozen=True)
class GroupGap:
    size: int
    density: float
    mean_a: float
    mean_b: float
    difference: Estimate
    ratio: Estimate


@dataclass(frozen=True)
class BoardGap:
    board: str
    mean_a: float
    mean_b: float
    replay_a: str
    """Both commands play the repeat in which the gap was widest."""
    replay_b: str


@dataclass(frozen=True)
class Comparison:
    """Differences are A minus B and ratios A over B, so lower favours A."""

    a: Side
    b: Side
    boards: int
    games: int
    difference: Estimate
    ratio: Estimate
    geomean_ratio: Estimate
    """Over groups, so that every size and density counts alike."""
    verdict: Verdict
    """Who is better on boards like these."""
    verdict_on_these_boards: Verdict
    more_games: int | None
    """When undecided: about how many more games each, on new boards, would settle it."""
    groups: list[GroupGap]
    widest_boards: list[BoardGap]


def compare(run: Path, results: Results, name_a: str, name_b: str) -> Comparison:
    plan = results.plan
    entrants = plan.entrant_index(name_a), plan.entrant_index(name_b)
    if entrants[0] == entrants[1]:
        raise InputError(f"both strategies are {name_a!r}; name two different ones")
    a, b = (results.queries(entrant) for entrant in entrants)
    side_a, side_b = (
        Side(plan.names[e], float(q.mean()), int((results.outcomes(e) != SOLVED_CODE).sum()))
        for e, q in zip(entrants, (a, b), strict=True)
    )
    design, gaps = SamplingDesign.of(plan), a - b
    difference = design.difference(a, b)
    verdict = _verdict(difference, gaps)
    return Comparison(
        side_a,
        side_b,
        design.boards,
        a.size,
        difference,
        design.ratio(a, b),
        _geomean_ratio(plan, design, a, b),
        verdict,
        _verdict(around(difference.value, design.dice_noise(gaps)), gaps),
        _more_games(design, gaps) if verdict == "undecided" else None,
        _group_gaps(plan, a, b),
        _board_gaps(run, plan, (side_a.strategy, side_b.strategy), a, b),
    )


def _verdict(difference: Estimate, gaps: Values) -> Verdict:
    if not gaps.any():
        return "identical"
    if not difference.excludes(0):
        return "undecided"
    return "a" if difference.value < 0 else "b"


def _more_games(design: SamplingDesign, gaps: Values) -> int | None:
    noise, gap = design.noise(gaps), float(gaps.mean())
    if noise is None or not gap:
        return None
    # With very few boards, more of them are needed to learn the spread, however wide the gap.
    growth = max(2.0, _DECISIVE_ERRORS**2 * noise.variance / gap**2)
    return int(float(f"{gaps.size * (growth - 1):.2g}"))


def _geomean_ratio(plan: Plan, design: SamplingDesign, a: Values, b: Values) -> Estimate:
    """By the delta method: each game's share in the mean of the groups' log ratios."""
    groups = [rows for rows in plan.groups.values() if a[rows].any() and b[rows].any()]
    shares, log_ratio = np.zeros(a.shape), 0.0
    for rows in groups:
        mean_a, mean_b = a[rows].mean(), b[rows].mean()
        shares[rows] = (a[rows] / mean_a - b[rows] / mean_b) * len(a) / len(rows) / len(groups)
        log_ratio += math.log(mean_a / mean_b) / len(groups)
    # Centring a group of one board on its own mean would hide that board's noise.
    is_measurable = design.boards == 1 or all(len(set(plan.slots[rows])) > 1 for rows in groups)
    _, low, high = around(log_ratio, design.noise(shares) if is_measurable else None)
    return Estimate(math.exp(log_ratio), *(x if x is None else math.exp(x) for x in (low, high)))


def _group_gaps(plan: Plan, a: Values, b: Values) -> list[GroupGap]:
    """The most lopsided first."""
    gaps = []
    for group, rows in plan.groups.items():
        design, pair = SamplingDesign.of(plan, rows), (a[rows], b[rows])
        means = float(pair[0].mean()), float(pair[1].mean())
        gaps.append(GroupGap(*group, *means, design.difference(*pair), design.ratio(*pair)))
    return sorted(gaps, key=lambda gap: -abs(math.log((gap.mean_a + 1) / (gap.mean_b + 1))))


def _board_gaps(
    run: Path, plan: Plan, names: tuple[str, str], a: Values, b: Values
) -> list[BoardGap]:
    gaps = (a - b).mean(axis=1)
    rows = plan.first_rows
    widest = []
    for row in sorted(rows[gaps[rows] != 0], key=lambda row: -abs(gaps[row]))[:_MOST_LISTED]:
        board, repeat = plan.boards[row].name, int(np.argmax((a[row] - b[row]) * gaps[row]))
        commands = (replay_command(run, name, board, repeat) for name in names)
        widest.append(BoardGap(board, float(a[row].mean()), float(b[row].mean()), *commands))
    return widest
