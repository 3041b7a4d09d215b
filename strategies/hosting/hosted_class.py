"""A user's class as a player. It lives in a host process, replaced whenever it dies."""

import json
import os
import sys
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from mazekit.errors import InputError
from mazekit.files import MEGABYTE
from mazekit.game.board import Board
from mazekit.game.recording import Recording
from mazekit.game.result import GameResult, Limits, Outcome, PlayerError
from mazekit.game.seeds import GameSeeds
from mazekit.strategies.hosting import janitor
from mazekit.strategies.hosting.child import Child
from mazekit.strategies.hosting.meter import out_of_memory
from mazekit.strategies.runner import GameRunner

# Importing is not part of a game; this allows for a first compile and for heavy libraries.
_LOADING_LIMITS = Limits(seconds=60, megabytes=8192)


class ClassRunner(GameRunner):
    def __init__(
        self,
        path: Path,
        class_name: str,
        parameters: Mapping[str, object],
        limits: Limits,
        echo: bool,
    ) -> None:
        super().__init__(limits)
        self._path, self._echo = path, echo
        host = [sys.executable, "-P", "-m", "mazekit.strategies.hosting.host"]
        self._command = [*host, str(path), class_name, json.dumps(dict(parameters))]
        self._tag = janitor.player_tag()
        self._host: Child | None = None
        self._board_sent: Board | None = None
        self._resident = 0
        self.files: list[str] = []
        """The class's file and the modules that it imports from its folder, relative to that."""

    def start(self) -> Child:
        """Load the class, or raise `InputError`."""
        ours = {janitor.TAG_VARIABLE.encode(): self._tag.encode(), b"PYTHONHASHSEED": b"0"}
        environment = {b"OPENBLAS_NUM_THREADS": b"1", **os.environb, **ours}
        self._host = host = Child(self._command, None, environment, _LOADING_LIMITS, self._echo)
        try:
            loaded = json.loads(host.link.line())
        except PlayerError as error:
            loaded = {"error": f"{self._path}: while loading, {error}\n{host.take_stderr()}"}
        if "error" in loaded:
            self.close()
            raise InputError(loaded["error"].rstrip())
        host.take_stderr()
        self._board_sent, self._resident, self.files = None, loaded["resident"], loaded["files"]
        return host

    def play(
        self, board: Board, seeds: GameSeeds, recording: Recording | None = None
    ) -> GameResult:
        record = recording.choices.append if recording else None
        if self._host and self._host.has_ended():
            self.close()  # it died between games, which is not this game's fault
        host = self._host or self.start()
        host.measure_anew(self.limits, self._resident)
        fields = None if board is self._board_sent else (board.rows, board.target, board.start)
        self._board_sent = board
        request = fields, *seeds, self.limits.max_queries, record is not None
        queries = 0
        try:
            host.link.send(json.dumps(request).encode() + b"\n")
            while isinstance(answer := json.loads(host.link.line()), int) and record:
                record(answer)
                queries += 1
            queries, outcome, message, peak_bytes = answer
            if peak_bytes > self.limits.megabytes * MEGABYTE:
                raise out_of_memory(self.limits.megabytes)
        except PlayerError as error:
            lost = GameResult(queries, error.outcome, f"expected a choice, but {error}")
            self.close()
            return replace(lost, stderr=host.take_stderr())
        stderr = host.take_stderr()
        return GameResult(queries, Outcome(outcome), message, stderr if message else "")

    def close(self) -> None:
        if self._host:
            self._host.stop()
            self._host = None
            janitor.sweep(self._tag)
