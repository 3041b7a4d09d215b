"""Each entrant against the best, by size and density."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mazekit.generators.suites import DENSITIES
from mazekit.tournaments.analysis.leaderboard import GroupResult
from mazekit.tournaments.reports.pages.charts import heat_colours
from mazekit.tournaments.setup.plan import Plan

_MOST_SIZE_BANDS = 10
_LEAST_DARKEST_RATIO = 1.5  # an entrant that is near the best everywhere stays pale


class HeatCell(NamedTuple):
    mean: float
    ratio: float
    lost: int
    background: str
    ink: str


HeatMap = dict[str, dict[float, HeatCell]]
"""By band of sizes, and density."""


def heat_maps(breakdown: Sequence[GroupResult]) -> dict[str, HeatMap]:
    """By entrant. One that has no rival is coloured by the ratio to its own lowest mean."""
    labels = size_bands((result.size for result in breakdown), _MOST_SIZE_BANDS)
    totals: dict[str, dict[tuple[str, float], np.ndarray]] = {}
    for r in breakdown:
        cell = totals.setdefault(r.strategy, {}).setdefault(
            (labels[r.size], r.density), np.zeros(3)
        )
        cell += r.mean_queries * r.games, r.games, r.games - r.solved
    means = {name: {at: t[0] / t[1] for at, t in cells.items()} for name, cells in totals.items()}
    places = next(iter(means.values()))
    best = {at: min(own[at] for own in means.values()) for at in places}
    if len(means) == 1:
        best = dict.fromkeys(places, min(filter(None, places.values()), default=0))
    maps: dict[str, HeatMap] = {name: {} for name in means}
    for name, own in means.items():
        ratios = {at: max(1, own[at] / best[at]) if best[at] else 1 for at in places}
        darkest = math.log(max(_LEAST_DARKEST_RATIO, *ratios.values()))
        for at, ratio in ratios.items():
            colours = heat_colours(math.log(ratio) / darkest)
            band, density = at
            row = maps[name].setdefault(band, {})
            row[density] = HeatCell(own[at], ratio, int(totals[name][at][2]), *colours)
    return maps


def size_bands(sizes: Iterable[int], most: int) -> dict[int, str]:
    """A label for each size, such as `10` or `11-14`, the smallest first."""
    distinct = sorted(set(sizes))
    bands = [band.tolist() for band in np.array_split(distinct, min(len(distinct), most))]
    return {
        size: "-".join(map(str, sorted({band[0], band[-1]}))) for band in bands for size in band
    }


def density_labels(plan: Plan) -> dict[float, str]:
    """A suite's random boards were made at a density. Others are filed under the nearest."""
    usual = (*DENSITIES, 1.0)
    limits = [0, *((low + high) / 2 for low, high in pairwise(usual)), 1]
    bands = {
        d: f"{low:g} to {high:g}" for d, (low, high) in zip(usual, pairwise(limits), strict=True)
    }
    filed = {entry.group.density for entry in plan.boards if not entry.by_quota}
    densities = sorted({group.density for group in plan.groups})
    return {
        density: bands[density] if density in filed else f"{density:g}" for density in densities
    }
