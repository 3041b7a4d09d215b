"""How many more lost games than its baseline's a run may have."""

import math
from fractions import Fraction
from typing import NamedTuple

from mazekit.errors import InputError, quoted

NOISE = "noise"


class LossTolerance(NamedTuple):
    games: int = 0
    percent: Fraction = Fraction(0)
    """Of a strategy's games."""
    noise: bool = False
    """As many as chance explains."""

    def extra_games(self, played: int) -> int:
        return self.games + math.floor(self.percent * played / 100)

    def __str__(self) -> str:
        if self.noise:
            return NOISE
        return f"{float(self.percent):.12g}%" if self.percent else str(self.games)


def loss_tolerance(value: object) -> LossTolerance:
    """A setting's value, written as `3`, `0.5%` or `noise`."""
    text = str(value).strip()
    if text.lower() == NOISE:
        return LossTolerance(noise=True)
    try:
        number = Fraction(repr(float(text.removesuffix("%"))))
        if text.endswith("%") and 0 <= number <= 100:
            return LossTolerance(percent=number)
        if not text.endswith("%") and number >= 0 and number.denominator == 1:
            return LossTolerance(games=int(number))
    except ValueError:
        pass
    raise InputError(
        f"must be a whole number of games, a percentage such as 0.5%, or {NOISE}, "
        f"not {quoted(text)}"
    )
