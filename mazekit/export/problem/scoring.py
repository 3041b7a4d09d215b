"""A scored package's points: each test's queries against the accepted solution's, by board size."""

from collections.abc import Mapping
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from mazekit.game.board import Board

FULL_SCORE = 100
SAMPLE = "sample"
"""The sample's name among the tests. A secret test's begins with a number."""
_SIZE_BANDS = range(5, 6), range(6, 11), range(11, 21), range(21, 41)
"""One for each size of `standard`."""


class ScoreGroup(NamedTuple):
    smallest: int
    largest: int
    tests: tuple[str, ...]
    points: int

    @property
    def name(self) -> str:
        """Of its folder. The names sort by size."""
        return f"size{self.largest:02}"

    def sizes(self) -> str:
        if self.smallest == self.largest:
            return str(self.largest)
        return f"{self.smallest} to {self.largest}"


def score_groups(tests: Mapping[str, Board]) -> tuple[ScoreGroup, ...]:
    """The bands that have tests share the points equally; the largest get what is left over."""
    bands = ({n: b.size for n, b in tests.items() if b.size in band} for band in _SIZE_BANDS)
    members = [sizes for sizes in bands if sizes]
    return tuple(
        ScoreGroup(
            smallest=min(sizes.values()),
            largest=max(sizes.values()),
            tests=tuple(sizes),
            points=(FULL_SCORE + position) // len(members),
        )
        for position, sizes in enumerate(members)
    )


@dataclass(frozen=True)
class Scoring:
    groups: tuple[ScoreGroup, ...]
    reference: Mapping[str, int]
    """The accepted solution's queries in each test, with that test's own dice."""

    def score(self, queries: Mapping[str, int], limit: int) -> float:
        """What the judge gives a player that needs so many queries in each test."""

        def share(test: str) -> float:
            return min(1, self.reference[test] / queries[test]) if queries[test] <= limit else 0

        if queries[SAMPLE] > limit:
            return 0
        return sum(group.points * fmean(map(share, group.tests)) for group in self.groups)
