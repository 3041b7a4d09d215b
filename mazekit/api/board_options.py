"""The keyword arguments that choose a run's boards."""

from collections.abc import Iterable, Mapping
from typing import TypedDict

from mazekit.api.arguments import PathLike, board_of
from mazekit.game.board import Board
from mazekit.generators.suites import named

BoardsLike = Board | PathLike | Iterable[Board | PathLike] | Mapping[str, Board]


class BoardOptions(TypedDict, total=False):
    suite: str | None
    boards: BoardsLike
    size: int | range | None
    density: float | None


def board_sources(boards: object) -> object:
    """As the setting `boards` takes them."""
    if isinstance(boards, Mapping):
        return [named(str(name), board_of(board)) for name, board in boards.items()]
    return boards
