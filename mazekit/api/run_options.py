"""The keyword arguments that tournaments, duels and tunings share."""

import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from mazekit.api.arguments import PathLike, shown_progress
from mazekit.api.board_options import BoardOptions, without_mappings
from mazekit.errors import InputError
from mazekit.players.entrants.entrant import Entrant
from mazekit.players.entrants.loading import PLAYER_MODULE
from mazekit.progress import Progress
from mazekit.tournaments.setup.settings import Settings, checked_settings
from mazekit.tournaments.storage.resuming import FolderTaken


class RunOptions(BoardOptions, total=False):
    """None stands for the command line's default."""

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


class Call(NamedTuple):
    """The arguments of `open_tournament` and its like."""

    settings: Settings
    progress: Progress
    resume: bool
    overwrite: bool


@contextmanager
def run_call(
    options: RunOptions, strategies: tuple[Entrant, ...] | None = None, **more: object
) -> Iterator[Call]:
    """Without `out`, the run has a temporary folder and no pages."""
    if PLAYER_MODULE in sys.modules:
        raise InputError('a player\'s file must keep this call under `if __name__ == "__main__":`')
    if strangers := options.keys() - RunOptions.__annotations__.keys():
        raise TypeError(f"got an unexpected keyword argument {min(strangers)!r}")
    given: dict[str, Any] = {**options, **more, "out": options.get("out") or None}
    resume, overwrite = given.pop("resume", False), given.pop("overwrite", False)
    shows_progress = given.pop("progress", True)
    given |= {**without_mappings(options), "report": bool(given["out"])}
    settings = replace(checked_settings(**given), strategies=strategies)
    with tempfile.TemporaryDirectory() as scratch, shown_progress(shows_progress) as bar:
        try:
            yield Call(replace(settings, out=settings.out or Path(scratch)), bar, resume, overwrite)
        except FolderTaken as taken:
            raise FolderTaken(taken.path, "resume=True", "overwrite=True") from None
