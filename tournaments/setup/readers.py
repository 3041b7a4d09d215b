"""From a value as a flag, a config or a script gives it, to a checked one."""

import math
import os
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from pathlib import Path
from typing import Literal, NamedTuple

from mazekit.errors import InputError, quoted, unknown
from mazekit.files import expand_home
from mazekit.game.board import Board
from mazekit.generators.kinds import Kind, kind_of
from mazekit.generators.suites import SUITES, NamedBoard
from mazekit.tournaments.setup.board_sources import BoardSource, FamilyPath, is_present

_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_LEAST_SHARE = 1e-300
"""Below it, the games that a share calls for are too many for a float."""


def whole_numbers(low: int, high: int) -> Callable[[object], int]:
    """Written as `1000`, `1_000` or `1e3`."""

    def read(value: object) -> int:
        try:
            number = Decimal(str(value))
            if low <= number <= high and number == number.to_integral_value():
                return int(number)
        except InvalidOperation:
            pass
        raise InputError(f"must be a whole number from {low} to {high}, not {quoted(str(value))}")

    return read


def _number(value: object) -> float:
    """NaN, which lies in no range, for what is no number."""
    try:
        return float(str(value))
    except ValueError:
        return math.nan


def positive_number(value: object) -> float:
    if not 0 < _number(value) < math.inf:
        raise InputError(f"must be a number above 0, not {quoted(str(value))}")
    return _number(value)


def share(value: object) -> float:
    """Written as `0.03` or `3%`."""
    typed = str(value).strip()
    number = _number(typed)
    if typed.endswith("%"):
        number = float(f"{_number(typed[:-1]) / 100:.15g}")  # or 99.9% is 0.9990000000000001
    if not _LEAST_SHARE <= number < 1:
        raise InputError(f"must be above 0 and below 1, such as 0.03 or 3%, not {quoted(typed)}")
    return number


def truth(value: object) -> bool:
    if not isinstance(value, str):
        return bool(value)
    if value.lower() not in _TRUTHS:
        raise InputError(f"must be true or false, not {quoted(value)}")
    return _TRUTHS[value.lower()]


def text(value: object) -> str:
    if not isinstance(value, str):
        raise InputError(f"must be text, not {value!r:.40}")
    return value


def path(value: object, folder: Path) -> Path:
    if not isinstance(value, str | os.PathLike):
        raise InputError(f"must be a path, not {value!r:.40}")
    return folder / expand_home(value)


def metric(value: object) -> Literal["mean", "geomean"]:
    if value not in ("mean", "geomean"):
        raise unknown("metric", str(value), ("mean", "geomean"))
    return "mean" if value == "mean" else "geomean"


def size_range(value: object) -> range:
    """Written as `10` or `5-20`, or a Python `range`."""
    if isinstance(value, range) and value and value.step == 1:
        value = f"{value[0]}-{value[-1]}"
    match = re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", str(value).strip())
    if not match or not (span := range(int(match[1]), int(match[2] or match[1]) + 1)):
        raise InputError(f"must be N, or LO-HI with LO at most HI, not {quoted(str(value))}")
    return span


def _density(value: object) -> float:
    if not 0 <= _number(value) <= 1:
        raise InputError(f"must be a number from 0 to 1, not {quoted(str(value))}")
    return abs(_number(value))  # no -0


def size_list(value: object) -> tuple[range, ...]:
    """Written as `10`, `5-20` or `10,40`, or given as numbers or a `range`."""
    is_span = isinstance(value, range) and value.step == 1
    return tuple(dict.fromkeys(map(size_range, [value] if is_span else _items(value))))


def exact_densities(value: object) -> tuple[float, ...]:
    """Written as `0.3` or `0.2,0.4`, or given as numbers."""
    return tuple(dict.fromkeys(map(_density, _items(value))))


def density_list(value: object) -> tuple[float, ...]:
    """To the six digits that names and files show, so that 0.1 + 0.2 is the group of 0.3."""
    return exact_densities(f"{density:g}" for density in exact_densities(value))


def _items(value: object) -> Sequence[object]:
    if isinstance(value, str):
        return value.split(",")
    if not (items := list(value) if isinstance(value, Iterable) else [value]):
        raise InputError("must not be empty")
    return items


def suite(value: object) -> str:
    if text(value) not in SUITES:
        raise unknown("suite", text(value), SUITES)
    return text(value)


def family_name(name: str) -> str:
    if not name.strip() or not name.isprintable():
        raise InputError(f"a family's name must be printable text, not {quoted(name)}")
    return name.strip()


def kind(value: object, folder: Path) -> Kind:
    """An `=` after a colon belongs to the kind, and so does one in the name of its file."""
    start = value.partition(":")[0] if isinstance(value, str) else ""
    if "=" not in start or os.path.lexists(folder / start):
        return kind_of(value, folder)
    name, _, spec = str(value).partition("=")
    return replace(kind_of(spec.strip(), folder), name=family_name(name))


def board_source(value: object, folder: Path) -> BoardSource:
    """Text that names files as it stands is a PATH, even with an `=` in it."""
    if isinstance(value, Board | NamedBoard | FamilyPath):
        return value
    place = path(value, folder)
    match = re.fullmatch(r"([^=/]*)=(.*)", value) if isinstance(value, str) else None
    if not match or is_present(place):
        return place
    if not match[1].strip() or not match[2].strip():
        raise InputError(f"expected NAME=PATH, found {quoted(match[0])}")
    return FamilyPath(family_name(match[1]), path(match[2].strip(), folder))


class LossTolerance(NamedTuple):
    """How many more lost games than its baseline's a run may have."""

    games: int = 0
    percent: Fraction = Fraction(0)
    """Of a strategy's games."""
    noise: bool = False
    """As many as chance explains."""

    def extra_games(self, played: int) -> int:
        return self.games + math.floor(self.percent * played / 100)

    def __str__(self) -> str:
        if self.noise:
            return "noise"
        return f"{float(self.percent):.12g}%" if self.percent else str(self.games)


def loss_tolerance(value: object) -> LossTolerance:
    """Written as `3`, `0.5%` or `noise`."""
    typed = str(value).strip()
    if typed.lower() == "noise":
        return LossTolerance(noise=True)
    try:
        number = Fraction(repr(float(typed.removesuffix("%"))))
        if typed.endswith("%") and 0 <= number <= 100:
            return LossTolerance(percent=number)
        if not typed.endswith("%") and number >= 0 and number.denominator == 1:
            return LossTolerance(games=int(number))
    except ValueError:
        pass
    raise InputError(
        f"must be a whole number of games, a percentage such as 0.5%, or noise, not {quoted(typed)}"
    )
