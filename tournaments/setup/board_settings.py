"""The settings that choose a run's boards."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

from mazekit.errors import InputError, quoted, unknown
from mazekit.files import STDIN
from mazekit.tournaments.setup import readers
from mazekit.tournaments.setup.keys import Key, setting, whole_setting

if TYPE_CHECKING:  # every command's options need this module, and most need no NumPy
    from mazekit.game.board import Board
    from mazekit.generators.kinds import Kind
    from mazekit.generators.suites import NamedBoard

DEFAULT_COUNT = 20
DEFAULT_SIZE = 10


class FamilyPath(NamedTuple):
    """`--boards NAME=PATH`"""

    family: str
    path: Path


def path_in(source: object) -> Path | None:
    """Where an item of `boards` reads from, if it does."""
    if isinstance(source, FamilyPath):
        return source.path
    return source if isinstance(source, Path) else None


def family_name(name: str) -> str:
    if not name.strip() or not name.isprintable():
        raise InputError(f"a family's name must be printable text, not {quoted(name)}")
    return name.strip()


def size_list(value: object) -> tuple[range, ...]:
    """Written as `10`, `5-20` or `10,40`, or given as numbers or a `range`."""
    is_span = isinstance(value, range) and value.step == 1
    return tuple(dict.fromkeys(map(readers.size_range, [value] if is_span else _items(value))))


def exact_densities(value: object) -> tuple[float, ...]:
    """Written as `0.3` or `0.2,0.4`, or given as numbers."""
    return tuple(dict.fromkeys(abs(readers.density(item)) for item in _items(value)))


def density_list(value: object) -> tuple[float, ...]:
    """To the six digits that names and files show, so that 0.1 + 0.2 is the group of 0.3."""
    return exact_densities(f"{density:g}" for density in exact_densities(value))


def _items(value: object) -> Sequence[object]:
    if isinstance(value, str):
        return value.split(",")
    if not (items := list(value) if isinstance(value, Iterable) else [value]):
        raise InputError("must not be empty")
    return items


def _suite(value: object) -> str:
    from mazekit.generators.suites import SUITES

    if (name := readers.text(value)) not in SUITES:
        raise unknown("suite", name, SUITES)
    return name


def _kind(value: object, folder: Path) -> "Kind":
    """An `=` after a colon belongs to the kind, and so does one in the name of its file."""
    from mazekit.generators.kinds import kind_of

    start = value.partition(":")[0] if isinstance(value, str) else ""
    if "=" not in start or os.path.lexists(folder / start):
        return kind_of(value, folder)
    name, _, spec = str(value).partition("=")
    return replace(kind_of(spec.strip(), folder), name=family_name(name))


def _board_source(value: object, folder: Path) -> "Path | FamilyPath | Board | NamedBoard":
    """Text that names files as it stands is a PATH, even with an `=` in it."""
    from mazekit.game.board import Board
    from mazekit.generators.suites import NamedBoard
    from mazekit.tournaments.setup.board_sources import is_present

    if isinstance(value, Board | NamedBoard | FamilyPath):
        return value
    path = readers.path(value, folder)
    match = re.fullmatch(r"([^=/]*)=(.*)", value) if isinstance(value, str) else None
    if not match or is_present(path):
        return path
    if not match[1].strip() or not match[2].strip():
        raise InputError(f"expected NAME=PATH, found {quoted(match[0])}")
    return FamilyPath(family_name(match[1]), readers.path(match[2].strip(), folder))


@dataclass(frozen=True, kw_only=True)
class BoardSettings:
    """Sizes and densities say what to draw from kinds, and which other boards to keep."""

    suite: str | None = setting(Key(_suite, "A suite of `maze list`", "NAME", "quick"))
    boards: "tuple[Path | FamilyPath | Board | NamedBoard, ...] | None" = setting(
        Key(
            _board_source,
            "Board files, folders or patterns; with a NAME, they are a family",
            "[NAME=]PATH",
            is_repeatable=True,
            has_paths=True,
        )
    )
    kinds: "tuple[Kind, ...] | None" = setting(
        Key(
            _kind,
            "Draw boards of a kind of `maze list`, or from FILE.py:function",
            "KIND",
            singular="kind",
            is_repeatable=True,
            has_paths=True,
        )
    )
    sizes: tuple[range, ...] | None = setting(
        Key(size_list, "Only these sizes", "N|LO-HI,...", singular="size", takes_list=True)
    )
    densities: tuple[float, ...] | None = setting(
        Key(density_list, "Only these densities", "D,...", singular="density", takes_list=True)
    )
    count: int | None = whole_setting("count", "Boards a kind, size and density", DEFAULT_COUNT)

    @property
    def names_boards(self) -> bool:
        return bool(self.suite or self.boards or self.kinds)

    @property
    def chooses_boards(self) -> bool:
        """Whether anything at all is said about boards."""
        return bool(self.names_boards or self.sizes or self.densities or self.count)

    @property
    def board_paths(self) -> tuple[Path, ...]:
        paths = filter(None, map(path_in, self.boards or ()))
        return tuple(path.absolute() for path in paths if str(path) != STDIN)

    def giving_way_to(self, upper: Self) -> Self:
        """As a lower layer. What it would draw from kinds is no slice of the other's boards."""
        if not upper.names_boards:
            return self
        if not upper.kinds and (self.kinds or self.count):
            return self.with_only(())
        return replace(self, suite=None, boards=None, kinds=None)

    def with_only(self, boards: "Sequence[NamedBoard]") -> Self:
        """With these boards in place of all that is said about boards."""
        return replace(
            self,
            suite=None,
            boards=tuple(boards) or None,
            kinds=None,
            sizes=None,
            densities=None,
            count=None,
        )
