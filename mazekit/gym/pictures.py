"""A position as text and as pixels."""

import numpy as np
from numpy.typing import NDArray

from mazekit.game import drawing
from mazekit.game.board import Cell
from mazekit.game.words import ACTIONS
from mazekit.gym.observations import NO_ACTION

_IMAGE_PIXELS = 480


def text_of(blocks: NDArray[np.bool_], target: Cell, pawn: Cell, queries: int, action: int) -> str:
    """P is the pawn, T the target, and X a block on the target."""
    cells = np.where(blocks, "#", ".")
    on_target = target[0] - 1, target[1] - 1
    cells[on_target] = "X" if blocks[on_target] else "T"
    cells[pawn[0] - 1, pawn[1] - 1] = "P"
    showing = "" if action == NO_ACTION else f"; the coin shows {ACTIONS[action]}"
    return "".join(f"{' '.join(row)}\n" for row in cells) + f"queries: {queries}{showing}\n"


def image_of(blocks: NDArray[np.bool_], target: Cell, pawn: Cell, side: int) -> NDArray[np.uint8]:
    """The target is a ring and the pawn a disc. All boards up to `side` give the same shape."""
    scale = max(4, min(32, _IMAGE_PIXELS // side // 2 * 2))
    image = np.empty((side, scale, side, scale, 3), np.uint8)
    image[:] = _rgb(drawing.LINE_COLOUR)
    colours = np.where(blocks[..., None], _rgb(drawing.BLOCK_COLOUR), _rgb(drawing.EMPTY_COLOUR))
    image[: len(blocks), 1:, : len(blocks), 1:] = colours[:, None, :, None]
    radii = np.hypot(*(np.indices((scale, scale)) - scale / 2)) / scale
    for (row, column), shape, colour in (
        (target, (radii > 0.24) & (radii <= 0.42), drawing.TARGET_COLOUR),
        (pawn, radii <= 0.32, drawing.PAWN_COLOUR),
    ):
        image[row - 1, :, column - 1][shape] = _rgb(colour)
    return image.reshape(side * scale, side * scale, 3)


def _rgb(colour: str) -> list[int]:
    return list(bytes.fromhex(colour[1:]))
