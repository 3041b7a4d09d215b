"""What the search learnt about each parameter: its effect, and the values that lose games."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from mazekit.tournaments.tuning.parameters import Choices, Parameter, ParameterValues
from mazekit.tournaments.tuning.result import Curve, Losing
from mazekit.tournaments.tuning.search import Search, TriedCandidate

_POINTS = 41
# Among several ranges of numbers, fewer losing neighbours are as likely to be another's doing.
_FEWEST_NEIGHBOURS = 3


class _Suspect(NamedTuple):
    parameter: Parameter
    values: tuple[str, ...]
    trials: frozenset[int]


def curves(search: Search, best: ParameterValues, start: ParameterValues) -> tuple[Curve, ...]:
    """The largest effect first. `start` lacks the values that are the player's own defaults."""
    trials, found = search.trials(), []
    blamed = _blamed(search.parameters, trials)
    for parameter in search.parameters:
        name, own = parameter.name, [each for each in blamed if each.parameter is parameter]
        explained = {at for each in blamed if each not in own for at in each.trials}
        tried = sorted({trial.values[name] for trial in trials}, key=parameter.position)
        lost = {t.values[name] for at, t in enumerate(trials) if t.losses and at not in explained}
        losing = {value for each in own for value in each.values}
        values = parameter.samples(_POINTS)
        factors = search.factors([best | {name: value} for value in values], best)
        curve = Curve(
            parameter,
            factors={
                value: None if _is_beside(losing, parameter, tried, value) else factor
                for value, factor in zip(values, factors, strict=True)
            },
            best=best[name],
            start=start.get(name),
            tried=tuple(tried),
            lost=tuple(value for value in tried if value in lost | losing),
            losing=tuple(Losing(each.values, _outcomes(each, trials)) for each in own),
        )
        found.append(curve)
    return tuple(sorted(found, key=lambda curve: -curve.effect))


def _blamed(parameters: Sequence[Parameter], trials: Sequence[TriedCandidate]) -> list[_Suspect]:
    """A value is not blamed for losses that values with more losses explain."""
    suspects = [
        suspect
        for parameter in parameters
        for suspect in _suspects(parameter, trials)
        if len(parameters) == 1
        or isinstance(parameter, Choices)
        or len(suspect.trials) >= _FEWEST_NEIGHBOURS
    ]
    return [
        suspect
        for suspect in suspects
        if suspect.trials.difference(
            *(other.trials for other in suspects if len(other.trials) > len(suspect.trials))
        )
    ]


def _suspects(parameter: Parameter, trials: Sequence[TriedCandidate]) -> Iterator[_Suspect]:
    """Each run of tried values with which no candidate ever finished a stage."""
    having: dict[str, list[int]] = defaultdict(list)
    for at, trial in enumerate(trials):
        having[trial.values[parameter.name]].append(at)

    def always_loses(value: str) -> bool:
        return not any(trials[at].has_score for at in having[value])

    values = sorted(having, key=parameter.position)
    runs = [tuple(run) for loses, run in groupby(values, always_loses) if loses]
    if not parameter.is_ordered:
        runs = [(value,) for run in runs for value in run]
    for run in runs:
        yield _Suspect(parameter, run, frozenset(at for value in run for at in having[value]))


def _is_beside(losing: set[str], parameter: Parameter, tried: Sequence[str], value: str) -> bool:
    """Whether it is a losing value, or one that was not tried and lies next to one."""
    if value in tried or not parameter.is_ordered:
        return value in losing
    above = bisect(tried, parameter.position(value), key=parameter.position)
    return not losing.isdisjoint(tried[max(0, above - 1) : above + 1])


def _outcomes(suspect: _Suspect, trials: Sequence[TriedCandidate]) -> tuple[str, ...]:
    return tuple(sorted({outcome for at in suspect.trials for outcome in trials[at].losses}))
