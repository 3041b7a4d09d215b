"""Tuning."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Unpack

from mazekit.api.run_options import RunOptions, run_call
from mazekit.errors import InputError
from mazekit.tournaments.tuning.parameters import Range
from mazekit.tournaments.tuning.result import Tuning
from mazekit.tournaments.tuning.state import Request
from mazekit.tournaments.tuning.tuner import open_tuning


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
