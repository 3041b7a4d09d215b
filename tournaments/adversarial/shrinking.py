"""Taking blocks off a board on which a player fails, for as long as it still fails."""

import numpy as np

from mazekit.game.result import Outcome
from mazekit.generators.layouts import blocks_of, board_of
from mazekit.tournaments.adversarial.result import Failure
from mazekit.tournaments.adversarial.trials import Scorer, Trial

# Every board has its own dice, so a failure that needs some luck takes several games to show.
_GAMES_PER_TRY = 8
_MOST_TRIES = 400
_MOST_FAILURES = {Outcome.TIMEOUT: 12}
"""Each smaller board costs one more failed game, and a timeout is slow to watch."""


class Shrinker:
    """Delta debugging: try to drop all blocks, then each half, each quarter, and so on."""

    def __init__(self, failure: Failure, scorer: Scorer) -> None:
        self.smallest, self._scorer = failure, scorer

    def run(self) -> Failure:
        tries, failures = 0, _MOST_FAILURES.get(self.smallest.result.outcome, _MOST_TRIES)
        chunk = self._blocks()
        while chunk and failures and tries < _MOST_TRIES:
            trials = self._without_chunks(chunk)[: _MOST_TRIES - tries]
            found = self._scorer.first_failure(trials)
            boards = [trial.board for trial in trials]
            tries += boards.index(found.board) + 1 if found else len(trials)
            if found and found.result.outcome is self.smallest.result.outcome:
                self.smallest, failures = found, failures - 1
                chunk = min(chunk, self._blocks())
            else:
                chunk = (chunk + 1) // 2 if chunk > 1 else 0
        return self.smallest

    def _blocks(self) -> int:
        return int(blocks_of(self.smallest.board).sum())

    def _without_chunks(self, chunk: int) -> list[Trial]:
        board, trials = self.smallest.board, []
        cells = np.flatnonzero(blocks_of(board))
        for first in range(0, len(cells), chunk)[:_MOST_TRIES]:
            blocks = blocks_of(board)
            blocks.flat[cells[first : first + chunk]] = False
            trials.append(Trial(board_of(blocks, board.target, board.start), range(_GAMES_PER_TRY)))
        return trials
