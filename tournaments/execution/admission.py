"""Getting every entrant checked and compiled before the first game."""

import operator
from functools import partial

from mazekit.game.board import Board
from mazekit.game.trace import trace_of_choices
from mazekit.kernels.jit import has_new_kernels
from mazekit.players.entrants.entrant import BuiltinEntrant, Entrant
from mazekit.progress import Progress, Silent
from mazekit.strategies.builtins import Pace
from mazekit.tournaments.execution.pool import LocalPool
from mazekit.tournaments.execution.workers import parallel_map
from mazekit.tournaments.setup.plan import Plan


def checked_entrants(plan: Plan, jobs: int | None, progress: Progress) -> tuple[Entrant, ...]:
    """Users' entrants come first: their mistakes should not wait for a built-in to compile."""
    boards = plan.distinct
    builtins = [entrant for entrant in plan.entrants if isinstance(entrant, BuiltinEntrant)]
    users = [entrant for entrant in plan.entrants if entrant not in builtins]
    checked = {entrant.name: entrant.admitted(boards, progress) for entrant in users}
    for entrant in builtins:
        entrant.ready(boards, progress)
    if has_new_kernels() and len(builtins) > 1:
        progress.note("Compiling the built-ins; later runs start at once.")
        _compile_side_by_side(builtins, plan, jobs)
    checked |= {entrant.name: entrant.admitted(boards[:1], progress) for entrant in builtins}
    return tuple(checked[name] for name in plan.names)


def _compile_side_by_side(builtins: list[BuiltinEntrant], plan: Plan, jobs: int | None) -> None:
    """In reverse: the strongest are listed last, and take the longest to compile."""
    tasks = [partial(_compile, entrant, plan.distinct[0]) for entrant in reversed(builtins)]
    with LocalPool(jobs) as pool:
        list(parallel_map(operator.call, tasks, pool))


def _compile(entrant: BuiltinEntrant, board: Board) -> bool:
    entrant.admitted([board], Silent())
    if entrant.pace is Pace.COMPILED:  # these come last, and the report will trace some games
        trace_of_choices(board, 0, b"")
    return True
