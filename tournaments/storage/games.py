"""Single games of a run: one move by move, and the first that was lost by a fault."""

from typing import NamedTuple

from mazekit.errors import InputError, counted
from mazekit.game.board import Board
from mazekit.game.result import QUERY_LIMIT_CODE, GameResult, Limits, Outcome, Recording
from mazekit.game.seeds import GameSeeds, game_seeds
from mazekit.players.crashes import crash_place
from mazekit.players.entrants.entrant import Entrant
from mazekit.progress import Silent
from mazekit.tournaments.storage.results import Results


class StoredGame(NamedTuple):
    """Picklable, so that a worker can play it again."""

    entrant: Entrant
    board: Board
    seeds: GameSeeds
    limits: Limits
    result: GameResult
    stored_choices: bytes | None
    """None for the quickest built-ins, for runs of format 1, and once a journal is full."""

    def choices(self, most: int | None = None) -> bytes:
        """`2 * coin + die` for each query, or for the first `most`."""
        if self.stored_choices is not None:
            return self.stored_choices[:most]
        result, limits, recording = self.result, self.limits, Recording()
        if most is not None and most < result.queries:
            result = GameResult(most, Outcome.QUERY_LIMIT)
            limits = Limits(most, limits.seconds, limits.megabytes)
        with self.entrant.ready([self.board], Silent()).runner(limits) as runner:
            again = runner.play(self.board, self.seeds, recording)
        if not have_same_end(result, again):
            raise InputError(
                f"the run holds no moves of this game of {self.entrant.name}, and it does not "
                f"repeat: it was {_in_words(result)}, and is now {_in_words(again)}"
            )
        return bytes(recording.choices)


def stored_game(results: Results, entrant: int, row: int, repeat: int) -> StoredGame | None:
    """None if it has not been played."""
    if (result := results.result(entrant, row, repeat)) is None:
        return None
    plan = results.plan
    board, choices = plan.boards[row].board, results.choices(entrant, row, repeat)
    seeds = game_seeds(plan.seed, board, repeat)
    return StoredGame(plan.entrants[entrant], board, seeds, plan.limits, result, choices)


def place_of(results: Results, strategy: str, board: str, repeat: int) -> str:
    """Where that game crashed, if it did. A class is not kept waiting for its debug builds."""
    plan = results.plan
    entrant, row = plan.entrant_index(strategy), plan.row_of(board)
    player, played_on = plan.entrants[entrant], plan.boards[row].board
    if player.submission or not (result := results.result(entrant, row, repeat)):
        return ""
    seeds = game_seeds(plan.seed, played_on, repeat)
    return crash_place(player, played_on, seeds, plan.limits, result)


def have_same_end(stored: GameResult, again: GameResult) -> bool:
    """Format 1 has no reliable count for a game that was lost by a fault."""
    is_fault = stored.outcome not in (Outcome.SOLVED, Outcome.QUERY_LIMIT)
    return stored.outcome is again.outcome and (is_fault or stored.queries == again.queries)


def _in_words(result: GameResult) -> str:
    return f"{result.outcome} after {counted(result.queries, 'query', 'queries')}"


class Fault(NamedTuple):
    strategy: str
    board: str
    repeat: int
    result: GameResult


def first_fault(results: Results) -> Fault | None:
    """Once every game before it is played, so that it is the same for any number of workers."""
    plan = results.plan
    for entrant, name in enumerate(plan.names):
        is_played = results.is_played(entrant)[plan.first_rows]
        is_open = ~is_played | (results.outcomes(entrant)[plan.first_rows] > QUERY_LIMIT_CODE)
        if is_open.any():
            slot, repeat = divmod(int(is_open.argmax()), plan.games)
            if not is_played[slot, repeat]:
                return None
            row = int(plan.first_rows[slot])
            return Fault(name, plan.boards[row].name, repeat, results.loss(entrant, row, repeat))
    return None
