"""An entrant's lost games, summed up."""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazekit.errors import plain_output
from mazekit.game.result import (
    OUTCOMES,
    QUERY_LIMIT_CODE,
    SOLVED_CODE,
    TIMEOUT_CODE,
    GameResult,
    Outcome,
    Reason,
    out_of_queries,
)
from mazekit.tournaments.analysis.leaderboard import is_unbuilt
from mazekit.tournaments.storage.results import Results

_WHEN = re.compile(r"^(query [,\d]+: )?(expected [^,]*, but (?=it ))?")
_EXCEPTION = re.compile(
    r"^(?:Exception in thread \S+ )?(\S*(?:Error|Exception|panic)\b.*)"
    r"|(Assertion .* failed)|what\(\): +(.*)",
    re.M,
)
_LONGEST_EXCEPTION = 200
_PYTHON_FRAME = re.compile(r'^ +File "(?:[^"\n]*/)?([^"/\n]*)", line (\d+)', re.M)
_OTHER_FRAME = re.compile(r"\b(\w+\.(?:c|cc|cpp|h|hpp|rs|go|java|kt|js)):(\d+)")
# An index or an address differs from game to game, but an exit code is part of the cause.
_VARYING_NUMBER = re.compile(r"(?<!code )-?\b(?:0x[0-9a-f]+|\d+)\b")


class Cause(NamedTuple):
    """Games that were lost the same way."""

    outcome: Outcome
    text: str
    games: NDArray[np.intp]
    """The row and the repeat of each, in order."""


class Losses(NamedTuple):
    games: int
    """All that it has, won or lost."""
    by_outcome: dict[Outcome, int]
    """Of the games that it played."""
    forfeited: int
    build_error: str | None
    """The first error of a build that failed. Then it played none, and lost all."""
    mean_of_wins: float | None
    causes: list[Cause]
    """Of the games that it played; the commonest first."""
    has_moved: bool
    """Whether it completed a query in any game."""

    @property
    def is_unbuilt(self) -> bool:
        return self.build_error is not None

    @property
    def faults(self) -> list[Cause]:
        """The causes but the query limit."""
        return [cause for cause in self.causes if cause.outcome is not Outcome.QUERY_LIMIT]

    @property
    def total(self) -> int:
        return self.games if self.is_unbuilt else sum(self.by_outcome.values()) + self.forfeited


def count_lost(results: Results, entrant: int) -> int:
    """In a run that has all its games."""
    return int(np.count_nonzero(results.outcomes(entrant) != SOLVED_CODE))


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
            build_error=first_error(player.submission.build_output),
            mean_of_wins=None,
            causes=[],
            has_moved=False,
        )
    is_lost = results.is_played(entrant) & ~is_won & ~_forfeits(results, entrant)
    played, is_fault = outcomes[is_lost], is_lost & (outcomes != QUERY_LIMIT_CODE)
    counts = {way: int(np.count_nonzero(played == code)) for code, way in enumerate(OUTCOMES)}
    faults = {
        (row, repeat): results.loss(entrant, row, repeat)
        for row, repeat in _in_stored_order(results, is_fault)
    }
    causes = _causes(faults)
    if counts[Outcome.QUERY_LIMIT]:
        message = out_of_queries(results.plan.limits).message
        causes.append(Cause(Outcome.QUERY_LIMIT, message, np.argwhere(is_lost & ~is_fault)))
    return Losses(
        games=games,
        by_outcome={outcome: count for outcome, count in counts.items() if count},
        forfeited=games - int(is_won.sum()) - sum(counts.values()),
        build_error=None,
        mean_of_wins=float(results.queries(entrant)[is_won].mean()) if is_won.any() else None,
        causes=sorted(causes, key=lambda cause: -len(cause.games)),
        has_moved=bool(is_won.any() or counts[Outcome.QUERY_LIMIT])
        or any(fault.queries for fault in faults.values()),
    )


def _forfeits(results: Results, entrant: int) -> np.ndarray:
    """By row and repeat: whether a submission lost the game unplayed, after its timeouts."""
    found = np.zeros((len(results.plan.boards), results.plan.games), bool)
    if results.plan.entrants[entrant].submission:
        is_timeout = results.outcomes(entrant) == TIMEOUT_CODE
        for row, repeat in _in_stored_order(results, is_timeout):
            found[row, repeat] = results.loss(entrant, row, repeat).reason is Reason.FORFEIT
    return found


def _in_stored_order(results: Results, is_chosen: np.ndarray) -> list[list[int]]:
    """Rows and repeats, so that each record of the journal is read about once."""
    return sorted(np.argwhere(is_chosen).tolist(), key=lambda game: results.plan.slots[game[0]])


def _causes(faults: dict[tuple[int, int], GameResult]) -> list[Cause]:
    games: dict[tuple[Outcome, str, str], list[tuple[int, int]]] = {}
    for game in sorted(faults):
        what, where = what_and_where(faults[game])
        key = faults[game].outcome, _VARYING_NUMBER.sub("", what), where
        games.setdefault(key, []).append(game)
    return [
        Cause(key[0], _described(faults[alike[0]]), np.array(alike)) for key, alike in games.items()
    ]


def _described(fault: GameResult) -> str:
    what, where = what_and_where(fault)
    return f"{what} ({where})" if where else what


def what_and_where(fault: GameResult) -> tuple[str, str]:
    """An exit code says little, so the exception and the line that a runtime printed are added."""
    what = _WHEN.sub("", fault.message).rstrip(": ")
    if fault.outcome is not Outcome.CRASHED:
        return what, ""
    written = plain_output(fault.stderr)
    errors = ["".join(groups) for groups in _EXCEPTION.findall(written)]
    if errors and errors[-1] not in what:
        what += f": {errors[-1][:_LONGEST_EXCEPTION]}"
    # Python prints the innermost frame last, and the other languages first.
    frames = _PYTHON_FRAME.findall(written)[::-1] or _OTHER_FRAME.findall(written)
    return what, ":".join(frames[0]) if frames else ""


def first_error(build_output: str) -> str:
    lines = [line.strip() for line in build_output.splitlines() if line.strip()]
    return next((line for line in lines if "error" in line.lower()), lines[0] if lines else "")
