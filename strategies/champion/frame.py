"""The view from a cell, turned and mirrored so that the target lies down, and less far across."""

from typing import NamedTuple

import numpy as np

from mazekit.kernels.vectors import Floats
from mazekit.strategies.champion.kernels import inner, pasted
from mazekit.strategies.champion.value_maps import ValueMaps

LARGEST_SIZE = 56
"""Sizes and distances beyond this look the same, so that any board resembles a trained one."""

GEOMETRY_ITEMS = 7


class Frame(NamedTuple):
    down: int  # the grid steps that count as down and across
    across: int
    rows: int  # how far down the target lies, and how far across
    columns: int


@inner
def orient(maps: ValueMaps, cell: int, signals: Floats, at: int) -> Frame:
    """Choose the frame, and write GEOMETRY_ITEMS inputs on the target's place and the size."""
    width, row, target_row = maps.width, maps.row_of[cell], maps.row_of[maps.target]
    target_column = maps.target - target_row * width
    rows, columns = target_row - row, target_column - (cell - row * width)
    # Ties go by the target's place on the board, so that mirrored positions look the same.
    row_lean, column_lean = 2 * target_row - width + 1, 2 * target_column - width + 1
    row_sign = 1 if (rows or row_lean) > 0 else -1
    column_sign = 1 if (columns or column_lean) > 0 else -1
    down, across = abs(rows), abs(columns)
    frame = Frame(row_sign * width, column_sign, down, across)
    if across > down or (across == down and column_lean * column_sign > row_lean * row_sign):
        frame, down, across = Frame(frame.across, frame.down, across, down), across, down
    size = min(width - 2, LARGEST_SIZE)
    signals[at] = min(down, LARGEST_SIZE) / 16
    signals[at + 1] = across / down
    signals[at + 2] = nearness(down)
    signals[at + 3] = nearness(4 * across)
    signals[at + 4] = nearness(4 * (down - across))
    signals[at + 5] = size / 32
    signals[at + 6] = 5 / size
    return frame


@pasted
def nearness(cells: int) -> np.float32:
    return np.float32(2) / np.float32(2 + cells)


@pasted
def margins(maps: ValueMaps, cell: int, frame: Frame) -> tuple[int, int, int, int]:
    """The number of cells between this one and the border: up, down, left and right."""
    row, last = maps.row_of[cell] - 1, maps.width - 3
    column = cell - (row + 1) * maps.width - 1
    up, left = (column, row) if abs(frame.down) == 1 else (row, column)
    up = up if frame.down > 0 else last - up
    left = left if frame.across > 0 else last - left
    return up, last - up, left, last - left
