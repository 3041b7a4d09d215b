"""Why an entrant lost games by its own fault: by crashes, time-outs and protocol errors."""

import re
from pathlib import Path

import numpy as np

from mazekit.game.result import OUTCOMES
from mazekit.game.result_arrays import QUERY_LIMIT_CODE
from mazekit.tournaments.reports.commands import replay_command
from mazekit.tournaments.review.findings import FaultExample, FaultKind
from mazekit.tournaments.storage.results import Results

_GAMES_READ = 200
_CAUSES_EACH = 3


def fault_kinds(run: Path, results: Results, entrant: int) -> list[FaultKind]:
    """The commonest first."""
    outcomes = results.outcomes(entrant)
    kinds = [
        FaultKind(OUTCOMES[code], len(games), _causes(run, results, entrant, games[:_GAMES_READ]))
        for code in range(QUERY_LIMIT_CODE + 1, len(OUTCOMES))
        if (games := np.argwhere(outcomes == code).tolist())
    ]
    return sorted(kinds, key=lambda kind: -kind.games)


def _causes(
    run: Path, results: Results, entrant: int, games: list[list[int]]
) -> list[FaultExample]:
    """A game for each message, where messages that differ only in their numbers are one."""
    plan, causes = results.plan, dict[str, FaultExample]()
    for row, repeat in games:
        loss, board = results.loss(entrant, row, repeat), plan.boards[row].name
        cause = re.sub(r"\d+", "", loss.message.partition(", but ")[2] or loss.message)
        command = replay_command(run, plan.names[entrant], board, repeat)
        causes.setdefault(cause, FaultExample(board, repeat, loss.message, loss.stderr, command))
    return list(causes.values())[:_CAUSES_EACH]
