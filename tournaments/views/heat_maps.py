"""The colours of each entrant's table by size and density."""

import math
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from mazekit.tournaments.analysis.group_tables import Cell, GroupTable

_LEAST_DARKEST_RATIO = 1.5  # an entrant that is near the best everywhere stays pale
_MOST_CELLS = 6000
_BLUES = np.array([[244, 248, 251], [18, 71, 107]])
_REDS = np.array([[250, 214, 208], [128, 18, 14]])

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
    """Cells with lost games have a scale of their own, as one lost game dwarfs all won ones."""
    ratios = {at: max(1, cell.mean / best[at]) if best[at] else 1 for at, cell in cells.items()}
    clean = {at: ratio for at, ratio in ratios.items() if not cells[at].lost}
    lost = {at: ratio for at, ratio in ratios.items() if cells[at].lost}
    return _shaded(clean, 1, _BLUES) | _shaded(lost, min(lost.values(), default=1), _REDS)


def _shaded(ratios: dict[_Place, float], least: float, ramp: np.ndarray) -> dict[_Place, HeatCell]:
    span = math.log(max([_LEAST_DARKEST_RATIO * least, *ratios.values()]) / least)
    heat = {}
    for at, ratio in ratios.items():
        share = math.log(ratio / least) / span
        colour = np.rint(ramp[0] + share * (ramp[1] - ramp[0])).astype(np.uint8)
        heat[at] = HeatCell(ratio, f"#{colour.tobytes().hex()}", "#fff" if share > 0.65 else "#000")
    return heat
