"""A user's class or object as a player. It lives in a host process, replaced whenever it dies."""

import json
import pickle
import sys
from dataclasses import replace
from typing import Any

from mazekit.errors import InputError, InternalError
from mazekit.files import MEGABYTE
from mazekit.game.board import Board
from mazekit.game.recording import Recording
from mazekit.game.result import GameResult, Limits, Outcome, PlayerError
from mazekit.game.seeds import GameSeeds
from mazekit.players.entrants.loading import Source
from mazekit.players.fingerprint.opened_files import Opened
from mazekit.players.hosting import janitor
from mazekit.players.hosting.child import Child
from mazekit.players.hosting.generators import HASH_SEED
from mazekit.players.hosting.meter import OutOfMemory
from mazekit.players.hosting.process_runner import PROBE_PARENT, Attempt, ProcessRunner
from mazekit.players.hosting.shared_choices import SharedChoices, unnamed_file

_HOST = sys.executable, "-P", "-m", "mazekit.players.hosting.host"
# Importing is not part of a game; this allows for a first compile and for heavy libraries.
_LOADING_SECONDS, _LOADING_MEGABYTES = 60, 8192


class ClassRunner(ProcessRunner):
    def __init__(
        self, source: Source, limits: Limits, echo: bool, reports_files: bool = False
    ) -> None:
        super().__init__(limits, echo)
        self._source, self._reports_files = source, reports_files
        self._environment.setdefault(b"OPENBLAS_NUM_THREADS", b"1")
        self._environment[b"PYTHONHASHSEED"] = HASH_SEED.encode()
        self._loading_limits = Limits(
            seconds=_LOADING_SECONDS, megabytes=max(_LOADING_MEGABYTES, limits.megabytes)
        )
        self._host: Child | None = None
        self.opened: set[Opened] = set()
        """The files that the player has opened, if `reports_files`."""

    def start(self) -> Child:
        """Load the player, or raise `InputError`."""
        self._board_sent: Board | None = None
        self._is_used = self._wants_kernels = False
        with unnamed_file() as source, unnamed_file() as choices:
            pickle.dump(self._source, source)
            source.seek(0)
            self._choices = SharedChoices(choices.fileno(), self.limits.max_queries)
            shared = source.fileno(), choices.fileno()
            command = [*(PROBE_PARENT if self._reports_files else ()), *_HOST, *map(str, shared)]
            host = Child(command, None, self._environment, self.limits, self._echo, shared)
        self._host = host
        self._have_host_prepare(host, [self.limits.max_queries, self._reports_files])
        try:
            refusal = self._answer(host).get("refusal")
        except PlayerError as error:
            refusal = f"{self._source}: while loading, {error}\n{host.take_stderr()}"
        if refusal:
            self.close()
            raise InputError(refusal.rstrip())
        host.take_stderr()
        return host

    def _have_host_prepare(self, host: Child, request: object) -> None:
        """A step in which only our own code runs."""
        host.measure_anew(self._loading_limits, 0)
        try:
            host.link.send(json.dumps(request).encode() + b"\n")
            self._own_bytes: int = self._answer(host)["own_bytes"]
        except PlayerError as error:
            raise self._failure(f"{error}\n{host.take_stderr()}") from None

    def _answer(self, host: Child) -> dict[str, Any]:
        while "opened" in (answer := json.loads(host.link.line())):
            self.opened.add(Opened(*answer["opened"]))
        if "failure" in answer:
            raise self._failure(answer["failure"])
        return dict(answer)

    def _failure(self, cause: str) -> InternalError:
        self.close()
        return InternalError(f"the process that hosts {self._source} failed: {cause.rstrip()}")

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
        host.stderr.record_into(recording, marked=True)
        try:
            outcome, message = self._ask_for_game(host, board, seeds, recording.stderr is not None)
            is_doubtful = False
        except PlayerError as error:
            self.close()
            outcome, message = error.outcome, f"expected a choice, but {error}"
            # The memory may be what earlier games left behind, which a contest would not charge.
            inherited = was_used and isinstance(error, OutOfMemory)
            is_doubtful = inherited or host.was_killed_from_outside
        except BaseException:
            self.close()
            raise
        finally:
            recording.choices += (choices := self._choices.take())
        result, stderr = GameResult(len(choices), outcome, message), host.take_stderr()
        return Attempt(replace(result, stderr=stderr) if message else result, is_doubtful)

    def _ask_for_game(
        self, host: Child, board: Board, seeds: GameSeeds, marks_queries: bool
    ) -> tuple[Outcome, str]:
        fields = None if board is self._board_sent else (board.rows, board.target, board.start)
        self._board_sent = board
        host.measure_anew(self.limits, self._own_bytes)
        host.link.send(json.dumps([fields, *seeds, marks_queries]).encode() + b"\n")
        outcome, message, peak_bytes, self._wants_kernels = self._answer(host)["game"]
        if peak_bytes > self.limits.megabytes * MEGABYTE:
            raise OutOfMemory(self.limits.megabytes)
        return Outcome(outcome), message

    def close(self) -> None:
        if self._host:
            self._host.stop()
            self._host = None
        janitor.kill_tagged(self._tag)
