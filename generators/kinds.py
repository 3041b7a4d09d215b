"""The kinds of board. A board is a function of its kind, size, density, seed and index alone."""

from collections.abc import Callable
from decimal import Decimal
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from mazekit.errors import InputError, unknown
from mazekit.game.board import Board, Cell, check_size
from mazekit.generators import layouts
from mazekit.generators.layouts import Mask, board_of, pick_cell, scattered, square
from mazekit.generators.stream import Stream


class Kind(NamedTuple):
    summary: str
    build: Callable[[int, float, Stream], Board]
    default_density: float | None = None
    """None for a kind that takes no density."""


def _ends_among(allowed: Mask, stream: Stream) -> tuple[Cell, Cell]:
    target = pick_cell(allowed, stream)
    return target, pick_cell(allowed & ~square(len(allowed), target, 0), stream)


def _random(size: int, density: float, stream: Stream) -> Board:
    blocks = scattered(size, density, stream)
    return board_of(blocks, *_ends_among(np.ones_like(blocks), stream))


def _on_floor(layout: Callable[[int, Stream], Mask]) -> Callable[[int, float, Stream], Board]:
    def build(size: int, _density: float, stream: Stream) -> Board:
        blocks = layout(size, stream)
        return board_of(blocks, *_ends_among(~blocks, stream))

    return build


def _walled_target(size: int, density: float, stream: Stream) -> Board:
    places = np.ones((size, size), np.bool_)
    places[1, 1] = size > 3  # a wall round the middle of 3 by 3 leaves no room for the start
    target = pick_cell(places, stream)
    wall = square(size, target, 1)
    return board_of(scattered(size, density, stream) | wall, target, pick_cell(~wall, stream))


def _walled_start(size: int, density: float, stream: Stream) -> Board:
    board = _walled_target(size, density, stream)
    return Board(board.rows, target=board.start, start=board.target)


KINDS = {
    "random": Kind("each cell is a block with the density's probability", _random, 0.3),
    "empty": Kind("no blocks, so every stop must be built", lambda n, _, s: _random(n, 0, s)),
    "full": Kind("all blocks, so every step must be dug", lambda n, _, s: _random(n, 1, s)),
    "maze": Kind("one-cell corridors without loops", _on_floor(layouts.corridors)),
    "rooms": Kind("open rooms joined by doors", _on_floor(layouts.rooms)),
    "checkerboard": Kind("only diagonals are open", _on_floor(layouts.checkerboard)),
    "walled-target": Kind("blocks all round the target", _walled_target, 0.1),
    "walled-start": Kind("blocks all round the start", _walled_start, 0.1),
}


def generate(
    kind: str, size: int, density: float | None = None, seed: int = 0, index: int = 0
) -> Board:
    """Board number `index` of that seed's series."""
    if kind not in KINDS:
        raise unknown("kind", kind, KINDS)
    size, seed, index = map(_as_whole, (size, seed, index))
    if not isinstance(size, int):
        raise InputError(f"size must be a whole number, not {size!r:.40}")
    check_size(size)
    default = KINDS[kind].default_density
    if density is None:
        density = default or 0
    elif default is None:
        raise InputError(f"the kind {kind!r} takes no density")
    elif not isinstance(density, Real | Decimal) or not 0 <= float(density) <= 1:
        raise InputError(f"density {density!r:.40} is out of range; it must be 0 to 1")
    density = abs(float(density))  # so that 0, 0.0 and -0.0 name one series
    return KINDS[kind].build(size, density, Stream("board", kind, size, density, seed, index))


def _as_whole(number: Any) -> Any:
    """A series is named by its numbers' text, which must be the same for 1000 and 1e3."""
    return round(number) if isinstance(number, Real) and number % 1 == 0 else number


def size_in(sizes: range, seed: int, index: int) -> int:
    """The size of board number `index` when a range of sizes is asked for."""
    return Stream("size", seed, index).pick(sizes)
