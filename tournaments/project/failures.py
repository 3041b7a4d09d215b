"""A player's failures in one run: the games that it lost or ran away in."""

import heapq
import shlex
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, Self, cast

import msgspec

from mazekit.game.result import Limits, Outcome
from mazekit.generators.suites import Group
from mazekit.tournaments.analysis.losses import losses_of
from mazekit.tournaments.analysis.runaways import (
    median_queries,
    runaway_from,
    runaways_of,
    usual_queries,
)
from mazekit.tournaments.storage.manifest import Manifest
from mazekit.tournaments.storage.results import Results

FailureCause = Literal["crashed", "protocol-error", "timeout", "query-limit", "runaway"]

RETESTS_KEY, UNREPEATABLE_KEY = "regressions", "unrepeatable"
"""In a manifest's extras: its `Retest`s, and the entrants that do not repeat their games."""
EXAMPLES = 2
"""Of each way to fail."""


class Failure(NamedTuple):
    """Games that one entrant failed in the same way."""

    strategy: str
    cause: FailureCause
    games: int
    examples: list["FailedGame"]


class FailedGame(NamedTuple):
    row: int
    repeat: int
    message: str


def failures_of(results: Results, entrant: int) -> list[Failure]:
    """Among the games that it has played so far. The commonest loss is first, a runaway last."""
    name, boards, failures = results.plan.names[entrant], results.plan.boards, []
    losses = losses_of(results, entrant)
    for outcome, text, games in losses.causes if losses else ():
        # A small board is the easiest to debug.
        chosen = heapq.nsmallest(EXAMPLES, games.tolist(), lambda game: boards[game[0]].board.size)
        examples = [FailedGame(row, repeat, text) for row, repeat in chosen]
        failures.append(Failure(name, cause_of(outcome), len(games), examples))
    if runaways := runaways_of(results, entrant):
        examples = [
            FailedGame(row, repeat, runaway_message(queries, usual))
            for row, repeat, queries, usual in runaways[:EXAMPLES]
        ]
        failures.append(Failure(name, "runaway", len(runaways), examples))
    return failures


def cause_of(outcome: Outcome) -> FailureCause:
    assert outcome is not Outcome.SOLVED
    return cast(FailureCause, outcome.value)


def runaway_message(queries: int, usual: float | None) -> str:
    if usual is None:
        return f"{queries:,} queries, nearly all on the same few cells"
    return f"{queries:,} queries, where it usually takes {usual:,.0f}"


def is_excused(cause: FailureCause, limits: Limits, own: Limits) -> bool:
    """Whether the game was played under a tighter limit than the project's `own`."""
    is_tighter = {
        "query-limit": limits.max_queries < own.max_queries,
        "timeout": limits.seconds < own.seconds,
        "crashed": limits.megabytes < own.megabytes,
    }
    return is_tighter.get(cause, False)


@dataclass(frozen=True, kw_only=True)
class Retest:
    """A remembered game, as an entrant played it before the run's own. `run.json` keeps it."""

    strategy: str
    spec: str
    file: str
    failed_version: str
    failed_by: FailureCause
    """Who first failed it, and how."""
    group: Group
    outcome: Outcome
    queries: int
    message: str
    in_circles: bool
    place: str = ""
    """Of a crash, as a debug build tells it."""
    is_runaway: bool = False
    """It depends on the run's own games, so it is never stored as true."""

    def judged(self, usual: float | None) -> Self:
        """For a player that usually takes so many queries on such a board."""
        if self.queries < runaway_from(usual, self.in_circles):
            return self
        message = self.message or runaway_message(self.queries, usual)
        return replace(self, is_runaway=True, message=message)

    @property
    def cause(self) -> FailureCause | None:
        """None if the entrant passed."""
        if self.outcome is not Outcome.SOLVED:
            return cause_of(self.outcome)
        return "runaway" if self.is_runaway else None

    @property
    def command(self) -> str:
        return shlex.join(["maze", "play", self.file, "--strategy", self.spec])

    @property
    def is_fatal(self) -> bool:
        """Whether it fails the gate and the duel. A weak player may just run out of queries."""
        return self.is_runaway or self.outcome not in (Outcome.SOLVED, Outcome.QUERY_LIMIT)


def retests_of(manifest: Manifest, results: Results) -> list[Retest]:
    """Of the entrants that play, each judged by its games so far."""
    plan, retests = results.plan, []
    for retest in msgspec.convert(manifest.extras.get(RETESTS_KEY, ()), list[Retest]):
        if retest.strategy in plan.names:
            medians = median_queries(results, plan.entrant_index(retest.strategy))
            retests.append(retest.judged(usual_queries(medians, retest.group)))
    return retests
