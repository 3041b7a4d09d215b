"""Where each position's value lies while a target is being solved, and where each query leads.

The blocks are a bit mask. Its four lowest bits are the corners, and the sixteen patterns of the
corners lie side by side as the *lanes* of one vector. The other bits are the *inner* mask. Each
cell of the pawn has a *plane* with one vector for each inner mask that leaves that cell free.

A ray from the pawn holds at most one corner. So one direction sends all sixteen lanes to a single
vector, or splits them in two halves with a vector each. A *line* is a direction with such a set of
lanes. The corner under the pawn keeps its bit; no real position leads to a lane in which it is set.
"""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazekit.game import rules
from mazekit.game.board import BLOCK, EDGE, Board, Cell, grid_of, index_of
from mazekit.game.words import ACTIONS, DIRECTIONS, Die
from mazekit.kernels.vectors import WIDE, Floats

LANES = WIDE
LANE_BITS = LANES.bit_length() - 1

RAY_BITS = 4
"""A ray's blocks, nearest first, are a *pattern* of this many bits."""

HALF_BITS = 11
"""The patterns of an inner mask are looked up in two halves of this many bits."""

# A plane's vector for an inner mask starts at `start + (bits & below) + (bits >> 1 & above)`,
# where `bits = inner << LANE_BITS`: that drops the pawn's own bit.
_PLACE = [("start", np.int32), ("below", np.int32), ("above", np.int32)]
PLANE = np.dtype(
    [*_PLACE, *((name, np.int32) for name in ("own_bit", "straight", "diagonal", "end"))]
)
"""`straight`, `diagonal` and `end` bound the pawn's two runs of lines."""
OUTCOME = np.dtype([*_PLACE, ("changes", np.float32)])
"""Where the next position lies; `changes` is 0 for a query that changes nothing, else 1."""


class Transitions(NamedTuple):
    planes: NDArray[np.void]
    """In the order of a sweep: nearest to the target first."""
    patterns: NDArray[np.int64]
    """[plane, half, half of the inner mask]: the patterns of all eight rays, packed."""
    pattern_shifts: NDArray[np.uint8]
    """[line]: where its ray's pattern lies among the eight."""
    line_lanes: Floats
    """[line * LANES + lane]: 1 for the line's lanes, else 0."""
    outcomes: NDArray[np.void]
    """[line, pattern, action]"""


class _Line(NamedTuple):
    pawn: int
    direction: int
    corner_bit: int
    """The bit of the corner on its ray, or 0."""
    corner_blocked: bool


