"""A user's class or object as a player. It lives in a host process, replaced whenever it dies."""

import json
import math
import os
import pickle
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from mazekit.errors import InputError, InternalError
from mazekit.files import MEGABYTE, cache_folder
from mazekit.game.board import Board
from mazekit.game.result import GameResult, Limits, PlayerError, Recording
from mazekit.game.seeds import GameSeeds
from mazekit.players.digests import package_folders
from mazekit.players.entrants.loading import Code
from mazekit.players.hosting import janitor
from mazekit.players.hosting.child import Child
from mazekit.players.hosting.host import SharedChoices, unnamed_file
from mazekit.players.hosting.launch import Launch
from mazekit.players.hosting.meter import OutOfMemory, Usage
from mazekit.players.hosting.runner import Attempt, ProcessRunner
from mazekit.players.hosting.sandbox import Sandbox
from mazekit.players.hosting.seeding import HASH_SEED

_HOST = sys.executable, "-P", "-m", "mazekit.players.hosting.host"
# Importing is not part of a game; this allows for a first compile and for heavy libraries.
_LOADING_SECONDS, _LOADING_MEGABYTES = 60, 8192


class ClassRunner(ProcessRunner):
    def __init__(self, code: Code, limits: Limits, echo: bool, shown: list[Path] | None) -> None:
        """Given the files that it is `shown`, it plays in a sandbox."""
        super().__init__(limits, echo)
        self._code, self._sandbox = code, None
        if shown is not None:
            ours = filter(Path.exists, [*package_folders(), cache_folder().absolute() / "kernels"])
            self._sandbox = Sandbox((*shown, *ours))
        self._loading_limits = Limits(
            seconds=_LOADING_SECONDS, megabytes=max(_LOADING_MEGABYTES, limits.megabytes)
        )
        self._host: Child | None = None

    def start(self) -> Child:
        """Load the player, or raise `InputError`."""
        self._board_sent: Board | None = None
        self._is_used = self._wants_kernels = False
        with unnamed_file() as code, unnamed_file() as choices:
            pickle.dump(self._code, code)
            code.seek(0)
            self._choices = SharedChoices(choices.fileno(), self.limits.max_queries)
            shared = code.fileno(), choices.fileno()
            launch = Launch.of([*_HOST, *map(str, shared)], Path.cwd(), self._sandbox, self._tag)
            launch = launch.with_variables(
                OPENBLAS_NUM_THREADS=os.environ.get("OPENBLAS_NUM_THREADS", "1"),
                PYTHONHASHSEED=HASH_SEED,
                MAZE_CACHE_DIR=str(cache_folder().absolute()),
            )
            host = Child(launch, self.limits, self._echo, shared)
        self._host = host
        self._have_host_prepare(host, self.limits.max_queries)
        try:
            refusal = self._answer(host).get("refusal")
        except PlayerError as error:
            refusal = f"{self._code}: while loading, {error}\n{host.last_words()}"
        if refusal:
            self.close()
            raise InputError(refusal.rstrip())
        host.last_words()
        return host

    def _have_host_prepare(self, host: Child, request: object) -> None:
        """A step in which only our own code runs."""
        host.measure_anew(self._loading_limits, 0)
        try:
            host.link.send(json.dumps(request).encode() + b"\n")
            self._own_bytes: int = self._answer(host)["own_bytes"]
        except PlayerError as error:
            raise self._failure(f"{error}\n{host.last_words()}") from None

    def _answer(self, host: Child) -> dict[str, Any]:
        answer = json.loads(host.link.line())
        if "failure" in answer:
            raise self._failure(answer["failure"])
        return dict(answer)

    def _failure(self, cause: str) -> InternalError:
        self.close()
        return InternalError(f"the process that hosts {self._code} failed: {cause.rstrip()}")

    def _ready_host(self) -> Child:
        if self._host and self._host.has_ended():
            self.close()  # it died between games, which is not this game's fault
        host = self._host or self.start()
        if self._wants_kernels:
            self._have_host_prepare(host, None)
            self._wants_kernels = False
        return host

    def _attempt(self, board: Board, seeds: GameSeeds, recording: Recording) -> Attempt:
        host = self._ready_host()
        was_used, self._is_used = self._is_used, True
        self._choices.clear()
        host.stderr.start_game(recording, marked=True)
        try:
            ending, usage = self._ask_for_game(host, board, seeds, recording.stderr is not None)
            is_doubtful = False
        except PlayerError as error:
            host.meter.read()
            self.close()
            ending = error.as_result(0, "expected a choice, but ")
            # Of a host that died, only what the last tick saw is known.
            used = host.meter.cpu_seconds, host.meter.peak_bytes / MEGABYTE
            usage = Usage(*(figure or math.nan for figure in used))
            # The memory may be what earlier games left behind, which a contest would not charge.
            inherited = was_used and isinstance(error, OutOfMemory)
            is_doubtful = inherited or host.was_killed_from_outside
        except BaseException:
            self.close()
            raise
        finally:
            choices = self._choices.take()
            recording.choices += choices
            stderr = host.last_words()
        result = replace(ending, queries=len(choices), stderr=stderr if ending.message else "")
        return Attempt(result, usage, is_doubtful)

    def _ask_for_game(
        self, host: Child, board: Board, seeds: GameSeeds, marks_queries: bool
    ) -> tuple[GameResult, Usage]:
        fields = None if board is self._board_sent else (board.rows, board.target, board.start)
        self._board_sent = board
        host.measure_anew(self.limits, self._own_bytes)
        host.link.send(json.dumps([fields, *seeds, marks_queries]).encode() + b"\n")
        answer = self._answer(host)
        self._wants_kernels = answer["wants_kernels"]
        peak_bytes = max(answer["peak_bytes"], host.meter.peak_bytes)
        if peak_bytes > self.limits.megabytes * MEGABYTE:
            raise OutOfMemory(self.limits.megabytes)
        usage = Usage(max(answer["cpu_seconds"], host.meter.cpu_seconds), peak_bytes / MEGABYTE)
        return msgspec.convert(answer["result"], GameResult), usage

    def close(self) -> None:
        if self._host:
            self._host.stop()
            self._host = None
        janitor.kill_tagged(self._tag)
