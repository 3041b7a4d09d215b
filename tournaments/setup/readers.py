"""From a value as a flag, a config or a script gives it, to a checked one."""

import math
import os
import re
from decimal import Decimal, InvalidOperation
from pathlib import Path

from mazekit.errors import InputError, quoted
from mazekit.files import expand_home
from mazekit.game.result import MOST_QUERIES

_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}

WHOLE_NUMBER_RANGES = {
    "games": (1, 100_000_000),
    "count": (1, 1_000_000),
    "repeat": (0, 100_000_000),
    "seed": (0, 2**64 - 1),
    "jobs": (1, 1024),
    "max_queries": (1, MOST_QUERIES),
    "memory_limit": (1, 1 << 30),
}


def whole_number(key: str, value: object) -> int:
    """A setting's value, written as `1000`, `1_000` or `1e3`."""
    low, high = WHOLE_NUMBER_RANGES[key]
    try:
        number = Decimal(str(value))
        if low <= number <= high and number == number.to_integral_value():
            return int(number)
    except InvalidOperation:
        pass
    raise InputError(f"must be a whole number from {low} to {high}, not {quoted(str(value))}")


def size_range(value: object) -> range:
    """Written as `10` or `5-20`, or a Python `range`."""
    if isinstance(value, range) and value and value.step == 1:
        value = f"{value[0]}-{value[-1]}"
    match = re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", str(value).strip())
    if not match or not (span := range(int(match[1]), int(match[2] or match[1]) + 1)):
        raise InputError(f"must be N, or LO-HI with LO at most HI, not {quoted(str(value))}")
    return span


def density(value: object) -> float:
    try:
        if 0 <= (number := float(str(value))) <= 1:
            return number
    except ValueError:
        pass
    raise InputError(f"must be a number from 0 to 1, not {quoted(str(value))}")


def seconds(value: object) -> float:
    try:
        if 0 < (number := float(str(value))) < math.inf:
            return number
    except ValueError:
        pass
    raise InputError(f"must be a number of seconds above 0, not {quoted(str(value))}")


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
