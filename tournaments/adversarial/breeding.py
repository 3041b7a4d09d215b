"""The boards that the adversarial search tries: its first ones, and their children."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from mazekit.game.board import Board, Cell
from mazekit.generators.kinds import KINDS, generate
from mazekit.generators.layouts import Mask, Stream, blocks_of, board_of, scattered, square

_NEAR_COPY_SHARE = 0.12


def is_near_copy(board: Board, other: Board, share: float = _NEAR_COPY_SHARE) -> bool:
    """Whether less than that share of their cells differ, once one is turned or mirrored to fit."""
    if board.size != other.size:
        return False
    ours, theirs = blocks_of(board), blocks_of(other)
    views = (np.rot90(side, turns) for side in (theirs, theirs.T) for turns in range(4))
    return board == other or any((ours != view).mean() < share for view in views)


@dataclass
class Breeder:
    size: int
    stream: Stream
    from_random: bool = False
    starting_boards: Sequence[Board] = ()
    density: float | None = None
    """If given, every board has the number of blocks that comes nearest to it."""
    unlike: Sequence[Board] = ()
    _untried: list[Board] = field(init=False)
    _seen: set[str] = field(init=False, default_factory=set)

    def __post_init__(self) -> None:
        self._untried = list(self.starting_boards)

    def founder(self) -> Board:
        """The user's boards in random order and then their children, or else any kind's."""
        stream = self.stream
        if self._untried:
            return self._at_density(self._untried.pop(stream.below(len(self._untried))))
        if self.starting_boards:
            return self.child(stream.pick(self.starting_boards))
        kind = stream.pick(["random"] if self.from_random else ["random"] * 3 + list(KINDS))
        density = round(float(stream.uniforms(1)[0]), 2) if kind == "random" else None
        return self._at_density(generate(kind, self.size, density, stream.below(2**53)))

    def child(self, parent: Board) -> Board:
        return self._at_density(mutated(parent, self.stream), parent)

    def admits(self, board: Board) -> bool:
        """True once for each board that is no near copy of one in `unlike`."""
        # At an extreme density, even unrelated boards differ in few cells.
        spread = 1 if self.density is None else self.density * (1 - self.density)
        share = min(_NEAR_COPY_SHARE, spread)
        if board.digest in self._seen or any(is_near_copy(board, b, share) for b in self.unlike):
            return False
        self._seen.add(board.digest)
        return True

    def _at_density(self, board: Board, parent: Board | None = None) -> Board:
        """Blocks come or go at random, where possible without undoing the edit of the parent."""
        if self.density is None:
            return board
        blocks, may_change = blocks_of(board), np.ones((self.size, self.size), np.bool_)
        for row, column in (board.target, board.start):
            may_change[row - 1, column - 1] = False
        surplus = int(blocks.sum()) - round(self.density * int(may_change.sum()))
        cells = np.flatnonzero(may_change & (blocks == (surplus > 0)))
        is_edited = (blocks != blocks_of(parent or board)).flat[cells]
        order = np.argsort(is_edited + self.stream.uniforms(len(cells)), kind="stable")
        blocks.flat[cells[order[: abs(surplus)]]] = surplus < 0
        return board_of(blocks, board.target, board.start)


@dataclass
class _Draft:
    blocks: Mask
    target: Cell
    start: Cell

    @property
    def size(self) -> int:
        return len(self.blocks)


def mutated(board: Board, stream: Stream) -> Board:
    """The board after one edit or a few."""
    draft = _Draft(blocks_of(board), board.target, board.start)
    for _ in range(stream.pick((1, 1, 1, 2, 2, 3))):
        stream.pick(_EDITS)(draft, stream)
    while draft.start == draft.target:
        draft.start = _anywhere(draft.size, stream)
    return board_of(draft.blocks, draft.target, draft.start)


def _anywhere(size: int, stream: Stream) -> Cell:
    """Edges and the middle are few cells but play unlike the rest, so they come up more often."""

    def coordinate() -> int:
        uniform = 1 + stream.below(size)
        return stream.pick((1, size, (size + 1) // 2, uniform, uniform, uniform))

    return coordinate(), coordinate()


def _near(cell: Cell, size: int, stream: Stream) -> Cell:
    reach = stream.pick((1, 2, max(1, size // 4)))
    row, column = (min(size, max(1, x + stream.below(2 * reach + 1) - reach)) for x in cell)
    return row, column


def _region(draft: _Draft, stream: Stream) -> Mask:
    size, shape = draft.size, stream.below(6)
    end = stream.pick((draft.target, draft.target, draft.start))
    radius = 1 + stream.below(size // 2)
    rows, columns = np.indices((size, size)) + 1
    if shape == 0:
        return np.ones((size, size), np.bool_)
    if shape == 1:
        return square(size, end, radius)
    if shape == 2:
        return ~square(size, end, radius)
    if shape == 3:
        return square(size, end, radius) & ~square(size, end, radius - 1)
    if shape == 4:
        down, across = rows - end[0], columns - end[1]
        lines: Mask = stream.pick((down * across, down * down - across * across)) == 0
        return lines
    (top, bottom), (left, right) = np.sort([_anywhere(size, stream) for _ in range(2)], axis=0).T
    box: Mask = (top <= rows) & (rows <= bottom) & (left <= columns) & (columns <= right)
    return box


def _paint_region(draft: _Draft, stream: Stream) -> None:
    density = stream.pick((0, 0, 1, 1, float(stream.uniforms(1)[0])))
    np.copyto(draft.blocks, scattered(draft.size, density, stream), where=_region(draft, stream))


def _thin_or_thicken_region(draft: _Draft, stream: Stream) -> None:
    touched = _region(draft, stream) & scattered(draft.size, stream.pick((0.1, 0.3, 0.6)), stream)
    draft.blocks[touched] = stream.below(2)


def _stripe_region(draft: _Draft, stream: Stream) -> None:
    rows, columns = np.indices(draft.blocks.shape)
    across = stream.pick((rows, columns, rows + columns, rows - columns))
    period = 2 + stream.below(3)
    stripes = (across % period == stream.below(period)) ^ bool(stream.below(2))
    np.copyto(draft.blocks, stripes, where=_region(draft, stream))


def _flip_cells(draft: _Draft, stream: Stream) -> None:
    centre = stream.pick((draft.target, draft.start, _anywhere(draft.size, stream)))
    for _ in range(1 + stream.below(4)):
        row, column = _near(centre, draft.size, stream)
        draft.blocks[row - 1, column - 1] ^= True


def _moved(cell: Cell, draft: _Draft, stream: Stream) -> Cell:
    """The cell left behind becomes like a neighbour, so that moving leaves no hole."""
    row, column = _near(cell, draft.size, stream)
    draft.blocks[cell[0] - 1, cell[1] - 1] = draft.blocks[row - 1, column - 1]
    return _near(cell, draft.size, stream) if stream.below(2) else _anywhere(draft.size, stream)


def _move_target(draft: _Draft, stream: Stream) -> None:
    draft.target = _moved(draft.target, draft, stream)


def _move_start(draft: _Draft, stream: Stream) -> None:
    draft.start = _moved(draft.start, draft, stream)


_EDITS: tuple[Callable[[_Draft, Stream], None], ...] = (
    *[_paint_region] * 3,
    *[_move_target] * 2,
    *[_move_start] * 2,
    _thin_or_thicken_region,
    _stripe_region,
    _flip_cells,
)
