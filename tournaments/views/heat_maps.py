"""The colours of each entrant's table by size and density."""

import math
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from mazekit.tournaments.analysis.group_tables import Cell, GroupTable
from mazekit.tournaments.views.charts import heat_colours

_LEAST_DARKEST_RATIO = 1.5  # an entrant that is near the best everywhere stays pale

_MOST_CELLS = 6000

_Place = tuple[str, str, float]
"""A family, a band of sizes and a density."""


class HeatCell(NamedTuple):
    ratio: float
    background: str
    ink: str


class HeatMap(NamedTuple):
    tables: list[GroupTable]
    heat: dict[_Place, HeatCell]
    is_last_that_fits: bool

    @property
    def has_losses(self) -> bool:
        return any(cell.lost for table in self.tables for cell in table.cells)


def heat_maps(tables: Mapping[str, list[GroupTable]], drawn: Sequence[str]) -> dict[str, HeatMap]:
    """By the ratio to the best entrant; for one that has no rival, to its own lowest mean."""
    cells = {name: _cells(own) for name, own in tables.items()}
    places = next(iter(cells.values()))
    best = {at: min(own[at].mean for own in cells.values()) for at in places}
    if len(cells) == 1:
        means = [cell.mean for cell in places.values() if cell.mean]
        best = dict.fromkeys(places, min(means, default=0))
    maps, room = {}, _MOST_CELLS
    for name in drawn:
        sizes = accumulate(len(table.rows) * len(table.densities) for table in tables[name])
        fitting = [size for size in sizes if size <= room]
        room -= max(fitting, default=0)
        is_cut = len(fitting) < len(tables[name])
        maps[name] = HeatMap(tables[name][: len(fitting)], _heat(cells[name], best), is_cut)
        if is_cut:
            break
    return maps


def _cells(tables: list[GroupTable]) -> dict[_Place, Cell]:
    return {
        (table.family, band, density): cell
        for table in tables
        for band, row in table.rows.items()
        for density, cell in row.items()
    }


def _heat(cells: dict[_Place, Cell], best: dict[_Place, float]) -> dict[_Place, HeatCell]:
    """Cells with lost games do not set the scale, or one lost game would leave the rest pale."""
    ratios = {at: max(1, cell.mean / best[at]) if best[at] else 1 for at, cell in cells.items()}
    scale = [ratio for at, ratio in ratios.items() if not cells[at].lost] or ratios.values()
    darkest = math.log(max(_LEAST_DARKEST_RATIO, *scale))
    return {
        at: HeatCell(ratio, *heat_colours(min(1, math.log(ratio) / darkest)))
        for at, ratio in ratios.items()
    }
