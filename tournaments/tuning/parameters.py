"""A parameter and its RANGE. The search sees each value as a position from 0 to 1."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Self

import numpy as np
from numpy.typing import NDArray

from mazekit.errors import InputError, quoted

ParameterValues = dict[str, str]
"""One value for each parameter, as the text that the player gets."""

_FORMS = "1..9, 0.0..1.0, 0.1..0.9:0.1, 0.01..100:log or a,b,c"
_NUMBER = r"[-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?"
_WHOLE = re.compile(r"[-+]?\d+")
_INTERVAL = re.compile(rf"\s*({_NUMBER})\s*\.\.\s*({_NUMBER})\s*(?::\s*(log|{_NUMBER}))?\s*")
_DIGITS = 3
_LARGEST = 1e15


@dataclass(frozen=True)
class Interval:
    name: str
    low: float
    high: float
    is_whole: bool
    is_log: bool
    is_ordered = True

    def _ends(self) -> tuple[float, float]:
        margin = 0.5 if self.is_whole else 0  # so that the ends are as likely as their neighbours
        return self._scaled(self.low - margin), self._scaled(self.high + margin)

    def _scaled(self, number: float) -> float:
        return math.log(number) if self.is_log else number

    def position(self, value: str) -> float:
        low, high = self._ends()
        return (self._scaled(float(value)) - low) / (high - low)

    def value_at(self, position: float) -> str:
        """Rounded to about a thousandth of the range, since it will be pasted into code."""
        low, high = self._ends()
        number = low + position * (high - low)
        number = math.exp(number) if self.is_log else number
        if self.is_whole:
            return str(int(min(max(round(number), self.low), self.high)))
        span = (high - low) * (number if self.is_log else 1)
        number = round(number, _DIGITS - 1 - math.floor(math.log10(span)))
        return np.format_float_positional(min(max(number, self.low), self.high) + 0.0, trim="0")

    def __contains__(self, value: str) -> bool:
        is_number = (_WHOLE if self.is_whole else re.compile(_NUMBER)).fullmatch(value)
        return bool(is_number) and self.low <= float(value) <= self.high

    def samples(self, count: int) -> list[str]:
        return list(dict.fromkeys(map(self.value_at, np.linspace(0, 1, count).tolist())))


@dataclass(frozen=True)
class Steps:
    """Evenly spaced numbers. They are decimals, since 0.1 + 0.2 must reach the player as 0.3."""

    name: str
    low: Decimal
    step: Decimal
    count: int
    is_whole: bool
    is_ordered = True

    def position(self, value: str) -> float:
        return (float((Decimal(value) - self.low) / self.step) + 0.5) / self.count

    def value_at(self, position: float) -> str:
        number = self.low + self.step * min(int(position * self.count), self.count - 1)
        text = f"{number.normalize():f}"
        return text if self.is_whole or "." in text else f"{text}.0"

    def __contains__(self, value: str) -> bool:
        if not (_WHOLE if self.is_whole else re.compile(_NUMBER)).fullmatch(value):
            return False
        steps = (Decimal(value) - self.low) / self.step
        return 0 <= steps < self.count and steps == int(steps)

    def samples(self, count: int) -> list[str]:
        return list(dict.fromkeys(map(self.value_at, np.linspace(0, 1, count).tolist())))


@dataclass(frozen=True)
class Choices:
    name: str
    values: tuple[str, ...]
    is_ordered: bool
    """They are numbers, so neighbours are alike."""

    @classmethod
    def of(cls, name: str, values: Sequence[str]) -> Self:
        if len(values) < 2 or not all(values) or len(set(values)) < len(values):
            found = quoted(",".join(values))
            raise InputError(f"{name}: expected two or more different values, found {found}")
        is_ordered = all(re.fullmatch(_NUMBER, value) for value in values)
        return cls(name, tuple(sorted(values, key=float) if is_ordered else values), is_ordered)

    def position(self, value: str) -> float:
        return (self.values.index(value) + 0.5) / len(self.values)

    def value_at(self, position: float) -> str:
        return self.values[min(int(position * len(self.values)), len(self.values) - 1)]

    def __contains__(self, value: str) -> bool:
        return value in self.values

    def samples(self, count: int) -> list[str]:
        return list(self.values)


Parameter = Interval | Steps | Choices
Range = str | list[str]
"""A RANGE, or the values of a list that was given in Python."""


def parameters_of(ranges: Mapping[str, Range]) -> list[Parameter]:
    return [
        parse_range(name, given) if isinstance(given, str) else Choices.of(name, given)
        for name, given in ranges.items()
    ]


def parse_range(name: str, text: str) -> Parameter:
    if not name.isidentifier():
        raise InputError(f"a parameter's name is letters, digits and _, not {quoted(name)}")
    if "," in text:
        values = [value.strip() for value in text.split(",")]
        if not any(map(_INTERVAL.fullmatch, values)):
            return Choices.of(name, values)
    if not (match := _INTERVAL.fullmatch(text)):
        raise InputError(f"{name}: expected a range such as {_FORMS}, found {quoted(text)}")
    low, high, is_log = float(match[1]), float(match[2]), match[3] == "log"
    if not -_LARGEST < low < high < _LARGEST:
        cause = "its first end must be below its second" if low >= high else "it is too wide"
        raise InputError(f"{name}: cannot search {text}: {cause}")
    if is_log and low <= 0:
        raise InputError(f"{name}: cannot search {text}: a log range must start above 0")
    is_whole = all(map(_WHOLE.fullmatch, match.group(1, 2)))
    if is_log or not match[3]:
        return Interval(name, low, high, is_whole, is_log)
    first, last, step = map(Decimal, match.groups())
    if not 0 < step <= last - first:
        cause = "its step must be above 0, and no larger than the range"
        raise InputError(f"{name}: cannot search {text}: {cause}")
    if (last - first) / step >= _LARGEST:
        raise InputError(f"{name}: cannot search {text}: it has too many steps; leave the step out")
    count = int((last - first) / step) + 1
    return Steps(name, first, step, count, is_whole and bool(_WHOLE.fullmatch(match[3])))


def positions(
    parameters: Sequence[Parameter], many: Sequence[ParameterValues]
) -> NDArray[np.float64]:
    """A row for each."""
    return np.array([[p.position(values[p.name]) for p in parameters] for values in many])


def typed(values: Mapping[str, str]) -> dict[str, int | float | str]:
    """Numbers as numbers, unless their spelling might matter, as that of 007 does."""

    def convert(text: str) -> int | float | str:
        if _WHOLE.fullmatch(text):
            return int(text) if str(int(text)) == text else text
        is_number = re.fullmatch(_NUMBER, text) and math.isfinite(float(text))
        return float(text) if is_number else text

    return {name: convert(text) for name, text in values.items()}
