"""The time and memory that an entrant's games took, against their limits."""

from typing import NamedTuple

import numpy as np

from mazekit.players.entrants.entrant import BuiltinEntrant
from mazekit.tournaments.analysis.statistics import Values
from mazekit.tournaments.storage.results import Results

WARNING_SHARE = 0.5
"""A judge's machine may well be twice as slow."""

_SLOWEST_KEPT = 3


class Reading(NamedTuple):
    """The seconds or megabytes of one game."""

    value: float
    limit: float
    row: int
    repeat: int

    @property
    def share(self) -> float:
        return self.value / self.limit

    @property
    def is_high(self) -> bool:
        return self.share > WARNING_SHARE


class EntrantUsage(NamedTuple):
    mean_seconds: float
    slowest: list[Reading]
    """The slowest game of each of the slowest boards, in CPU seconds."""
    peak: Reading | None
    """In megabytes."""

    @property
    def highest_share(self) -> float:
        """Of either limit."""
        return max(self.slowest[0].share, self.peak.share if self.peak else 0)


def usage_of(results: Results, entrant: int) -> EntrantUsage | None:
    """None for a built-in, and for games that were stored with no readings."""
    if isinstance(results.plan.entrants[entrant], BuiltinEntrant):
        return None
    seconds, megabytes = results.resources(entrant)
    limits, rows = results.plan.limits, np.sort(results.plan.first_rows)
    if not (slowest := _highest(seconds, rows, limits.seconds, _SLOWEST_KEPT)):
        return None
    peaks = _highest(megabytes, rows, limits.megabytes, 1)
    return EntrantUsage(float(np.nanmean(seconds)), slowest, peaks[0] if peaks else None)


def _highest(values: Values, rows: Values, limit: float, most: int) -> list[Reading]:
    known = np.nan_to_num(values, nan=-1)
    top = rows[np.argsort(-known.max(axis=1)[rows], kind="stable")[:most]].tolist()
    readings = (Reading(float(known[r].max()), limit, r, int(known[r].argmax())) for r in top)
    return [reading for reading in readings if reading.value >= 0]
