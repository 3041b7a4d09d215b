"""Tuning."""

import tempfile
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from mazekit.api.arguments import BoardsLike, PathLike, checked, settings_of, shown_progress
from mazekit.errors import InputError
from mazekit.tournaments.setup.settings import whole_number
from mazekit.tournaments.tournament import FolderTaken
from mazekit.tournaments.tuning.request import Request
from mazekit.tournaments.tuning.result import Tuning
from mazekit.tournaments.tuning.state import Range
from mazekit.tournaments.tuning.tuner import open_tuning


def tune(
    template: str,
    parameters: Mapping[str, str | Iterable[object]],
    *,
    start: Mapping[str, object] | None = None,
    budget: int | None = None,
    metric: str | None = None,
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
    progress: bool = True,
) -> Tuning:
    """`maze tune`, with its defaults. Without `out`, no files are kept.

    Each parameter has a RANGE such as "1..9", a `range`, or a list of values.
    """
    if not isinstance(template, str):
        raise InputError(f"template must be text, such as 'mine.py:Mine:x={{x}}', not {template!r}")
    if not isinstance(parameters, Mapping) or not isinstance(start or {}, Mapping):
        raise InputError("parameters and start must be dictionaries, by a parameter's name")
    request = Request(
        template,
        {str(name): _range_of(name, given) for name, given in parameters.items()},
        {str(name): str(value) for name, value in (start or {}).items()},
        None if budget is None else checked("budget", budget, lambda n: whole_number("games", n)),
        metric,
    )
    settings = settings_of(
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
    )
    with tempfile.TemporaryDirectory() as scratch, shown_progress(progress) as bar:
        settings = replace(settings, out=settings.out or Path(scratch))
        try:
            with open_tuning(request, settings, bar, resume, overwrite) as tuner:
                tuning = tuner.run()
        except FolderTaken as taken:
            raise FolderTaken(taken.path, "resume=True", "overwrite=True") from None
    return tuning if out else replace(tuning, folder=None)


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