class Layout:
    """Cells are grid indices here."""

    def __init__(self, size: int, target: Cell) -> None:
        self.size, self._width = size, size + 2
        self._empty = grid_of(Board(("." * size,) * size, target, target))
        self._target = index_of(target, self._width)
        self._cells = [int(cell) for cell in np.flatnonzero(self._empty != EDGE)]
        corners = [
            index_of((row, column), self._width) for row, column in product((1, size), (1, size))
        ]
        by_bit = corners + [cell for cell in self._cells if cell not in corners]
        self._bit = {cell: 1 << position for position, cell in enumerate(by_bit)}
        self.inner_bits = size * size - LANE_BITS
        self._pawns = sorted(set(self._cells) - {self._target}, key=self._distance_to_target)
        # The first vector stays 0 and stands for every won position. It and a spare one at the
        # end also pad the reads that are shifted by some lanes.
        starts = np.cumsum([LANES, *map(self._plane_length, self._pawns)]).tolist()
        self._start = dict(zip(self._pawns, starts, strict=False))
        self.length: int = starts[-1] + LANES

    def plane_in_reading_order(self, values: Floats, pawn: Cell) -> Floats:
        """A view with an axis for each other cell, last cell first: 0 is empty, 1 a block."""
        own = index_of(pawn, self._width)
        stored = [cell for cell in self._cells if cell != own or self._bit[cell] < LANES]
        stored.sort(key=self._bit.__getitem__, reverse=True)
        plane = values[self._start[own] :][: self._plane_length(own)].reshape((2,) * len(stored))
        if own in stored:
            plane = np.moveaxis(plane, stored.index(own), 0)[0]
            stored.remove(own)
        return plane.transpose([stored.index(cell) for cell in sorted(stored, reverse=True)])

    def transitions(self) -> Transitions:
        planes, lines = [], list[_Line]()
        for pawn in self._pawns:
            own = list(self._lines(pawn))
            straight = sum(line.direction < len(Die.DICE1.directions) for line in own)
            bounds = len(lines), len(lines) + straight, len(lines) + len(own)
            planes.append((*self._place(pawn), self._bit[pawn] & -LANES, *bounds))
            lines += own
        lanes = np.arange(LANES)
        line_lanes = [(lanes & line.corner_bit > 0) == line.corner_blocked for line in lines]
        return Transitions(
            np.array(planes, PLANE),
            np.array([self._patterns(pawn) for pawn in self._pawns]),
            np.array([RAY_BITS * line.direction for line in lines], np.uint8),
            np.array(line_lanes, np.float32).ravel(),
            np.array([self._outcomes(line) for line in lines]),
        )

    def _distance_to_target(self, cell: int) -> int:
        (row, column), (goal_row, goal_column) = (
            divmod(each, self._width) for each in (cell, self._target)
        )
        return (row - goal_row) ** 2 + (column - goal_column) ** 2

    def _plane_length(self, pawn: int) -> int:
        return 1 << (self.size**2 - (self._bit[pawn] >= LANES))

    def _place(self, pawn: int) -> tuple[int, int, int]:
        if pawn == self._target:
            return 0, 0, 0
        bit = self._bit[pawn]
        return (self._start[pawn], -1, 0) if bit < LANES else (self._start[pawn], bit - 1, -bit)

    def _ray(self, pawn: int, direction: int) -> list[int]:
        step = rules.step_of(direction, self._width)
        return list(range(pawn + step, rules.last_free(self._empty, pawn, step) + step, step))

    def _lines(self, pawn: int) -> Iterator[_Line]:
        for direction in range(len(DIRECTIONS)):
            if ray := self._ray(pawn, direction):
                corner_bit = self._bit[ray[-1]] % LANES
                yield _Line(pawn, direction, corner_bit, False)
                if corner_bit:
                    yield _Line(pawn, direction, corner_bit, True)

    def _patterns(self, pawn: int) -> NDArray[np.int64]:
        half = np.arange(1 << HALF_BITS)
        masks = np.array([half, half << HALF_BITS]) << LANE_BITS
        packed = np.zeros(masks.shape, np.int64)
        for direction in range(len(DIRECTIONS)):
            for distance, cell in enumerate(self._ray(pawn, direction)):
                packed[masks & self._bit[cell] > 0] |= 1 << (RAY_BITS * direction + distance)
        return packed

    def _outcomes(self, line: _Line) -> NDArray[np.void]:
        ray = self._ray(line.pawn, line.direction)
        step = rules.step_of(line.direction, self._width)
        outcomes = np.zeros((1 << RAY_BITS, len(ACTIONS)), OUTCOME)
        for pattern, action in product(range(1 << len(ray)), range(len(ACTIONS))):
            blocks = pattern | line.corner_blocked << len(ray) - 1
            grid = self._empty.copy()
            grid[[cell for distance, cell in enumerate(ray) if blocks >> distance & 1]] = BLOCK
            before = sum(self._bit[cell] for cell in ray if grid[cell] == BLOCK)
            pawn = rules.apply(grid, line.pawn, action, step)[0]
            after = sum(self._bit[cell] for cell in ray if grid[cell] == BLOCK)
            start, below, above = self._place(pawn)
            # An index is a sum over bits, so the query moves it by what it does to the ray's bits.
            start += (
                (after & below) + (after >> 1 & above) - (before & below) - (before >> 1 & above)
            )
            outcomes[pattern, action] = start, below, above, (pawn, after) != (line.pawn, before)
        return outcomes
