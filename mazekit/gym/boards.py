"""Where the episodes' boards come from: a list, or kinds with their sizes and densities."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mazekit.errors import InputError
from mazekit.game.board import EDGE, EMPTY, Board, Grid, grid_of, index_of
from mazekit.game.board_file import read_boards
from mazekit.game.dice import draw, signed
from mazekit.game.seeds import derive, word_at
from mazekit.generators.kinds import KINDS, Kind, generate, kind_of, size_in
from mazekit.generators.suites import NamedBoard, load_suite, sliced
from mazekit.gym.games import GameArrays, Indices, start_episodes
from mazekit.kernels.jit import no_alloc

_DEFAULT_SIZE = 10
_SCATTERED = [KINDS[name] for name in ("random", "empty", "full")]
"""The kinds that a kernel can make."""
_TOP_BITS = np.uint64(11)


class Boards(ABC):
    side: int
    """The largest size."""

    @abstractmethod
    def first(self, seed: int) -> Board:
        """The board of the episode that `reset(seed=seed)` starts."""

    @abstractmethod
    def restart(self, games: GameArrays, copies: Indices) -> None:
        """Start the next episode in these games."""


def boards_key(seed: int) -> int:
    return signed(derive("episodes", seed))


def lay_out_board(games: GameArrays, copy: int, board: Board) -> None:
    game = games.status[copy]
    games.grids[copy], (game["size"], game["start"], game["target"]) = _laid_out(board, games.width)


def _laid_out(board: Board, width: int) -> tuple[Grid, tuple[int, int, int]]:
    if board.start == board.target:
        raise InputError("a board that starts on its target has no step to take")
    if board.size + 2 > width:
        raise InputError(f"the board's size is {board.size}, and the largest here is {width - 2}")
    grid, own = np.full((width, width), EDGE, np.uint8), board.size + 2
    grid[:own, :own] = grid_of(board).reshape(own, own)
    return grid.ravel(), (board.size, index_of(board.start, width), index_of(board.target, width))


class ListedBoards(Boards):
    def __init__(self, boards: Sequence[Board]) -> None:
        if not boards:
            raise InputError("there are no boards")
        self._boards, self.side = boards, max(board.size for board in boards)
        laid_out = [_laid_out(board, self.side + 2) for board in boards]
        self._grids, self._numbers = (np.array(part) for part in zip(*laid_out, strict=True))

    def first(self, seed: int) -> Board:
        return self._boards[word_at(boards_key(seed), 0) % len(self._boards)]

    def restart(self, games: GameArrays, copies: Indices) -> None:
        _pick_boards(games, copies, self._grids, self._numbers)


@no_alloc
def _pick_boards(games: GameArrays, copies: Indices, grids: Grid, numbers: Indices) -> None:
    for copy in copies:
        game = games.status[copy]
        game.episode += 1
        picked = draw(game.boards_key, game.episode) % len(grids)
        game.size = numbers[picked, 0]
        game.start, game.target = numbers[picked, 1], numbers[picked, 2]
        grid, picked_grid = games.grids[copy], grids[picked]
        for cell in range(np.uint64(len(grid))):
            grid[cell] = picked_grid[cell]
    start_episodes(games, copies)


class GeneratedBoards(Boards):
    def __init__(self, kinds: Sequence[Kind], sizes: list[Any], densities: list[Any]) -> None:
        self._kinds, self._densities = kinds, densities
        # Making a board refuses what is wrong.
        self._sizes = [generate("empty", size).size for size in sizes]
        self.side = max(self._sizes)
        for density in densities:
            next((k for k in kinds if k.takes_density), kinds[0]).board(self.side, density, 0, 0)

    def first(self, seed: int) -> Board:
        kind = self._kinds[derive("kind", seed) % len(self._kinds)]
        size = size_in(self._sizes, seed, 0)
        density = self._densities[derive("density", seed) % len(self._densities)]
        board = kind.board(size, density if kind.takes_density else None, seed, 0)
        if board.start == board.target:
            raise InputError(
                f"the generator {kind.name} failed at size {size}, seed {seed}: "
                "a board that starts on its target has no step to take"
            )
        return board

    def restart(self, games: GameArrays, copies: Indices) -> None:
        for copy in copies.tolist():
            game = games.status[copy]
            game["episode"] += 1
            seed = word_at(int(game["boards_key"]), int(game["episode"]))
            lay_out_board(games, copy, self.first(seed))
        start_episodes(games, copies)


class ScatteredBoards(GeneratedBoards):
    """Made by a kernel, since `generate` takes as long as two thousand steps."""

    def __init__(self, kind: Kind, sizes: list[Any], densities: list[Any]) -> None:
        super().__init__([kind], sizes, densities)
        shares = [kind.usual_density if density is None else density for density in densities]
        self._arrays = np.array(self._sizes, np.int64), np.array(shares, np.float64)

    def restart(self, games: GameArrays, copies: Indices) -> None:
        _scatter_boards(games, copies, *self._arrays)


@no_alloc
def _scatter_boards(
    games: GameArrays, copies: Indices, sizes: Indices, densities: NDArray[np.float64]
) -> None:
    for copy in copies:
        game = games.status[copy]
        game.episode += 1
        key = draw(game.boards_key, game.episode)
        game.size = sizes[draw(key, -1) % len(sizes)]
        density = densities[draw(key, -2) % len(densities)]
        game.target, game.start = scatter(games.grids[copy], games.width, game.size, density, key)
    start_episodes(games, copies)


@no_alloc
def scatter(grid: Grid, width: int, size: int, density: float, key: int) -> tuple[int, int]:
    """The kind `random` for a stream's key, as `generate` has it. Returns target and start."""
    for cell in range(np.uint64(len(grid))):
        grid[cell] = EDGE
    for row in range(size):
        cells = grid[(row + 1) * width + 1 :]
        for column in range(np.uint64(size)):
            cells[column] = _uniform(key, row * size + int(np.int64(column))) < density
    count = size * size
    first = int(_uniform(key, count) * count)
    second = int(_uniform(key, count + 1) * (count - 1))
    second += second >= first
    target = (first // size + 1) * width + first % size + 1
    start = (second // size + 1) * width + second % size + 1
    grid[target] = grid[start] = EMPTY
    return target, start


@no_alloc
def _uniform(key: int, position: int) -> float:
    return float(np.int64(np.uint64(draw(key, position)) >> _TOP_BITS)) * 2.0**-53


def chosen_boards(board: Any, suite: str | None, kind: Any, size: Any, density: Any) -> Boards:
    """By the environment's arguments."""
    if sum(given is not None for given in (board, suite, kind)) > 1:
        raise InputError("give only one of board, suite and kind")
    if board is not None:
        if size is not None or density is not None:
            raise InputError("size and density do not go with board")
        return ListedBoards(
            [each for given in _several("board", board) for each in boards_in(given)]
        )
    densities = _several("density", density)
    if suite is not None:
        whole = load_suite(suite)
        sizes = None if size is None else _sizes(size)
        groups = (_slice(whole, sizes, share) for share in densities)
        return ListedBoards([entry.board for group in groups for entry in group])
    kinds = [kind_of(each) for each in _several("kind", "random" if kind is None else kind)]
    sizes = _sizes(_DEFAULT_SIZE if size is None else size)
    if len(kinds) == 1 and kinds[0] in _SCATTERED:
        return ScatteredBoards(kinds[0], sizes, densities)
    return GeneratedBoards(kinds, sizes, densities)


def _slice(suite: list[NamedBoard], sizes: list[Any] | None, density: Any) -> list[NamedBoard]:
    """Of several sizes, such as range(5, 41), the suite need have only some."""
    there = sorted({entry.group.size for entry in suite} & set(sizes or ()))
    spans = [
        range(size, size + 1) for size in there or [generate("empty", n).size for n in sizes or ()]
    ]
    return sliced(suite, spans, None if density is None else [density])


def boards_in(given: Any) -> list[Board]:
    if isinstance(given, str | os.PathLike):
        return read_boards(os.fspath(given))
    if not isinstance(given, Board):
        raise InputError(f"expected a Board or a file of boards, not {given!r:.40}")
    return [given]


def _sizes(size: Any) -> list[Any]:
    if isinstance(size, str):
        raise InputError(f"size is a number, or several such as range(5, 41), not {size!r:.40}")
    return _several("size", size)


def _several(name: str, value: Any) -> list[Any]:
    values = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    if not values:
        raise InputError(f"{name} is empty")
    return values
