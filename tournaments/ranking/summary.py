"""The result of a tournament, which the terminal, the files and the pages only render."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from mazekit.tournaments.analysis.group_tables import GroupTable, group_tables
from mazekit.tournaments.analysis.leaderboard import (
    Leaderboard,
    beaten_by_each,
    build_leaderboard,
    known_optima,
)
from mazekit.tournaments.analysis.losses import Losses, losses_of
from mazekit.tournaments.analysis.regression import GateVerdict
from mazekit.tournaments.analysis.standing import Standing
from mazekit.tournaments.analysis.statistics import Estimate
from mazekit.tournaments.analysis.usage import EntrantUsage, usage_of
from mazekit.tournaments.compare.result import Comparison
from mazekit.tournaments.project.failures import Failure, Retest, failures_of, retests_of
from mazekit.tournaments.project.title import Challenge, Version
from mazekit.tournaments.storage.folder import RunFolder
from mazekit.tournaments.storage.manifest import Manifest
from mazekit.tournaments.storage.results import Results

MOST_PAIRED = 100
"""Only so many of the first entrants are each compared with each."""


class AdjustedMean(NamedTuple):
    strategy: str
    mean: Estimate
    against_above: Comparison | None
    """With the entrant that is ranked just above it."""


@dataclass(frozen=True)
class RunSummary:
    """Mappings by an entrant's name are in the leaderboard's order."""

    folder: RunFolder
    manifest: Manifest
    results: Results
    leaderboard: Leaderboard
    verdict: GateVerdict | None = None
    """On the baseline, if there is one."""
    adjusted: tuple[AdjustedMean, ...] = ()
    """With `--luck`."""
    challenge: Challenge | None = None
    """Where the user's own player stands among its versions."""
    versions: tuple[Version, ...] = ()
    """That player's, the oldest first."""

    @property
    def standings(self) -> tuple[Standing, ...]:
        return self.leaderboard.standings

    @cached_property
    def entrants(self) -> dict[str, int]:
        """Each one's position in the plan."""
        positions = {name: at for at, name in enumerate(self.results.plan.names)}
        return {standing.strategy: positions[standing.strategy] for standing in self.standings}

    @cached_property
    def losses(self) -> dict[str, Losses]:
        """Of those that lost a game."""
        found = {name: losses_of(self.results, at) for name, at in self.entrants.items()}
        return {name: losses for name, losses in found.items() if losses}

    @cached_property
    def failures(self) -> list[Failure]:
        """Its lost games and runaways, for each entrant."""
        return [each for at in self.entrants.values() for each in failures_of(self.results, at)]

    @cached_property
    def retests(self) -> list[Retest]:
        """A project's remembered games, which were played first and count in no mean."""
        return retests_of(self.manifest, self.results)

    @cached_property
    def usage(self) -> dict[str, EntrantUsage]:
        """Of programs and classes."""
        found = {name: usage_of(self.results, at) for name, at in self.entrants.items()}
        return {name: usage for name, usage in found.items() if usage}

    @cached_property
    def tables(self) -> dict[str, list[GroupTable]]:
        return group_tables(self.results.plan, self.leaderboard.breakdown)

    @cached_property
    def beaten(self) -> dict[str, tuple[str, ...]]:
        """Whom each beats beyond noise."""
        return beaten_by_each(self.results, list(self.entrants)[:MOST_PAIRED])

    def too_close_to_call(self, name: str) -> list[Standing]:
        """The others that it neither beats nor loses to beyond noise.

        Past `MOST_PAIRED`, only the line above and the line below are looked at.
        """
        beaten, own, lines = self.beaten, list(self.entrants).index(name), self.standings

        def is_close(at: int) -> bool:
            upper, lower = lines[min(at, own)], lines[max(at, own)]
            if lower.strategy in beaten:
                return lower.strategy not in beaten[upper.strategy]
            return abs(at - own) == 1 and lower.tied_with_above

        return [line for at, line in enumerate(lines) if at != own and is_close(at)]


def summarize(folder: RunFolder, manifest: Manifest, results: Results) -> RunSummary:
    """What follows from a finished run's games alone."""
    leaderboard = build_leaderboard(results, known_optima(results.plan))
    return RunSummary(folder, manifest, results, leaderboard)
