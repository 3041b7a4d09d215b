"""Each shipped model's search settings. With its weights file, they fix its games for good."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from mazekit.errors import InputError
from mazekit.strategies.champion.lookahead import MAX_LEVELS
from mazekit.strategies.champion.search_state import SearchOptions

NEWEST_GENERATION = 1
LARGE, COMPACT = "large", "compact"


class Defaults(NamedTuple):
    least_gains: Mapping[int, float]
    """At effort 1, for the boards that are nearest to each size."""
    options: SearchOptions


_LARGE = SearchOptions(
    least_gain=math.inf,
    levels=1,
    budget=math.inf,
    doubt=0.035,
    doubt_halving=math.inf,
    trust=0.85,
    adaptation=0.15,
    first_sweeps=24,
    sweeps=1,
    busy_sweeps=4,
    deep_sweeps=0,
)
_COMPACT = SearchOptions(
    least_gain=math.inf,
    levels=MAX_LEVELS,
    budget=25_000.0,
    doubt=0.09,
    doubt_halving=55.0,
    trust=0.85,
    adaptation=0.2,
    first_sweeps=12,
    sweeps=1,
    busy_sweeps=3,
    deep_sweeps=0,
)
DEFAULTS = {
    LARGE: Defaults({10: 0.025, 20: 0.035, 40: 0.075}, _LARGE),
    COMPACT: Defaults({5: 0.025, 10: 0.025, 20: 0.025, 40: 0.035}, _COMPACT),
}

_RANGES = {
    "budget": (0, 1e12),
    "levels": (1, MAX_LEVELS),
    "doubt": (0.001, 1),
    "doubt_halving": (1, math.inf),
    "trust": (0, 1),
    "adaptation": (0, 0.5),
    "first_sweeps": (0, 1000),
    "sweeps": (0, 100),
    "busy_sweeps": (0, 100),
    "deep_sweeps": (0, 100),
}


def checked_settings(**given: float | None) -> dict[str, Any]:
    """Those that are not None, each of the type that the kernels were compiled for."""
    settings = {}
    for name, value in given.items():
        if value is not None:
            (low, high), kind = _RANGES[name], type(getattr(_LARGE, name))
            if not low <= value <= high or kind(value) != value:
                span = f"{low:g} to {high:g}"
                what = f"a whole number from {span}" if kind is int else span
                raise InputError(f"{name} {value} is out of range; it must be {what}")
            settings[name] = kind(value)
    return settings


def options_for(model: str, size: int, effort: float, settings: Mapping[str, Any]) -> SearchOptions:
    least_gains, options = DEFAULTS[model]
    least = least_gains[min(least_gains, key=lambda usual: abs(usual - size))]
    return options._replace(least_gain=least / effort if effort else math.inf, **settings)
