"""Why an entrant lost games by its own fault: by crashes, time-outs and protocol errors."""

import re

import numpy as np

from mazekit.game.result import OUTCOMES, QUERY_LIMIT_CODE
from mazekit.tournaments.review.findings import FaultExample, FaultKind
from mazekit.tournaments.storage.results import Results

_GAMES_READ = 200
_CAUSES_EACH = 3


def fault_kinds(results: Results, entrant: int) -> list[FaultKind]:
    """The commonest first."""
    outcomes = results.outcomes(entrant)
    kinds = [
        FaultKind(OUTCOMES[code], len(games), _causes(results, entrant, games[:_GAMES_READ]))
        for code in range(QUERY_LIMIT_CODE + 1, len(OUTCOMES))
        if (games := np.argwhere(outcomes == code).tolist())
    ]
    return sorted(kinds, key=lambda kind: -kind.games)


def _causes(results: Results, entrant: int, games: list[list[int]]) -> list[FaultExample]:
    """A game for each message, where messages that differ only in their numbers are one."""
    plan, causes = results.plan, dict[str, FaultExample]()
    for row, repeat in games:
        loss, board = results.loss(entrant, row, repeat), plan.boards[row].name
        cause = re.sub(r"\d+", "", loss.message.partition(", but ")[2] or loss.message)
        causes.setdefault(cause, FaultExample(board, repeat, loss.message, loss.stderr))
    return list(causes.values())[:_CAUSES_EACH]
