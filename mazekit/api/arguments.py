"""Python arguments, checked as the command line's flags are."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from mazekit.errors import InputError
from mazekit.files import expand_home
from mazekit.game.board import Board
from mazekit.game.state import Strategy
from mazekit.generators.suites import named
from mazekit.players.entrants.entrant import Entrant, entrant_of
from mazekit.players.entrants.loading import PLAYER_MODULE
from mazekit.progress import Progress, ProgressBar, Silent
from mazekit.tournaments.setup import settings as readers
from mazekit.tournaments.setup.naming import named_entrant
from mazekit.tournaments.setup.settings import WHOLE_NUMBER_RANGES, Settings

StrategyLike = str | type[Strategy] | Strategy
PathLike = str | os.PathLike[str]
BoardsLike = Board | PathLike | Iterable[Board | PathLike] | Mapping[str, Board]

Value = TypeVar("Value")


def checked(key: str, value: object, reader: Callable[[object], Value]) -> Value:
    try:
        return reader(value)
    except InputError as error:
        raise InputError(f"{key} {error}") from None


def whole_number(key: str, value: object) -> int:
    return checked(key, value, lambda value: readers.whole_number(key, value))


def path_of(key: str, value: object) -> Path:
    if not isinstance(value, str | os.PathLike):
        raise InputError(f"{key} must be a path, not {value!r:.40}")
    return expand_home(value)


def settings_of(boards: BoardsLike = (), size: object = None, **given: Any) -> Settings:
    """None stands for a default, as in `Settings`."""
    if PLAYER_MODULE in sys.modules:
        raise InputError('a player\'s file must keep this call under `if __name__ == "__main__":`')
    values = {key: _value(key, value) for key, value in given.items() if value is not None}
    if isinstance(size, range):
        size = f"{size[0]}-{size[-1]}" if size and size.step == 1 else repr(size)
    sizes = None if size is None else checked("size", size, readers.size_range)
    return Settings(boards=tuple(_board_sources(boards)) or None, sizes=sizes, **values)


def _value(key: str, value: object) -> Any:
    if key in WHOLE_NUMBER_RANGES:
        return whole_number(key, value)
    if key in ("time_limit", "density"):
        return checked(key, value, readers.seconds if key == "time_limit" else readers.density)
    if key in ("suite", "label", "scheduler") and not isinstance(value, str):
        raise InputError(f"{key} must be text, not {value!r:.40}")
    return path_of(key, value) if key == "out" else value


def _board_sources(boards: BoardsLike) -> Iterator[Any]:
    if isinstance(boards, Mapping):
        yield from (named(str(name), board_of(board)) for name, board in boards.items())
        return
    for source in (
        boards if isinstance(boards, Iterable) and not isinstance(boards, str) else [boards]
    ):
        yield source if isinstance(source, Board) else path_of("a board", source)


def board_of(board: object) -> Board:
    if not isinstance(board, Board):
        raise InputError(f"expected a Board, as from read_board or generate, not {board!r:.40}")
    return board


def entrants_of(
    strategies: StrategyLike | Iterable[StrategyLike] | Mapping[str, StrategyLike],
) -> tuple[Entrant, ...]:
    if isinstance(strategies, Mapping):
        entrants = [entrant_of(strategy, str(name)) for name, strategy in strategies.items()]
    else:
        is_many = isinstance(strategies, Iterable) and not isinstance(strategies, str)
        listed: Any = strategies if is_many else [strategies]
        entrants = [named_entrant(s) if isinstance(s, str) else entrant_of(s) for s in listed]
    if not entrants:
        raise InputError("no strategies were given")
    return tuple(entrants)


@contextmanager
def shown_progress(is_wanted: bool, unit: str = "game") -> Iterator[Progress]:
    """Warnings on standard error, and a bar in a terminal or a notebook."""
    with ProgressBar(unit) as bar:
        yield bar if is_wanted else Silent()
