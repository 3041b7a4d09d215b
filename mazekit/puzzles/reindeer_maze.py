"""A Reindeer Maze as text and as an array."""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazekit.errors import InputError

MAX_TILES = 4001 * 4001

Tile = tuple[int, int]
"""(row, column), from (1, 1) at the top left."""

_STRAY = re.compile(r"[^#.SE]")


class Maze(NamedTuple):
    floor: NDArray[np.bool_]
    """Indexed by tile: a wall is added all round, whether or not the text has its own."""
    start: Tile
    end: Tile


def parse_maze(text: str, source: str = "maze") -> Maze:
    """Blanks around a row and blank lines around the maze are ignored. Errors name `source`."""
    lines = text.split("\n")
    rows = [line.strip() for line in lines]
    filled = [number for number, row in enumerate(rows) if row]
    if not filled:
        raise InputError(f"{source}, line 1, column 1: there is no maze, only blank space")
    first, last = filled[0], filled[-1]
    rows = rows[first : last + 1]

    def error(tile: Tile, cause: str) -> InputError:
        line = lines[first + tile[0] - 1]
        indent = len(line) - len(line.lstrip()) if line.strip() else 0
        return InputError(f"{source}, line {first + tile[0]}, column {indent + tile[1]}: {cause}")

    width, tiles = len(rows[0]), "".join(rows)
    symbols = tiles.encode(errors="replace")
    if symbols.translate(None, b"#.SE") or set(map(len, rows)) != {width}:
        raise error(*_first_flaw(rows))
    if len(tiles) > MAX_TILES:
        raise InputError(f"{source}: {len(tiles):,} tiles are over the limit of {MAX_TILES:,}")

    def tile_at(index: int) -> Tile:
        return index // width + 1, index % width + 1

    def only(mark: str) -> Tile:
        index = tiles.find(mark)
        if index < 0:
            raise error((len(rows), width), f"the maze ends without an {mark}")
        if (second := tiles.find(mark, index + 1)) >= 0:
            earlier = first + tile_at(index)[0]
            raise error(tile_at(second), f"a second {mark}; the first is on line {earlier}")
        return tile_at(index)

    floor = np.zeros((len(rows) + 2, width + 2), np.bool_)
    floor[1:-1, 1:-1] = np.frombuffer(symbols, np.uint8).reshape(-1, width) != ord("#")
    return Maze(floor, only("S"), only("E"))


def _first_flaw(rows: list[str]) -> tuple[Tile, str]:
    width = len(rows[0])
    for number, row in enumerate(rows, 1):
        if stray := _STRAY.search(row):
            return (number, stray.end()), f"stray character {stray[0]!r}; use '#', '.', 'S' and 'E'"
        if not row:
            return (number, 1), "a blank line inside the maze; a file holds one maze"
        if len(row) != width:
            cause = f"the row has {len(row)} tiles, but the first has {width}"
            return (number, min(len(row), width) + 1), cause
    raise AssertionError("called for rows without a flaw")


def draw_maze(maze: Maze, marked: NDArray[np.bool_] | None = None) -> str:
    """The maze's text, with an `O` on each marked tile other than S and E."""
    symbols = np.where(maze.floor, np.uint8(ord(".")), np.uint8(ord("#")))
    if marked is not None:
        symbols[marked] = ord("O")
    symbols[maze.start], symbols[maze.end] = ord("S"), ord("E")
    symbols[:, -1] = ord("\n")
    return symbols[1:-1, 1:].tobytes().decode()
