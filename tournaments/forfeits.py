"""The games that submissions lose unplayed: for want of a build, or after only timing out."""

from collections.abc import Iterator

import numpy as np

from mazekit.game.result import TIMEOUT_CODE, GameResult, Outcome, Reason
from mazekit.players.entrants.entrant import Entrant
from mazekit.tournaments.execution.batches import BatchResult, GameRange, lost_games
from mazekit.tournaments.setup.plan import Plan
from mazekit.tournaments.storage.results import Results

TRIAL_GAMES = 3
UNBUILT = GameResult(0, Outcome.CRASHED, "it did not build")
FORFEITED = GameResult(
    0,
    Outcome.TIMEOUT,
    f"forfeited: it ran out of time in its first {TRIAL_GAMES} games",
    reason=Reason.FORFEIT,
)


def pending_trials(results: Results) -> Iterator[tuple[Entrant, list[GameRange]]]:
    """Submissions play these before any other game, so that no job count decides a forfeit."""
    plan, trials = results.plan, _trials(results.plan)
    for at, entrant in enumerate(plan.entrants):
        if entrant.submission and entrant.submission.is_built:
            is_played = results.is_played(at)[plan.first_rows]
            games = (game for game in trials if not is_played[game])
            yield entrant, [GameRange(s, plan.distinct[s], range(r, r + 1)) for s, r in games]


def forfeited_games(results: Results) -> Iterator[BatchResult]:
    """Once the trials are played."""
    for at, entrant in enumerate(results.plan.entrants):
        if not entrant.submission or not results.count_pending(at):
            continue
        only_timed_out = np.all(results.outcomes(at)[results.is_played(at)] == TIMEOUT_CODE)
        if entrant.submission.is_built and not only_timed_out:
            continue
        loss = FORFEITED if entrant.submission.is_built else UNBUILT
        pieces = [lost_games(games, loss, results.plan.limits) for games in results.pending(at)]
        yield BatchResult(entrant.name, pieces, 0)


def _trials(plan: Plan) -> list[tuple[int, int]]:
    """The first games on the smallest boards, as (slot, repeat)."""
    slots = sorted(range(len(plan.distinct)), key=lambda slot: plan.distinct[slot].size)
    repeats = range(min(plan.games, TRIAL_GAMES))
    return [(slot, repeat) for repeat in repeats for slot in slots[:TRIAL_GAMES]][:TRIAL_GAMES]
