"""The keyword arguments that tournaments, duels and tunings share."""

import os
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, TypedDict

from mazekit.api.arguments import PathLike, StrategyLike, board_of, path_of, shown_progress
from mazekit.api.objects import entrant_of
from mazekit.errors import InputError
from mazekit.game.board import Board
from mazekit.generators.kinds import KindLike, kind_of
from mazekit.generators.suites import named
from mazekit.players.entrants.entrant import Entrant, named_entrants
from mazekit.players.entrants.loading import PLAYER_MODULE
from mazekit.progress import Progress
from mazekit.tournaments.setup.board_sources import FamilyPath
from mazekit.tournaments.setup.readers import family_name
from mazekit.tournaments.setup.settings import Settings, checked_settings
from mazekit.tournaments.storage.resuming import FolderTaken

_Boards = Board | PathLike | Iterable[Board | PathLike]


class RunOptions(TypedDict, total=False):
    """None stands for the command line's default."""

    suite: str | None
    boards: _Boards | Mapping[str, _Boards]
    kind: KindLike | Iterable[KindLike] | Mapping[str, KindLike] | None
    size: int | Iterable[int] | None
    density: float | Iterable[float] | None
    count: int | None
    seed: int | None
    jobs: int | None
    scheduler: str | None
    max_queries: int | None
    time_limit: float | None
    memory_limit: int | None
    out: PathLike | None
    label: str | None
    resume: bool
    overwrite: bool
    recheck: bool
    sandbox: bool | None
    progress: bool


@contextmanager
def run_call(options: RunOptions, **more: object) -> Iterator[tuple[Settings, Progress]]:
    """Without `out`, the run has a temporary folder and no pages."""
    if PLAYER_MODULE in sys.modules:
        raise InputError('a player\'s file must keep this call under `if __name__ == "__main__":`')
    if strangers := options.keys() - RunOptions.__annotations__.keys():
        raise TypeError(f"got an unexpected keyword argument {min(strangers)!r}")
    out = options.get("out") or None
    given = {**options, **_without_mappings(options), **more, "out": out, "report": bool(out)}
    shows_progress = bool(given.pop("progress", True))
    settings = checked_settings(**given)
    with tempfile.TemporaryDirectory() as scratch, shown_progress(shows_progress) as bar:
        try:
            yield settings if out else replace(settings, out=Path(scratch), is_scratch=True), bar
        except FolderTaken as taken:
            raise FolderTaken(taken.path, "resume=True", "overwrite=True") from None


def _without_mappings(options: RunOptions) -> dict[str, object]:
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
        entrants = []
        for each in listed:
            entrants += (
                named_entrants([each], known) if isinstance(each, str) else [entrant_of(each)]
            )
    if not entrants:
        raise InputError("no strategies were given")
    return tuple(entrants)
