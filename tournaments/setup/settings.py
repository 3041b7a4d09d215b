"""What a user asked for. Flags, a config file and a resumed run each give one layer."""

import math
import re
from dataclasses import dataclass, fields, replace
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import TYPE_CHECKING, Self

from mazekit.errors import InputError, quoted
from mazekit.game.result import MOST_QUERIES, Limits
from mazekit.tournaments.setup.loss_tolerance import LossTolerance

if TYPE_CHECKING:  # every command's options need this module, and most need no NumPy
    from mazekit.players.entrants.entrant import Entrant
    from mazekit.tournaments.setup.board_sources import BoardSource

DEFAULT_GAMES = 5

WHOLE_NUMBER_RANGES = {
    "games": (1, 100_000_000),
    "repeat": (0, 100_000_000),
    "seed": (0, 2**64 - 1),
    "jobs": (1, 1024),
    "max_queries": (1, MOST_QUERIES),
    "memory_limit": (1, 1 << 30),
}


@dataclass(frozen=True)
class Settings:
    """None stands for "not said"."""

    strategies: "tuple[Entrant, ...] | None" = None
    suite: str | None = None
    boards: "tuple[BoardSource, ...] | None" = None
    sizes: range | None = None
    density: float | None = None
    games: int | None = None
    seed: int | None = None
    max_queries: int | None = None
    time_limit: float | None = None
    memory_limit: int | None = None
    jobs: int | None = None
    scheduler: str | None = None
    out: Path | None = None
    label: str | None = None
    recheck: bool | None = None
    report: bool | None = None
    baseline: Path | None = None
    exact: bool | None = None
    loss_tolerance: LossTolerance | None = None
    luck: bool | None = None

    def over(self, lower: Self) -> Self:
        """These settings, with the gaps filled from `lower`. Boards and suite go together."""
        if self.suite or self.boards:
            lower = replace(lower, suite=None, boards=None)
        said = {f.name: value for f in fields(self) if (value := getattr(self, f.name)) is not None}
        return replace(lower, **said)

    @property
    def limits(self) -> Limits:
        return Limits(
            self.max_queries or Limits.max_queries,
            self.time_limit or Limits.seconds,
            self.memory_limit or Limits.megabytes,
        )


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
    """Written as `10` or `5-20`."""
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
