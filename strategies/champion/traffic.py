"""Where the pawn may soon be: the discounted visits of a mover that picks its dice at random."""

import numpy as np

from mazekit.strategies.champion.kernels import inner
from mazekit.strategies.champion.value_maps import MAX_BUSY, ValueMaps
from mazekit.strategies.move_ends import CELL_ENDS, RAMS, SLIDES

DISCOUNT = 0.85
LEAST_TRAFFIC = 0.003


@inner
def spread_traffic(maps: ValueMaps, pawn: int) -> int:
    """Fill `traffic` and `busy`. Returns the number of busy cells."""
    traffic, waiting, queue, cells = maps.traffic, maps.waiting, maps.busy, maps.cells
    for cell in range(cells):
        traffic[cell] = waiting[cell] = 0
    waiting[pawn], queue[0] = 1, pawn
    done, queued, room = 0, 1, min(MAX_BUSY, cells)
    while done < queued:
        cell = queue[done]
        done += 1
        share = waiting[cell] * np.float32(DISCOUNT / 24)
        waiting[cell] = 0
        for direction in range(8):
            amount, at = share + share if direction < 4 else share, cell * CELL_ENDS + direction
            for end in maps.ends[at + SLIDES], maps.ends[at + RAMS]:
                before = waiting[end]
                waiting[end] = after = before + amount
                traffic[end] += amount
                crossed = (before < np.float32(LEAST_TRAFFIC)) & (
                    after >= np.float32(LEAST_TRAFFIC)
                )
                queue[queued] = end  # the queue has a spare place, which saves a branch
                queued += crossed & (queued < room)
    kept = 0
    for index in range(queued):  # only each cell's first mention is kept
        queue[kept] = cell = queue[index]
        kept += waiting[cell] >= 0
        waiting[cell] = -1
    return kept
