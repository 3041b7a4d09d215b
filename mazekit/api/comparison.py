"""Which of two players is better."""

import tempfile
from dataclasses import replace
from pathlib import Path

from mazekit.api.arguments import (
    BoardsLike,
    PathLike,
    StrategyLike,
    checked,
    entrants_of,
    path_of,
    settings_of,
    shown_progress,
)
from mazekit.errors import InputError
from mazekit.tournaments.analysis.comparison import Comparison
from mazekit.tournaments.analysis.metric import Metric, checked_metric
from mazekit.tournaments.compare import Entry, compare_entries, find_entries
from mazekit.tournaments.duel.duel import open_duel
from mazekit.tournaments.duel.result import Duel
from mazekit.tournaments.duel.terms import checked_margin
from mazekit.tournaments.setup.settings import whole_number
from mazekit.tournaments.tournament import FolderTaken


def compare(
    run: PathLike,
    a: str | None = None,
    b: str | None = None,
    *,
    other_run: PathLike | None = None,
    metric: Metric = "mean",
    luck: bool = False,
    jobs: int | None = None,
    progress: bool = True,
) -> Comparison:
    """`maze compare`. With `other_run`, `b` is one of its strategies."""
    runs = [path_of("run", run), *([path_of("other_run", other_run)] if other_run else [])]
    metric, jobs = checked_metric(metric), settings_of(jobs=jobs).jobs
    if a is not None and b is not None:
        entries = Entry(runs[0], str(a)), Entry(runs[-1], str(b))
    elif b is None:
        entries = find_entries(runs[0], [str(word) for word in (*runs[1:], a) if word is not None])
    else:
        raise InputError("name a as well as b")
    with shown_progress(progress) as bar:
        return compare_entries(*entries, metric, luck, jobs, bar)


def run_duel(
    a: StrategyLike,
    b: StrategyLike,
    *,
    margin: float | None = None,
    max_games: int | None = None,
    metric: Metric | None = None,
    luck: bool | None = None,
    suite: str | None = None,
    boards: BoardsLike = (),
    size: int | range | None = None,
    density: float | None = None,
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
) -> Duel:
    """`maze duel`, with its defaults. Without `out`, no files are kept."""
    settings = settings_of(
        strategies=entrants_of([a, b]),
        suite=suite,
        boards=boards,
        size=size,
        density=density,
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
    if margin is not None:
        margin = checked("margin", margin, checked_margin)
    if max_games is not None:
        max_games = checked("max_games", max_games, lambda value: whole_number("games", value))
    terms = {"margin": margin, "max_games": max_games, "luck": luck if luck is None else bool(luck)}
    with tempfile.TemporaryDirectory() as scratch, shown_progress(progress) as bar:
        settings = replace(settings, out=settings.out or Path(scratch))
        try:
            with open_duel(
                settings, bar, resume, overwrite, metric=metric and checked_metric(metric), **terms
            ) as duel:
                result = duel.run()
        except FolderTaken as taken:
            raise FolderTaken(taken.path, "resume=True", "overwrite=True") from None
    if out:
        return result
    return replace(
        result, run=None, failure=result.failure and replace(result.failure, replay=None)
    )
