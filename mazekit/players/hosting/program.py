"""A user's program as a player: a new process for each game, over the contest protocol."""

import contextlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from mazekit.game.board import Board
from mazekit.game.recording import Recording
from mazekit.game.result import GameResult, Limits, Outcome, PlayerError
from mazekit.game.seeds import GameSeeds
from mazekit.players.hosting import janitor
from mazekit.players.hosting.child import Child
from mazekit.players.hosting.folder_copy import FolderCopy
from mazekit.players.hosting.process_runner import Attempt, ProcessRunner
from mazekit.protocol.judge import judge_game


class ProgramRunner(ProcessRunner):
    def __init__(
        self, command: Sequence[str], folder: Path, limits: Limits, echo: bool, in_copy: bool
    ) -> None:
        """With `in_copy`, each game runs in a copy of the folder that no other game has touched."""
        super().__init__(limits, echo)
        self._command, self._folder, self._copy = command, folder, None
        if in_copy:
            self._copy = FolderCopy(folder, janitor.scratch_folder(self._tag))
            self._command, self._folder = self._copy.adapted(command), self._copy.path
            self._environment[b"TMPDIR"] = bytes(self._copy.temporary)
            self._environment[b"PWD"] = bytes(self._copy.path)

    def _attempt(self, board: Board, seeds: GameSeeds, recording: Recording) -> Attempt:
        if self._copy:
            self._copy.restore()
        self._environment[b"MAZE_SEED"] = b"%d" % seeds.player
        child = Child(self._command, self._folder, self._environment, self.limits, self._echo)
        try:
            child.stderr.record_into(recording)
            link, most = child.link, self.limits.max_queries
            result, last_message = judge_game(
                board, seeds.dice_key, most, link.ask, link.run_compiled, recording=recording
            )
            result = self._finish(child, result, last_message)
        finally:
            child.stop()
        if result.message:
            result = replace(result, stderr=child.take_stderr())
        return Attempt(result, child.was_killed_from_outside)

    def _finish(self, child: Child, result: GameResult, last_message: bytes) -> GameResult:
        if result.outcome is Outcome.SOLVED:
            try:
                child.meter.check_peak_memory()
            except PlayerError as error:
                return GameResult(result.queries, error.outcome, str(error))
            with contextlib.suppress(PlayerError):
                child.link.send(last_message)
                child.let_finish()
        return result

    def tidy(self) -> None:
        janitor.kill_tagged(self._tag)

    def close(self) -> None:
        janitor.sweep(self._tag)
