"""Intervals that allow for repeats on one board.

Values come as a matrix by row and repeat. The independent units are the distinct boards, within
the groups whose counts a suite fixes. With only one board, they are its repeats.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from mazekit.tournaments.setup.plan import Indices, Plan

CONFIDENCE = 0.95

Values = NDArray[Any]


class Estimate(NamedTuple):
    """`low` and `high` are None when one game is all there is."""

    value: float
    low: float | None = None
    high: float | None = None

    def excludes(self, value: float) -> bool:
        return self.low is not None and self.high is not None and not self.low <= value <= self.high

    def clipped(self, least: float, most: float) -> "Estimate":
        value, low, high = (x if x is None else float(min(most, max(least, x))) for x in self)
        assert value is not None
        return Estimate(value, low, high)

    def is_bounded(self) -> bool:
        """For a ratio: whether the interval stops short of both 0 and infinity."""
        return bool(self.low and self.high and self.high < math.inf)


class Noise(NamedTuple):
    """The variance of a mean, and the degrees of freedom of that figure."""

    variance: float
    freedom: float

    def margin(self, confidence: float = CONFIDENCE) -> float:
        """Half the width of the two-sided interval."""
        from scipy.special import stdtrit  # as slow to import as NumPy; a replay has no interval

        return -float(stdtrit(self.freedom, (1 - confidence) / 2)) * math.sqrt(self.variance)


class SamplingDesign:
    def __init__(self, slots: Indices, strata: Indices, fixed_boards: bool = False) -> None:
        """For each row: which distinct board it is, and its stratum.

        With `fixed_boards`, intervals are for these very boards, and allow only for the dice.
        """
        self._slots, self._fixed_boards = slots, fixed_boards
        _, self._first_rows, self._units, self._copies = np.unique(
            slots, return_index=True, return_inverse=True, return_counts=True
        )
        strata = strata[self._first_rows]
        _, labels, sizes = np.unique(strata, return_inverse=True, return_counts=True)
        # A stratum of one board shows no spread; without strata the interval is merely wider.
        self._strata = labels if sizes.min() > 1 else np.zeros_like(labels)

    @classmethod
    def of(cls, plan: Plan, rows: Indices | None = None) -> Self:
        if rows is not None:
            return cls(plan.slots[rows], np.zeros(len(rows), np.intp))
        strata = np.zeros(len(plan.boards), np.intp)
        for number, members in enumerate(plan.groups.values(), 1):
            strata[[row for row in members if plan.boards[row].is_drawn]] = number
        return cls(plan.slots, strata)

    def on_these_boards(self) -> Self:
        return type(self)(self._slots, self._slots, fixed_boards=True)

    def within(self, groups: Sequence[Indices]) -> Self | None:
        """The design with these groups of rows as strata, unless one cannot show its spread."""
        if self._fixed_boards or self.boards == 1:
            return self
        strata = np.full(len(self._slots), -1)
        for number, rows in enumerate(groups):
            if (self._slots[rows] == self._slots[rows[0]]).all():
                return None
            strata[rows] = number
        return self if self._has_strata(strata) else type(self)(self._slots, strata)

    def _has_strata(self, strata: Indices) -> bool:
        return np.array_equal(self._strata, strata[self._first_rows])

    @property
    def boards(self) -> int:
        return len(self._copies)

    def dice_noise(self, values: Values) -> Noise | None:
        """The noise of the mean if these very boards were played again with other dice."""
        repeats = values.shape[1]
        if repeats < 2:
            return None
        spreads = values.var(axis=1, ddof=1)[self._first_rows]
        return pooled_noise(spreads * (self._copies / len(values)) ** 2 / repeats, repeats - 1)

    def noise(self, values: Values) -> Noise | None:
        """The noise of the mean if boards like these were drawn again, and dice too."""
        dice = self.dice_noise(values)
        if self.boards < 2 or self._fixed_boards:
            return dice
        totals = np.bincount(self._units, values.mean(axis=1))
        means = np.bincount(self._strata, totals) / np.bincount(self._strata, self._copies)
        residuals = (totals - self._copies * means[self._strata]) / len(values)
        sizes = np.bincount(self._strata)
        noise = pooled_noise(
            np.bincount(self._strata, residuals**2) * sizes / (sizes - 1), sizes - 1
        )
        # A few boards can agree by chance, but the dice are always there.
        return noise._replace(variance=max(noise.variance, dice.variance if dice else 0))

    def mean(self, values: Values, ceiling: float = math.inf) -> Estimate:
        return log_interval(float(values.mean()), self.noise(values), ceiling)

    def difference(self, first: Values, second: Values) -> Estimate:
        """The mean of `first - second`, paired game by game."""
        differences = first - second
        return around(float(differences.mean()), self.noise(differences))

    def ratio(self, first: Values, second: Values, confidence: float = CONFIDENCE) -> Estimate:
        """The ratio of the means: every r for which `first - r * second` could average zero.

        This is Fieller's interval, so it excludes 1 just when the difference excludes 0.
        """
        # Only a luck-adjusted mean of very few games can be negative.
        top, bottom = max(0, float(first.mean())), max(0, float(second.mean()))
        if not top or not bottom:
            return Estimate(1.0 if top == bottom else math.inf if top else 0.0)
        if (noise := self.noise(first - second)) is None:
            return Estimate(top / bottom)
        squared_t = Noise(1, noise.freedom).margin(confidence) ** 2
        of_top, of_bottom = (self.noise(side) or noise for side in (first, second))
        covariance = (of_top.variance + of_bottom.variance - noise.variance) / 2
        a = bottom**2 - squared_t * of_bottom.variance
        b = top * bottom - squared_t * covariance
        c = top**2 - squared_t * of_top.variance
        root = math.sqrt(max(0, b * b - a * c))
        low = c / (b + root) if c > 0 and b + root > 0 else 0.0
        high = (b + root) / a if a > 0 else math.inf
        return Estimate(top / bottom, min(low, top / bottom), max(high, top / bottom))


def log_interval(mean: float, noise: Noise | None, ceiling: float = math.inf) -> Estimate:
    """For counts, whose long right tail calls for an interval that is even on a log scale."""
    if noise is None or mean < 0:
        return around(mean, noise)
    reach = noise.margin() / mean if mean else 0
    # Beyond a factor e the data say little, and the curve goes on straight.
    above = math.exp(reach) if reach < 1 else math.e * reach
    return Estimate(mean, mean * math.exp(-reach), min(ceiling, mean * above))


def around(value: float, noise: Noise | None) -> Estimate:
    if noise is None:
        return Estimate(value)
    return Estimate(value, value - noise.margin(), value + noise.margin())


def pooled_noise(variances: Values, freedoms: Values | int) -> Noise:
    """The sum of independent variances, with Satterthwaite's degrees of freedom."""
    total = float(variances.sum())
    return Noise(total, total**2 / float((variances**2 / freedoms).sum()) if total else 1.0)
