"""An entrant's lost games, summed up."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from mazekit.game.result import OUTCOMES, GameResult, Outcome
from mazekit.game.result_arrays import SOLVED_CODE
from mazekit.tournaments.analysis.leaderboard import is_unbuilt
from mazekit.tournaments.storage.results import Results


class Losses(NamedTuple):
    games: int
    """All that it has, won or lost."""
    by_outcome: dict[Outcome, int]
    """Of the games that it played."""
    forfeited: int
    is_unbuilt: bool
    """Then it played none, and lost all."""
    mean_of_wins: float | None
    cause: str
    """The commonest message of a crash, timeout or protocol error; or the build's first error."""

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
        return Losses(games, {}, 0, True, None, _first_error(player.submission.build_output))
    played = outcomes[~is_won & ~forfeits(results, entrant)]
    counts = {way: int(np.count_nonzero(played == code)) for code, way in enumerate(OUTCOMES)}
    faults = (fault for _, fault in sorted(results.faults[entrant].items()))
    messages = Counter(fault.message for fault in faults if not is_forfeit(fault))
    return Losses(
        games=games,
        by_outcome={outcome: count for outcome, count in counts.items() if count},
        forfeited=games - int(is_won.sum()) - sum(counts.values()),
        is_unbuilt=False,
        mean_of_wins=float(results.queries(entrant)[is_won].mean()) if is_won.any() else None,
        cause=messages.most_common(1)[0][0] if messages else "",
    )


def is_forfeit(result: GameResult) -> bool:
    return result.outcome is Outcome.TIMEOUT and result.message.startswith("forfeited")


def forfeits(results: Results, entrant: int) -> np.ndarray:
    """By row and repeat: whether a submission lost the game unplayed, after its timeouts."""
    found = np.zeros((len(results.plan.boards), results.plan.games), bool)
    if results.plan.entrants[entrant].submission:
        timeouts = np.argwhere(results.outcomes(entrant) == OUTCOMES.index(Outcome.TIMEOUT))
        for row, repeat in timeouts.tolist():
            found[row, repeat] = is_forfeit(results.loss(entrant, row, repeat))
    return found


def _first_error(build_output: str) -> str:
    lines = [line.strip() for line in build_output.splitlines() if line.strip()]
    return next((line for line in lines if "error" in line.lower()), lines[0] if lines else "")
