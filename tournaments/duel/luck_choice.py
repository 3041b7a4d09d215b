"""Whether taking luck off will shorten a duel. No clock decides it, so that duels repeat."""

import numpy as np

from mazekit.game.result_arrays import SOLVED_CODE
from mazekit.players.entrants.entrant import BuiltinEntrant
from mazekit.tournaments.storage.results import Results

LEAST_GAIN = 2.0
"""Working out the luck of a query takes about as long as a planning player takes to choose it."""

_INSTANT_BUILTINS = ("random", "mover", "greedy", "optimal")
# The champion needs about 6 and `greedy` 45. Its values say little about games as long as those.
_MOST_QUERIES_PER_SIZE = 20


def is_worth_trying(results: Results) -> bool:
    plan = results.plan
    sizes = np.array([[entry.board.size] for entry in plan.boards])
    return all(
        not (isinstance(entrant, BuiltinEntrant) and entrant.builtin in _INSTANT_BUILTINS)
        and (results.outcomes(at) == SOLVED_CODE).all()
        and (results.queries(at) / sizes).mean() <= _MOST_QUERIES_PER_SIZE
        for at, entrant in enumerate(plan.entrants)
    )
