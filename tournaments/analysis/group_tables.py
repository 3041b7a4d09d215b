"""An entrant's means laid out by size and density, in one table for each family."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mazekit.generators.suites import DENSITIES
from mazekit.tournaments.analysis.standing import GroupResult
from mazekit.tournaments.setup.plan import Plan

_MOST_SIZE_BANDS = 10


class Cell(NamedTuple):
    mean: float
    games: int
    lost: int


class GroupTable(NamedTuple):
    family: str
    densities: dict[float, str]
    """The columns' labels."""
    measured: dict[float, float]
    """The mean share of blocks in each column."""
    rows: dict[str, dict[float, Cell]]
    """By band of sizes, and density."""

    @property
    def cells(self) -> list[Cell]:
        return [cell for row in self.rows.values() for cell in row.values()]


def group_tables(plan: Plan, breakdown: Sequence[GroupResult]) -> dict[str, list[GroupTable]]:
    """By entrant. All have the same families, rows and columns."""
    lines: dict[str, dict[str, list[GroupResult]]] = {}
    for line in breakdown:
        lines.setdefault(line.strategy, {}).setdefault(line.family, []).append(line)
    labels = _density_labels(plan)
    return {
        name: [_table(families[family], labels[family]) for family in sorted(families)]
        for name, families in lines.items()
    }


def merged(cells: Iterable[Cell]) -> Cell:
    means, games, lost = zip(*cells, strict=True)
    return Cell(float(np.average(means, weights=games)), sum(games), sum(lost))


def size_bands(sizes: Iterable[int], most: int) -> dict[int, str]:
    """A label for each size, such as `10` or `11-14`, the smallest first."""
    distinct = sorted(set(sizes))
    bands = [band.tolist() for band in np.array_split(distinct, min(len(distinct), most))]
    return {
        size: "-".join(map(str, sorted({band[0], band[-1]}))) for band in bands for size in band
    }


def _table(lines: list[GroupResult], densities: dict[float, str]) -> GroupTable:
    bands = size_bands((line.size for line in lines), _MOST_SIZE_BANDS)
    parts: dict[str, dict[float, list[Cell]]] = {band: {} for band in bands.values()}
    for line in lines:
        cell = Cell(line.mean_queries, line.games, line.games - line.solved)
        parts[bands[line.size]].setdefault(line.density, []).append(cell)
    rows = {band: {d: merged(cells) for d, cells in row.items()} for band, row in parts.items()}
    measured = {d: _measured([line for line in lines if line.density == d]) for d in densities}
    return GroupTable(lines[0].family, densities, measured, rows)


def _measured(lines: list[GroupResult]) -> float:
    blocks = sum((line.measured_density or 0) * line.games for line in lines)
    return blocks / sum(line.games for line in lines)


def _density_labels(plan: Plan) -> dict[str, dict[float, str]]:
    """By family. Drawn boards were made at a density, and others are filed under the nearest."""
    usual = (*DENSITIES, 1.0)
    edges = pairwise([0, *((low + high) / 2 for low, high in pairwise(usual)), 1])
    ranges = {d: f"{low:g} to {high:g}" for d, (low, high) in zip(usual, edges, strict=True)}
    filed = {(e.group.family, e.group.density) for e in plan.boards if not e.is_drawn}
    labels: dict[str, dict[float, str]] = {}
    for family, density in sorted({(group.family, group.density) for group in plan.groups}):
        is_range = (family, density) in filed and density in ranges
        labels.setdefault(family, {})[density] = ranges[density] if is_range else f"{density:g}"
    return labels
