"""A user's program as a player: a new process for each game, over the contest protocol."""

import contextlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from mazekit.errors import InputError
from mazekit.game.board import Board
from mazekit.game.result import GameResult, Limits, Outcome, PlayerError, Reason, Recording
from mazekit.game.seeds import GameSeeds
from mazekit.players.hosting import janitor
from mazekit.players.hosting.child import Child, Conversation, Launch
from mazekit.players.hosting.folder_copy import FolderCopy
from mazekit.players.hosting.runner import Attempt, ProcessRunner
from mazekit.players.hosting.sandbox import COPY, Sandbox, SandboxedCommand
from mazekit.protocol.judge import judge_game

_MISSING = re.compile(
    r"no ?such ?file|(File|Module|Class)NotFound|cannot find (module|package)", re.IGNORECASE
)


class ProgramRunner(ProcessRunner):
    def __init__(
        self,
        command: Sequence[str],
        folder: Path,
        limits: Limits,
        echo: bool,
        sandbox: Sandbox | None = None,
        start: str | None = None,
        in_copy: bool = False,
        left_out: Mapping[str, str] | None = None,
    ) -> None:
        """With `in_copy`, each game runs in a copy of the folder that no other game has touched.

        So it does with a `start` within the folder, which then holds just the player's files.
        It is an `InputError` if a game looks for one of those that were `left_out`.
        A `sandbox` gives each game a folder of its own anyway.
        """
        super().__init__(limits, echo)
        self._words, self._folder, self._copy = command, folder, None
        self._command: Sequence[str] | SandboxedCommand = command
        is_submission = bool(sandbox and sandbox.hides_toolkit)
        self._may_need_inputs = bool(start or sandbox) and not is_submission
        if sandbox:
            self._folder = COPY / start if start else folder
            self._command = sandbox.prepared(command, self._folder)
        elif start or in_copy:
            self._copy = FolderCopy(folder, janitor.scratch_folder(self._tag), is_whole=bool(start))
            self._copy.watch(left_out or {})
            self._command = command if start else self._copy.adapted(command)
            self._folder = self._copy.path / (start or "")
            self._variables |= {"TMPDIR": str(self._copy.temporary), "PWD": str(self._folder)}

    def _attempt(self, board: Board, seeds: GameSeeds, recording: Recording) -> Attempt:
        if self._copy:
            self._copy.restore()
        variables = {**self._variables, "MAZE_SEED": str(seeds.player)}
        launch = Launch(self._command, self._folder, variables, self._tag)
        child = Child(launch, self.limits, self._echo)
        try:
            talk, most = Conversation(child, recording), self.limits.max_queries
            result, last_message = judge_game(
                board, seeds.dice_key, most, talk.ask, child.link.run_compiled, recording=recording
            )
            result = self._finish(child, talk, result, last_message)
        finally:
            child.stop()
            stderr = child.last_words()
        if name := self._copy and self._copy.looked_for():
            raise InputError(
                f"the player looks for {name}, which is not among the files that were taken with "
                "it. List that under its `inputs:` in a config, and start anew"
            )
        if result.message:
            advice = _jvm_advice(self._words, result, stderr, self.limits)
            if self._may_need_inputs and _MISSING.search(stderr):
                advice += "; if it lacks a file or module, list that under `inputs:` in a config"
            if self._copy:  # or the same failure would read differently in each worker
                stderr = stderr.replace(f"{self._folder}/", "")
            result = replace(result, message=result.message + advice, stderr=stderr)
        return Attempt(result, child.usage(), child.was_killed_from_outside)

    def _finish(
        self, child: Child, talk: Conversation, result: GameResult, last_message: bytes
    ) -> GameResult:
        if result.outcome is not Outcome.SOLVED:
            talk.hear_out()
            if not child.has_ended():
                child.meter.read()
            return result
        try:
            child.meter.check_peak_memory()
        except PlayerError as error:
            return error.as_result(result.queries)
        with contextlib.suppress(PlayerError):
            child.link.send(talk.close_query(last_message))
            child.let_finish()
        return result

    def tidy(self) -> None:
        janitor.kill_tagged(self._tag)

    def close(self) -> None:
        janitor.sweep(self._tag)


def _jvm_advice(command: Sequence[str], result: GameResult, stderr: str, limits: Limits) -> str:
    """A JVM sizes its heap by the machine and its stack at 1 MB, whatever the limits are."""
    has_heap, has_stack = (flag in " ".join(command) for flag in ("-Xmx", "-Xss"))
    is_jvm = any(Path(word).name in ("java", "kotlin", "scala") for word in command)
    if is_jvm and result.reason is Reason.MEMORY_LIMIT and not has_heap:
        heap = f"-Xmx{limits.megabytes * 3 // 4}m"
        return f"; a JVM keeps its garbage unless it is given a limit, such as {heap} -Xss64m"
    if "java.lang.StackOverflowError" in stderr and not has_stack:
        return "; a JVM's stack is small unless it is given a size, such as -Xss64m"
    return ""
