"""An entrant's lost games, summed up."""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from mazekit.errors import printable
from mazekit.game.result import (
    OUTCOMES,
    QUERY_LIMIT_CODE,
    SOLVED_CODE,
    TIMEOUT_CODE,
    GameResult,
    Outcome,
    Reason,
)
from mazekit.tournaments.analysis.leaderboard import is_unbuilt
from mazekit.tournaments.storage.results import Results

_WHEN = re.compile(r"^(query [,\d]+: )?(expected [^,]*, but (?=it ))?")
_EXCEPTION = re.compile(r"^(?:Exception in thread \S+ )?(\S*(?:Error|Exception|panic)\b.*)", re.M)
_LONGEST_EXCEPTION = 200


class Losses(NamedTuple):
    games: int
    """All that it has, won or lost."""
    by_outcome: dict[Outcome, int]
    """Of the games that it played."""
    forfeited: int
    is_unbuilt: bool
    """Then it played none, and lost all."""
    mean_of_wins: float | None
    causes: list[tuple[str, int]]
    """Its faults' messages with their counts, the commonest first; or the build's first error."""
    has_moved: bool
    """Whether it completed a query in any game."""

    @property
    def total(self) -> int:
        return self.games if self.is_unbuilt else sum(self.by_outcome.values()) + self.forfeited


def losses_of(results: Results, entrant: int) -> Losses | None:
    """Among the games that the run has so far."""
    outcomes, games = results.outcomes(entrant), int(results.is_played(entrant).sum())
    is_won = outcomes == SOLVED_CODE
    if is_won.sum() == games:
        return None
    player = results.plan.entrants[entrant]
    if player.submission and is_unbuilt(player):
        return Losses(
            games=games,
            by_outcome={},
            forfeited=0,
            is_unbuilt=True,
            mean_of_wins=None,
            causes=[(_first_error(player.submission.build_output), games)],
            has_moved=False,
        )
    is_lost = results.is_played(entrant) & ~is_won & ~forfeits(results, entrant)
    played, is_fault = outcomes[is_lost], is_lost & (outcomes != QUERY_LIMIT_CODE)
    counts = {way: int(np.count_nonzero(played == code)) for code, way in enumerate(OUTCOMES)}
    faults = [results.loss(entrant, *game) for game in _in_stored_order(results, is_fault)]
    messages = Counter(map(_cause, faults))
    return Losses(
        games=games,
        by_outcome={outcome: count for outcome, count in counts.items() if count},
        forfeited=games - int(is_won.sum()) - sum(counts.values()),
        is_unbuilt=False,
        mean_of_wins=float(results.queries(entrant)[is_won].mean()) if is_won.any() else None,
        causes=messages.most_common(),
        has_moved=bool(is_won.any() or counts[Outcome.QUERY_LIMIT])
        or any(fault.queries for fault in faults),
    )


def is_forfeit(result: GameResult) -> bool:
    return result.reason is Reason.FORFEIT


def forfeits(results: Results, entrant: int) -> np.ndarray:
    """By row and repeat: whether a submission lost the game unplayed, after its timeouts."""
    found = np.zeros((len(results.plan.boards), results.plan.games), bool)
    if results.plan.entrants[entrant].submission:
        is_timeout = results.outcomes(entrant) == TIMEOUT_CODE
        for row, repeat in _in_stored_order(results, is_timeout):
            found[row, repeat] = is_forfeit(results.loss(entrant, row, repeat))
    return found


def _in_stored_order(results: Results, is_chosen: np.ndarray) -> list[list[int]]:
    """Rows and repeats, so that each record of the journal is read about once."""
    return sorted(np.argwhere(is_chosen).tolist(), key=lambda game: results.plan.slots[game[0]])


def _cause(fault: GameResult) -> str:
    """An exit code says little, so the exception that a runtime printed is added."""
    what = _WHEN.sub("", fault.message)
    errors = _EXCEPTION.findall(fault.stderr) if fault.outcome is Outcome.CRASHED else []
    if errors and errors[-1] not in what:
        return f"{what}: {printable(errors[-1])[:_LONGEST_EXCEPTION]}"
    return what


def _first_error(build_output: str) -> str:
    lines = [line.strip() for line in build_output.splitlines() if line.strip()]
    return next((line for line in lines if "error" in line.lower()), lines[0] if lines else "")
