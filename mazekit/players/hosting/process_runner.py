"""What the runners of programs and of classes have in common."""

import os
from abc import abstractmethod
from typing import NamedTuple

from mazekit.game.board import Board
from mazekit.game.recording import Recording
from mazekit.game.result import GameResult, Limits
from mazekit.game.seeds import GameSeeds
from mazekit.players.hosting import janitor
from mazekit.players.hosting.generators import HASH_SEED
from mazekit.players.hosting.runner import GameRunner

PROBE_PARENT = "/bin/sh", "-c", '"$@"; exit', "maze-probe"
"""Starts a probe game's player. No worker does, and a player may kill its parent."""


class Attempt(NamedTuple):
    result: GameResult
    is_doubtful: bool = False
    """It was lost in a way that need not be this game's fault."""


class ProcessRunner(GameRunner):
    def __init__(self, limits: Limits, echo: bool) -> None:
        super().__init__(limits)
        self._echo = echo
        self._tag = janitor.player_tag()
        self._environment = {
            b"PYTHONHASHSEED": HASH_SEED.encode(),
            **os.environb,
            janitor.TAG_VARIABLE.encode(): self._tag.encode(),
        }

    @abstractmethod
    def _attempt(self, board: Board, seeds: GameSeeds, recording: Recording) -> Attempt:
        """After a doubtful attempt, the next one has a new process."""

    def play(
        self, board: Board, seeds: GameSeeds, recording: Recording | None = None
    ) -> GameResult:
        recording = recording or Recording()
        result, is_doubtful = self._attempt(board, seeds, recording)
        if not is_doubtful or self._echo:  # whoever watches a game wants to see that very one
            return result
        recording.choices.clear()
        if recording.stderr:
            recording.stderr.clear()
        return self._attempt(board, seeds, recording).result
