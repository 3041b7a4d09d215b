"""The settings that choose a run's boards."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

from mazekit.errors import unknown
from mazekit.tournaments.setup import readers
from mazekit.tournaments.setup.keys import Key, setting

if TYPE_CHECKING:  # every command's options need this module, and most need no NumPy
    from mazekit.tournaments.setup.board_sources import BoardSource


def _suite(value: object) -> str:
    from mazekit.generators.suites import SUITES

    if (name := readers.text(value)) not in SUITES:
        raise unknown("suite", name, SUITES)
    return name


def _board_source(value: object, folder: Path) -> "BoardSource":
    from mazekit.game.board import Board
    from mazekit.generators.suites import NamedBoard

    return value if isinstance(value, Board | NamedBoard) else readers.path(value, folder)


@dataclass(frozen=True, kw_only=True)
class BoardSettings:
    suite: str | None = setting(Key(_suite, "A suite of `maze list`", "NAME", "quick"))
    boards: "tuple[BoardSource, ...] | None" = setting(
        Key(
            _board_source,
            "Board files, folders or patterns",
            "PATH",
            is_repeatable=True,
            has_paths=True,
        )
    )
    sizes: range | None = setting(
        Key(readers.size_range, "Only boards this large", "N|LO-HI", singular="size")
    )
    density: float | None = setting(Key(readers.density, "Only boards of this density", "D"))

    @property
    def names_boards(self) -> bool:
        return bool(self.suite or self.boards)

    def without_boards(self) -> Self:
        return replace(self, suite=None, boards=None)
