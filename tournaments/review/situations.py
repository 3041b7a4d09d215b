"""The circumstances of a decision, by which a kind of mistake is split."""

import numpy as np
from numpy.typing import NDArray

from mazekit.game import rules
from mazekit.game.board import BLOCK, Grid
from mazekit.game.trace import NO_CELL, Cells
from mazekit.kernels.jit import kernel
from mazekit.tournaments.review.decisions import Decisions

NEAR = 2
CROWDED_SHARE = 1 / 3

SPLITS = {
    "distance": (f"over {NEAR} cells from the target", f"within {NEAR} cells of the target"),
    "crowding": ("in the open", "among many blocks"),
    "win": ("with no winning move", "when a move could win"),
    "die": ("by taking DICE1", "by taking DICE2"),
    "loop": ("outside loops", "in loops"),
}
"""Each with its two sides. Bit k of a situation tells its side in the k-th split."""


def side_of(situation: int, split: str) -> str:
    return SPLITS[split][situation >> list(SPLITS).index(split) & 1]


def situations_of(decisions: Decisions, in_loop: NDArray[np.bool_]) -> NDArray[np.intp]:
    """By query. `in_loop` is by query of the whole game."""
    trace = decisions.trace
    rows, columns = np.divmod(trace.pawns[:-1], trace.width)
    target = divmod(trace.target, trace.width)
    shares = np.empty(len(trace))
    _count_blocks(trace.grid.copy(), trace.width, trace.pawns, trace.flips, shares)
    sides = {
        "distance": np.maximum(abs(rows - target[0]), abs(columns - target[1])) <= NEAR,
        "crowding": shares >= CROWDED_SHARE,
        "win": (decisions.evaluation.outcomes[:, : rules.PLACE] == 0).any(axis=(1, 2)),
        "die": trace.dice,
        "loop": in_loop[trace.skipped : trace.skipped + len(trace)],
    }
    bits = np.column_stack([sides[split] for split in SPLITS])
    return np.asarray(bits @ (1 << np.arange(len(SPLITS))), np.intp)


@kernel
def _count_blocks(
    grid: Grid, width: int, pawns: Cells, flips: Cells, shares: NDArray[np.float64]
) -> None:
    """Before each query: the share of blocks among the other cells near the pawn."""
    for query in range(len(shares)):
        row, column = divmod(pawns[query], width)
        rows = range(max(1, row - NEAR), min(width - 1, row + NEAR + 1))
        columns = range(max(1, column - NEAR), min(width - 1, column + NEAR + 1))
        blocks = 0
        for near_row in rows:
            for near_column in columns:
                blocks += grid[near_row * width + near_column] == BLOCK
        shares[query] = blocks / (len(rows) * len(columns) - 1)
        for side in range(2):
            if flips[query, side] != NO_CELL:
                grid[flips[query, side]] ^= BLOCK
