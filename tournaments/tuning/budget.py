"""What a tuning may spend: games, minutes or both."""

import time
from dataclasses import dataclass

from mazekit.errors import InputError

DEFAULT_GAMES = 10_000
FEWEST_GAMES, MOST_GAMES = 50, 10_000_000
_SMALL_STAGES_SHARE = 0.5
_SEARCH_SHARE = 0.8
_CUT_OFF_SHARE = 0.9


@dataclass(frozen=True)
class Budget:
    games: int = DEFAULT_GAMES
    minutes: float | None = None

    def __post_init__(self) -> None:
        if not FEWEST_GAMES <= self.games <= MOST_GAMES:
            raise InputError(f"the budget must be {FEWEST_GAMES} to {MOST_GAMES:,} games")

    def goes_beyond(self, searched: int, measured: int, seconds: float) -> bool:
        """Whether it allows more than a finished tuning has spent."""
        has_time = self.minutes is None or _SEARCH_SHARE * 60 * self.minutes > seconds
        return has_time and self.for_search > searched and self.for_measuring_each > measured

    @property
    def for_measuring_each(self) -> int:
        return self.games // 10

    @property
    def for_search(self) -> int:
        return self.games - 2 * self.for_measuring_each


class Clock:
    """Turns a budget into the games that can still be played, at the latest pace."""

    def __init__(self, budget: Budget, spent: float) -> None:
        """`spent` is the seconds that earlier commands have taken."""
        self._budget, self._started = budget, time.monotonic() - spent
        self._pace = 0.0

    @property
    def spent(self) -> float:
        return time.monotonic() - self._started

    def observe(self, games: int, seconds: float) -> None:
        self._pace = games / max(seconds, 1e-6)

    def search_games(self, played: int) -> int:
        """In all. A small stage is allowed until a pace is known, and in the first half."""
        if self._budget.minutes is None:
            return self._budget.for_search
        least = Budget(FEWEST_GAMES).for_search
        affordable = int(self._pace * self._seconds_until(_SEARCH_SHARE))
        # One slow stage says little of the next, and must not hand the time to the measurement.
        if self._seconds_until(_SMALL_STAGES_SHARE if self._pace else _SEARCH_SHARE):
            affordable = max(affordable, least)
        return min(max(played + affordable, least), self._budget.for_search)

    def is_search_overdue(self) -> bool:
        return self._budget.minutes is not None and not self._seconds_until(_CUT_OFF_SHARE)

    def measured_games(self, played: int) -> int:
        """Of each of the two, in all. In time they grow in steps, since the start may be slow."""
        most, least = self._budget.for_measuring_each, Budget(FEWEST_GAMES).for_measuring_each
        if self._budget.minutes is None:
            return most
        affordable = played + int(self._pace * self._seconds_until(1) / 2)
        return min(most, max(least, min(affordable, 4 * played)))

    def _seconds_until(self, share: float) -> float:
        return max(0, share * 60 * (self._budget.minutes or 0) - self.spent)
