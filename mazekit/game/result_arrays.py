"""The results of many games, as arrays."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazekit.game.result import OUTCOMES, GameResult, Outcome

SOLVED_CODE = OUTCOMES.index(Outcome.SOLVED)
QUERY_LIMIT_CODE = OUTCOMES.index(Outcome.QUERY_LIMIT)


class GameResults(NamedTuple):
    """Consecutive games. An unsolved one is charged the query limit."""

    queries: NDArray[np.int32]
    outcomes: NDArray[np.uint8]
    faults: dict[int, GameResult]
    """By repeat: the games lost in another way than by the query limit."""
