"""Tournaments, comparisons, duels and tunings, and the keyword arguments that they share."""

import os
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, TypedDict, Unpack

from mazekit.api.arguments import PathLike, StrategyLike, board_of, path_of, shown_progress
from mazekit.api.objects import entrant_of
from mazekit.errors import InputError
from mazekit.game.board import Board
from mazekit.generators.kinds import KindLike, kind_of
from mazekit.generators.suites import named
from mazekit.players.entrants.entrant import Entrant, named_entrants
from mazekit.players.entrants.loading import PLAYER_MODULE
from mazekit.progress import Progress
from mazekit.tournaments.analysis.leaderboard import Leaderboard
from mazekit.tournaments.analysis.metric import Metric
from mazekit.tournaments.compare.pairing import Entry, compare_entries, find_entries
from mazekit.tournaments.compare.result import Comparison
from mazekit.tournaments.contest.contest import draft_tournament, play_contest
from mazekit.tournaments.contest.text import entry_list
from mazekit.tournaments.duel.duel import open_duel
from mazekit.tournaments.duel.result import Duel
from mazekit.tournaments.run import start_run
from mazekit.tournaments.setup.board_sources import FamilyPath
from mazekit.tournaments.setup.readers import family_name
from mazekit.tournaments.setup.settings import Settings, checked_settings
from mazekit.tournaments.storage.resuming import FolderTaken, known_entrants
from mazekit.tournaments.tuning.parameters import Range
from mazekit.tournaments.tuning.result import Tuning
from mazekit.tournaments.tuning.state import Request
from mazekit.tournaments.tuning.tuner import open_tuning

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
def _run_call(options: RunOptions, **more: object) -> Iterator[tuple[Settings, Progress]]:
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


def _entrants_of(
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


def run_tournament(
    strategies: Iterable[StrategyLike] | Mapping[str, StrategyLike] = (),
    *,
    games: int | None = None,
    submissions: PathLike | None = None,
    **options: Unpack[RunOptions],
) -> Leaderboard:
    """`maze tournament`, with its defaults. Without `out`, no files are kept."""
    with _run_call(options, games=games, submissions=submissions) as (settings, progress):
        if strategies or not submissions:
            entrants = _entrants_of(strategies, known_entrants(settings))
            settings = replace(settings, strategies=entrants)
        draft, roster = draft_tournament(settings, progress)
        if roster:
            progress.note(entry_list(roster))
        with start_run(draft, progress) as run:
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
        _run_call(options, metric=metric, luck=luck, minutes=minutes, **rules) as (settings, bar),
        open_duel(replace(settings, strategies=_entrants_of([a, b])), bar) as duel,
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
        _run_call(options, budget=budget, minutes=minutes, metric=metric, luck=luck) as call,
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
