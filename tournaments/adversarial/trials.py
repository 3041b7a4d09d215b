"""What the adversarial search asks of whoever can play games. It knows no strategy itself."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from mazekit.game.board import Board
from mazekit.tournaments.adversarial.result import Failure


class Trial(NamedTuple):
    board: Board
    repeats: range


class Scorer(Protocol):
    queries_played: int

    def scores(self, trials: Sequence[Trial]) -> list[NDArray[np.float64]] | Failure:
        """Each game's score, higher being worse for the victim; or the first game that it loses."""

    def first_failure(self, trials: Sequence[Trial]) -> Failure | None: ...
