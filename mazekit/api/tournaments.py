"""Tournaments, comparisons, duels and tunings."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Unpack

from mazekit.api.arguments import PathLike, StrategyLike, path_of, shown_progress
from mazekit.api.run_options import RunOptions, entrants_of, run_call
from mazekit.errors import InputError
from mazekit.tournaments.analysis.leaderboard import Leaderboard
from mazekit.tournaments.analysis.metric import Metric
from mazekit.tournaments.compare.pairing import Entry, compare_entries, find_entries
from mazekit.tournaments.compare.result import Comparison
from mazekit.tournaments.contest.contest import draft_tournament, play_contest
from mazekit.tournaments.contest.text import entry_list
from mazekit.tournaments.duel.duel import open_duel
from mazekit.tournaments.duel.result import Duel
from mazekit.tournaments.run import start_draft
from mazekit.tournaments.setup.settings import checked_settings
from mazekit.tournaments.storage.resuming import known_entrants
from mazekit.tournaments.tuning.parameters import Range
from mazekit.tournaments.tuning.result import Tuning
from mazekit.tournaments.tuning.state import Request
from mazekit.tournaments.tuning.tuner import open_tuning


def run_tournament(
    strategies: Iterable[StrategyLike] | Mapping[str, StrategyLike] = (),
    *,
    games: int | None = None,
    submissions: PathLike | None = None,
    **options: Unpack[RunOptions],
) -> Leaderboard:
    """`maze tournament`, with its defaults. Without `out`, no files are kept."""
    with run_call(options, games=games, submissions=submissions) as (settings, progress):
        if strategies or not submissions:
            entrants = entrants_of(strategies, known_entrants(settings))
            settings = replace(settings, strategies=entrants)
        draft, roster = draft_tournament(settings, progress)
        if roster:
            progress.note(entry_list(roster))
        with start_draft(draft, progress) as run:
            return (play_contest(run).summary if roster else run.run()).leaderboard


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
    with (
        run_call(options, metric=metric, luck=luck, minutes=minutes, **rules) as (settings, bar),
        open_duel(replace(settings, strategies=entrants_of([a, b])), bar) as duel,
    ):
        result = duel if isinstance(duel, Duel) else duel.play()
    if result.obstacle == "interrupted":
        raise KeyboardInterrupt
    if options.get("out"):
        return result
    failure = result.failure and replace(result.failure, replay=None)
    worst_games = tuple(replace(game, replay=None) for game in result.worst_games)
    return replace(result, run=None, failure=failure, worst_games=worst_games)


def tune(
    template: str,
    parameters: Mapping[str, str | Iterable[object]],
    *,
    start: Mapping[str, object] | None = None,
    budget: int | None = None,
    minutes: float | None = None,
    metric: str | None = None,
    luck: bool | None = None,
    **options: Unpack[RunOptions],
) -> Tuning:
    """`maze tune`, with its defaults. Without `out`, no files are kept.

    Each parameter has a RANGE such as "1..9", a `range`, or a list of values.
    """
    if not isinstance(template, str):
        raise InputError(f"template must be text, such as 'mine.py:Mine:x={{x}}', not {template!r}")
    if not isinstance(parameters, Mapping) or not isinstance(start or {}, Mapping):
        raise InputError("parameters and start must be dictionaries, by a parameter's name")
    request = Request(
        template=template,
        ranges={str(name): _range_of(name, given) for name, given in parameters.items()},
        start={str(name): str(value) for name, value in (start or {}).items()},
    )
    with (
        run_call(options, budget=budget, minutes=minutes, metric=metric, luck=luck) as call,
        open_tuning(request, *call) as tuner,
    ):
        tuning = tuner.run()
    return tuning if options.get("out") else replace(tuning, folder=None)


def _range_of(name: str, given: object) -> Range:
    if isinstance(given, str):
        return given
    if isinstance(given, range) and given.step == 1 and given:
        return f"{given[0]}..{given[-1]}"
    # A pair would be two values, where its author most likely meant all between them.
    if not isinstance(given, Iterable) or (isinstance(given, tuple) and len(given) == 2):
        raise InputError(f"{name}: expected a range such as '0.0..1.0' or a list, not {given!r}")
    values = [str(value) for value in given]
    return sorted(values) if isinstance(given, set | frozenset) else values
