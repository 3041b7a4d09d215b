"""The kinds of board. A board is a function of its kind, size, density, seed and index alone."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

from mazekit.errors import InputError, unknown
from mazekit.game.board import Board, Cell, check_size
from mazekit.generators import layouts
from mazekit.generators.layouts import Mask, board_of, pick_cell, scattered, square
from mazekit.generators.stream import Stream

_USUAL_DENSITY = 0.3


@dataclass(frozen=True)
class Kind(ABC):
    name: str
    """The family of its boards in a run."""

    @property
    def takes_density(self) -> bool:
        return True

    @property
    def usual_density(self) -> float:
        """What it is given if none is asked for; if it takes none, about what its boards have."""
        return _USUAL_DENSITY

    @property
    def stem(self) -> str:
        """How the names of its boards' files start."""
        return self.name

    def board(self, size: int, density: float | None, seed: int, index: int) -> Board:
        size, seed, index = map(_as_whole, (size, seed, index))
        if not isinstance(size, int):
            raise InputError(f"size must be a whole number, not {size!r:.40}")
        check_size(size)
        if density is None:
            density = self.usual_density
        elif not self.takes_density:
            raise InputError(f"the kind {self.name!r} takes no density")
        elif not isinstance(density, Real | Decimal) or not 0 <= float(density) <= 1:
            raise InputError(f"density {density!r:.40} is out of range; it must be 0 to 1")
        return self._make(size, abs(float(density)), seed, index)  # 0, 0.0 and -0.0 are one

    @abstractmethod
    def _make(self, size: int, density: float, seed: int, index: int) -> Board: ...

    @abstractmethod
    def stored(self) -> object:
        """JSON data for `kind_from`."""


KindLike = str | Callable[..., Board] | Kind


@dataclass(frozen=True)
class BuiltinKind(Kind):
    builtin: str
    summary: str
    build: Callable[[int, float, Stream], Board]
    density: float
    is_density_fixed: bool

    @property
    def takes_density(self) -> bool:
        return not self.is_density_fixed

    @property
    def usual_density(self) -> float:
        return self.density

    def stored(self) -> object:
        return self.builtin

    def _make(self, size: int, density: float, seed: int, index: int) -> Board:
        named_density = density if self.takes_density else 0.0
        stream = Stream("board", self.builtin, size, named_density, seed, index)
        return self.build(size, density, stream)

    def __reduce__(self) -> tuple[Callable[..., Kind], tuple[str, str]]:
        return kind_from, (self.name, self.builtin)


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


def _kind(
    name: str,
    summary: str,
    build: Callable[[int, float, Stream], Board],
    density: float,
    is_fixed: bool = True,
) -> tuple[str, BuiltinKind]:
    return name, BuiltinKind(name, name, summary, build, density, is_fixed)


KINDS = dict(
    [
        _kind(
            "random",
            "each cell is a block with the density's probability",
            _random,
            _USUAL_DENSITY,
            is_fixed=False,
        ),
        _kind("empty", "no blocks, so every stop must be built", _random, 0.0),
        _kind("full", "all blocks, so every step must be dug", _random, 1.0),
        _kind("maze", "one-cell corridors without loops", _on_floor(layouts.corridors), 0.5),
        _kind("rooms", "open rooms joined by doors", _on_floor(layouts.rooms), 0.2),
        _kind("checkerboard", "only diagonals are open", _on_floor(layouts.checkerboard), 0.5),
        _kind("walled-target", "blocks all round the target", _walled_target, 0.1, is_fixed=False),
        _kind("walled-start", "blocks all round the start", _walled_start, 0.1, is_fixed=False),
    ]
)

ADVERSARIAL, REINDEER = "adversarial", "reindeer"
GEN_ONLY_KINDS = {
    ADVERSARIAL: "searched for, to cost the --against strategy the most queries",
    REINDEER: "a maze for `maze solve reindeer`",
}


def kind_of(kind: object, folder: Path = Path()) -> Kind:
    """For a built-in's name, `FILE.py:function[:key=value]`, or a function."""
    if isinstance(kind, Kind):
        return kind
    if isinstance(kind, str) and not set(kind) & set("./"):
        if kind in GEN_ONLY_KINDS:
            raise InputError(f"the kind {kind!r} is only for `maze gen`, which writes files")
        if kind not in KINDS:
            raise unknown("kind", kind, [*KINDS, *GEN_ONLY_KINDS])
        return KINDS[kind]
    from mazekit.generators import users  # it builds on this module

    if isinstance(kind, str):
        return users.file_kind(kind, folder)
    if not callable(kind):
        raise InputError(f"a kind is a name, FILE.py:function or a function, not {kind!r:.40}")
    return users.function_kind(kind)


def kind_from(name: str, stored: str | Mapping[str, Any]) -> Kind:
    """No user's file is read until it is asked for a board."""
    if isinstance(stored, str):
        return replace(KINDS[stored], name=name)
    from mazekit.generators import users

    return users.users_kind_from(name, stored)


def generate(
    kind: KindLike, size: int, density: float | None = None, seed: int = 0, index: int = 0
) -> Board:
    """Board number `index` of those that `maze gen` makes for the seed."""
    return kind_of(kind).board(size, density, seed, index)


def _as_whole(number: Any) -> Any:
    """A stream is named by its numbers' text, which must be the same for 1000 and 1e3."""
    return round(number) if isinstance(number, Real) and number % 1 == 0 else number


def size_in(sizes: Sequence[int], seed: int, index: int) -> int:
    """The size of board number `index` when a range of sizes is asked for."""
    return Stream("size", seed, index).pick(sizes)
