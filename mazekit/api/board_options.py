"""The keyword arguments that choose a run's boards."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import TypedDict

from mazekit.api.arguments import PathLike, board_of, path_of
from mazekit.game.board import Board
from mazekit.generators.kinds import KindLike, kind_of
from mazekit.generators.suites import named
from mazekit.tournaments.setup.board_sources import FamilyPath
from mazekit.tournaments.setup.readers import family_name

_Boards = Board | PathLike | Iterable[Board | PathLike]


class BoardOptions(TypedDict, total=False):
    suite: str | None
    boards: _Boards | Mapping[str, _Boards]
    kind: KindLike | Iterable[KindLike] | Mapping[str, KindLike] | None
    size: int | Iterable[int] | None
    density: float | Iterable[float] | None
    count: int | None


def without_mappings(options: BoardOptions) -> dict[str, object]:
    """`boards` and `kind` as their settings take them, where a mapping gives names."""
    changed: dict[str, object] = {}
    if isinstance(boards := options.get("boards"), Mapping):
        changed["boards"] = [each for item in boards.items() for each in _sources(*item)]
    if isinstance(kinds := options.get("kind"), Mapping):
        changed["kind"] = [replace(kind_of(k), name=family_name(str(n))) for n, k in kinds.items()]
    return changed


def _sources(name: object, given: object) -> Iterator[object]:
    """The name is that of one board, or of the family of a path or a list."""
    if not isinstance(given, os.PathLike | Iterable):
        yield named(str(name), board_of(given))
        return
    family = family_name(str(name))
    for index, item in enumerate([given] if isinstance(given, str | os.PathLike) else given):
        if isinstance(item, Board):
            yield named(f"{family}-{index:03}", item, family=family)
        else:
            yield FamilyPath(family, path_of("boards", item))
