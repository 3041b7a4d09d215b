"""Which of two players is better."""

from dataclasses import replace
from typing import Unpack

from mazekit.api.arguments import (
    PathLike,
    StrategyLike,
    entrants_of,
    path_of,
    shown_progress,
)
from mazekit.api.run_options import RunOptions, run_call
from mazekit.errors import InputError
from mazekit.tournaments.analysis.metric import Metric
from mazekit.tournaments.compare.pairing import Entry, compare_entries, find_entries
from mazekit.tournaments.compare.result import Comparison
from mazekit.tournaments.duel.duel import open_duel
from mazekit.tournaments.duel.result import Duel
from mazekit.tournaments.setup.settings import checked_settings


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
    options = checked_settings(metric=metric, jobs=jobs)
    if a is not None and b is not None:
        entries = Entry(runs[0], str(a)), Entry(runs[-1], str(b))
    elif b is None:
        entries = find_entries(runs[0], [str(word) for word in (*runs[1:], a) if word is not None])
    else:
        raise InputError("name a as well as b")
    with shown_progress(progress) as bar:
        return compare_entries(*entries, options.metric or "mean", luck, options.jobs, bar)


def run_duel(
    a: StrategyLike,
    b: StrategyLike,
    *,
    margin: float | None = None,
    max_games: int | None = None,
    metric: Metric | None = None,
    luck: bool | None = None,
    max_loss_rate: float | None = None,
    minutes: float | None = None,
    **options: Unpack[RunOptions],
) -> Duel:
    """`maze duel`, with its defaults. Without `out`, no files are kept."""
    rules = {"margin": margin, "max_games": max_games, "max_loss_rate": max_loss_rate}
    players = entrants_of([a, b])
    with (
        run_call(options, players, metric=metric, luck=luck, minutes=minutes, **rules) as call,
        open_duel(*call) as duel,
    ):
        result = duel if isinstance(duel, Duel) else duel.play()
    if result.obstacle == "interrupted":
        raise KeyboardInterrupt
    if options.get("out"):
        return result
    failure = result.failure and replace(result.failure, replay=None)
    worst_games = tuple(replace(game, replay=None) for game in result.worst_games)
    return replace(result, run=None, failure=failure, worst_games=worst_games)
