"""What the runners of programs and of classes have in common."""

import os
from abc import abstractmethod
from typing import NamedTuple

import numpy as np

from mazekit.game.board import Board
from mazekit.game.recording import Recording
from mazekit.game.result import GameResult, Limits
from mazekit.game.result_arrays import GameResults
from mazekit.game.seeds import GameSeeds
from mazekit.players.hosting import janitor
from mazekit.players.hosting.generators import HASH_SEED
from mazekit.players.hosting.meter import Usage
from mazekit.players.hosting.runner import GameRunner


class Attempt(NamedTuple):
    result: GameResult
    usage: Usage
    is_doubtful: bool = False
    """It was lost in a way that need not be this game's fault."""


class ProcessRunner(GameRunner):
    def __init__(self, limits: Limits, echo: bool) -> None:
        super().__init__(limits)
        self._echo = echo
        self._tag = janitor.player_tag()
        self._variables = {"PYTHONHASHSEED": os.environ.get("PYTHONHASHSEED", HASH_SEED)}
        self._usages: list[Usage] = []

    @abstractmethod
    def _attempt(self, board: Board, seeds: GameSeeds, recording: Recording) -> Attempt:
        """After a doubtful attempt, the next one has a new process."""

    def play(
        self, board: Board, seeds: GameSeeds, recording: Recording | None = None
    ) -> GameResult:
        recording = recording or Recording()
        attempt = self._attempt(board, seeds, recording)
        if attempt.is_doubtful and not self._echo:  # whoever watches a game wants that very one
            recording.choices.clear()
            if recording.stderr:
                recording.stderr.clear()
            attempt = self._attempt(board, seeds, recording)
        self._usages.append(attempt.usage)
        return attempt.result

    def play_repeats(self, board: Board, seed: int, repeats: range, deadline: float) -> GameResults:
        self._usages.clear()
        played = super().play_repeats(board, seed, repeats, deadline)
        return played._replace(resources=np.array(self._usages, np.float32))
