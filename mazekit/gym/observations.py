"""What an agent sees of a position: planes for a convolutional network, or a few features."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazekit.errors import unknown
from mazekit.game.board import BLOCK, EDGE, Grid
from mazekit.game.rules import RAM, ROW_STEPS, step_of, travel
from mazekit.game.words import ACTIONS
from mazekit.kernels.jit import no_alloc

Observation = NDArray[Any]

PLANES, IMAGE, FEATURES = _OBSERVATIONS = "planes", "image", "features"
NO_ACTION = -1
"""What is showing while a coin is awaited."""

PAWN_PLANE, TARGET_PLANE, BOARD_PLANE = 1, 2, 3
"""The blocks come first."""
POSITION_PLANES = 4
_GENERAL_FEATURES, _FEATURES_PER_DIRECTION = 5, 8
_POSITION_FEATURES = _GENERAL_FEATURES + _FEATURES_PER_DIRECTION * len(ROW_STEPS)
# The usual network for Atari sees all of an image only if its side is 36 + 8k, and strides by 4.
_LEAST_PIXELS, _PIXELS_STEP, _LEAST_PIXELS_PER_CELL = 36, 8, 4
WHITE = 255


class View(NamedTuple):
    """The form of the observations."""

    observation: str
    two_step: bool
    side: int
    """Of the planes; smaller boards lie in their top left corner."""

    def checked(self) -> "View":
        if self.observation not in _OBSERVATIONS:
            raise unknown("observation", str(self.observation), _OBSERVATIONS)
        return self._replace(two_step=bool(self.two_step))

    @property
    def has_planes(self) -> bool:
        return self.observation != FEATURES

    def shown(self, filled: Observation) -> Observation:
        """What the agent gets of an array that the kernels have filled: it, or a new image."""
        if self.observation != IMAGE:
            return filled
        scale = max(_LEAST_PIXELS_PER_CELL, _LEAST_PIXELS // self.side)
        used = scale * self.side
        pixels = used + (_LEAST_PIXELS - used) % _PIXELS_STEP
        image = np.zeros((*filled.shape[:-2], pixels, pixels), np.uint8)
        image[..., :used, :used] = (filled * np.uint8(WHITE)).repeat(scale, -1).repeat(scale, -2)
        return image

    def blank(self, *copies: int) -> Observation:
        """For the kernels to fill."""
        showing = len(ACTIONS) if self.two_step else 0
        if self.has_planes:
            return np.zeros((*copies, POSITION_PLANES + showing, self.side, self.side), np.uint8)
        return np.zeros((*copies, _POSITION_FEATURES + showing), np.float32)


class Interface(NamedTuple):
    """What one copy of an environment shows and takes, before any wrapper."""

    view: View
    observation_space: object
    action_space: object


@no_alloc
def fill_planes(
    planes: Observation,
    side: int,
    grid: Grid,
    width: int,
    size: int,
    pawn: int,
    target: int,
    action: int,
) -> None:
    """The planes are one flat array."""
    area = side * side
    # Unsigned indices need no check for counting from the end, so these loops vectorise.
    for at in range(np.uint64(len(planes))):
        planes[at] = 0
    for row in range(size):
        cells = grid[(row + 1) * width + 1 :]
        blocks, board = planes[row * side :], planes[BOARD_PLANE * area + row * side :]
        for column in range(np.uint64(size)):
            blocks[column], board[column] = cells[column], 1
    planes[PAWN_PLANE * area + (pawn // width - 1) * side + pawn % width - 1] = 1
    planes[TARGET_PLANE * area + (target // width - 1) * side + target % width - 1] = 1
    mark_action(planes, area, action)


@no_alloc
def mark_action(planes: Observation, area: int, action: int) -> None:
    for shown in range(len(planes) // area - POSITION_PLANES):
        plane = planes[(POSITION_PLANES + shown) * area :]
        if plane[0] != (shown == action):
            for at in range(np.uint64(area)):
                plane[at] = shown == action


@no_alloc
def fill_features(
    features: Observation, grid: Grid, width: int, size: int, pawn: int, target: int, action: int
) -> None:
    """docs/python.md lists them. Lengths are shares of the longest move."""
    unit = 1 / (size - 1)
    row, column = pawn // width, pawn % width
    down, right = target // width - row, target % width - column
    features[0], features[1] = (row - 1) * unit, (column - 1) * unit
    features[2], features[3], features[4] = down * unit, right * unit, grid[target] == BLOCK
    for direction in range(len(ROW_STEPS)):
        own = features[_GENERAL_FEATURES + _FEATURES_PER_DIRECTION * direction :]
        step = step_of(direction, width)
        own[0], own[1] = grid[pawn + step] == BLOCK, grid[pawn + step] == EDGE
        rammed, hit, _ = travel(grid, pawn, RAM, step)
        for first, stop in ((2, hit - step), (5, rammed)):
            rows, columns = stop // width - row, stop % width - column
            gain = abs(down) + abs(right) - abs(down - rows) - abs(right - columns)
            own[first] = max(abs(rows), abs(columns)) * unit
            own[first + 1], own[first + 2] = gain * unit / 2, stop == target
    for at in range(_POSITION_FEATURES, len(features)):
        features[at] = at - _POSITION_FEATURES == action
