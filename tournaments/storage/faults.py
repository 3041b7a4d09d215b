"""A run's first crash, timeout or protocol error."""

from typing import NamedTuple

from mazekit.game.result import GameResult
from mazekit.game.result_arrays import QUERY_LIMIT_CODE
from mazekit.tournaments.storage.results import Results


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
