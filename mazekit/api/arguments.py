"""Python arguments, checked as the command line's flags are."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mazekit.errors import InputError
from mazekit.game.board import Board
from mazekit.game.state import Strategy
from mazekit.progress import Progress, ProgressBar, Silent
from mazekit.tournaments.setup.settings import KEYS, checked_argument

StrategyLike = str | type[Strategy] | Strategy
PathLike = str | os.PathLike[str]


def path_of(name: str, value: object) -> Path:
    return Path(checked_argument(name, value, KEYS["out"]))


def board_of(board: object) -> Board:
    if not isinstance(board, Board):
        raise InputError(f"expected a Board, as from read_board or generate, not {board!r:.40}")
    return board


@contextmanager
def shown_progress(is_wanted: bool, unit: str = "game") -> Iterator[Progress]:
    """Warnings on standard error, and a bar in a terminal or a notebook."""
    with ProgressBar(unit) as bar:
        yield bar if is_wanted else Silent()
