"""A user's program as a player: a new process for each game, over the contest protocol."""

import contextlib
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from mazekit.game.board import Board
from mazekit.game.recording import Recording
from mazekit.game.result import GameResult, Limits, Outcome, PlayerError
from mazekit.game.seeds import GameSeeds
from mazekit.game.simulate import Recorder
from mazekit.protocol.judge import judge_game
from mazekit.strategies.hosting import janitor
from mazekit.strategies.hosting.child import Child
from mazekit.strategies.runner import GameRunner


class ProgramRunner(GameRunner):
    def __init__(
        self, command: Sequence[str], folder: Path | None, limits: Limits, echo: bool
    ) -> None:
        super().__init__(limits)
        self._command, self._folder, self._echo = command, folder, echo
        self._tag = janitor.player_tag()
        self._environment = {**os.environb, janitor.TAG_VARIABLE.encode(): self._tag.encode()}

    def play(
        self, board: Board, seeds: GameSeeds, recording: Recording | None = None
    ) -> GameResult:
        record = recording.choices.append if recording else None
        self._environment[b"MAZE_SEED"] = b"%d" % seeds.player
        child = Child(self._command, self._folder, self._environment, self.limits, self._echo)
        try:
            result = self._judge(child, board, seeds.luck, record)
        finally:
            child.stop()
        return replace(result, stderr=child.take_stderr()) if result.message else result

    def _judge(self, child: Child, board: Board, luck: int, record: Recorder | None) -> GameResult:
        link, most = child.link, self.limits.max_queries
        result, last_message = judge_game(board, luck, most, link.ask, link.run_compiled, record)
        if result.outcome is Outcome.SOLVED:
            try:
                child.meter.check_peak_memory()
            except PlayerError as error:
                return GameResult(result.queries, error.outcome, str(error))
            with contextlib.suppress(PlayerError):
                link.send(last_message)
                child.let_finish()
        return result

    def tidy(self) -> None:
        janitor.sweep(self._tag)

    def close(self) -> None:
        self.tidy()
