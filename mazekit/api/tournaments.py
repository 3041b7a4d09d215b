"""Tournaments."""

import tempfile
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from mazekit.api.arguments import (
    BoardsLike,
    PathLike,
    StrategyLike,
    entrants_of,
    settings_of,
    shown_progress,
)
from mazekit.tournaments.analysis.leaderboard import Leaderboard
from mazekit.tournaments.tournament import FolderTaken, open_tournament


def run_tournament(
    strategies: Iterable[StrategyLike] | Mapping[str, StrategyLike],
    *,
    suite: str | None = None,
    boards: BoardsLike = (),
    size: int | range | None = None,
    density: float | None = None,
    games: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    max_queries: int | None = None,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    out: PathLike | None = None,
    label: str | None = None,
    resume: bool = False,
    overwrite: bool = False,
    recheck: bool = True,
    progress: bool = True,
) -> Leaderboard:
    """`maze tournament`, with its defaults. Without `out`, no files are kept."""
    settings = settings_of(
        strategies=entrants_of(strategies),
        suite=suite,
        boards=boards,
        size=size,
        density=density,
        games=games,
        seed=seed,
        jobs=jobs,
        scheduler=scheduler,
        max_queries=max_queries,
        time_limit=time_limit,
        memory_limit=memory_limit,
        out=out or None,
        label=label,
        recheck=recheck,
        report=bool(out),
    )
    with tempfile.TemporaryDirectory() as scratch, shown_progress(progress) as bar:
        settings = replace(settings, out=settings.out or Path(scratch))
        try:
            with open_tournament(settings, bar, resume, overwrite) as tournament:
                return tournament.run()
        except FolderTaken as taken:
            raise FolderTaken(taken.path, "resume=True", "overwrite=True") from None
