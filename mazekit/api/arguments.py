"""Python arguments, checked as the command line's flags are."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from mazekit.errors import InputError
from mazekit.game.board import Board
from mazekit.game.state import Strategy
from mazekit.players.entrants.entrant import Entrant, entrant_of
from mazekit.progress import Progress, ProgressBar, Silent
from mazekit.tournaments.setup import readers
from mazekit.tournaments.setup.naming import named_entrant
from mazekit.tournaments.setup.settings import checked_argument

StrategyLike = str | type[Strategy] | Strategy
PathLike = str | os.PathLike[str]

Value = TypeVar("Value")


def checked(key: str, value: object, reader: Callable[[object], Value]) -> Value:
    try:
        return reader(value)
    except InputError as error:
        raise InputError(f"{key} {error}") from None


def whole_number(key: str, value: object) -> int:
    return int(checked_argument(key, value))


def path_of(key: str, value: object) -> Path:
    return checked(key, value, lambda value: readers.path(value, Path()))


def board_of(board: object) -> Board:
    if not isinstance(board, Board):
        raise InputError(f"expected a Board, as from read_board or generate, not {board!r:.40}")
    return board


def entrants_of(
    strategies: StrategyLike | Iterable[StrategyLike] | Mapping[str, StrategyLike],
    known: Mapping[str, Entrant] = {},
) -> tuple[Entrant, ...]:
    """`known` has a resumed run's entrants, by name."""
    if isinstance(strategies, Mapping):
        entrants = [entrant_of(strategy, str(name)) for name, strategy in strategies.items()]
    else:
        is_many = isinstance(strategies, Iterable) and not isinstance(strategies, str)
        listed: Any = strategies if is_many else [strategies]
        entrants = [
            known.get(s) or named_entrant(s) if isinstance(s, str) else entrant_of(s)
            for s in listed
        ]
    if not entrants:
        raise InputError("no strategies were given")
    return tuple(entrants)


@contextmanager
def shown_progress(is_wanted: bool, unit: str = "game") -> Iterator[Progress]:
    """Warnings on standard error, and a bar in a terminal or a notebook."""
    with ProgressBar(unit) as bar:
        yield bar if is_wanted else Silent()
