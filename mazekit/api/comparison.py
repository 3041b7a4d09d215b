"""Which of two players is better."""

from dataclasses import replace
from typing import Unpack

from mazekit.api.arguments import (
    PathLike,
    StrategyLike,
    checked,
    entrants_of,
    path_of,
    shown_progress,
)
from mazekit.api.run_options import RunOptions, run_call
from mazekit.errors import InputError
from mazekit.tournaments.analysis.metric import Metric, checked_metric
from mazekit.tournaments.compare.pairing import Entry, compare_entries, find_entries
from mazekit.tournaments.compare.result import Comparison
from mazekit.tournaments.duel.opening import open_duel
from mazekit.tournaments.duel.result import Duel
from mazekit.tournaments.duel.terms import Request, checked_share
from mazekit.tournaments.setup.readers import whole_number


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
    metric = checked_metric(metric)
    if jobs is not None:
        jobs = checked("jobs", jobs, lambda value: whole_number("jobs", value))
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
    max_loss_rate: float | None = None,
    **options: Unpack[RunOptions],
) -> Duel:
    """`maze duel`, with its defaults. Without `out`, no files are kept."""
    if margin is not None:
        margin = checked("margin", margin, checked_share)
    if max_loss_rate is not None:
        max_loss_rate = checked("max_loss_rate", max_loss_rate, checked_share)
    if max_games is not None:
        max_games = checked("max_games", max_games, lambda value: whole_number("games", value))
    request = Request(
        margin=margin,
        max_games=max_games,
        metric=metric and checked_metric(metric),
        luck=luck if luck is None else bool(luck),
        max_loss_rate=max_loss_rate,
    )
    with (
        run_call(options, entrants_of([a, b])) as call,
        open_duel(*call, request) as duel,
    ):
        result = duel.run()
    if options.get("out"):
        return result
    return replace(
        result, run=None, failure=result.failure and replace(result.failure, replay=None)
    )
