"""A user's program as a player: a new process for each game, over the contest protocol."""

import contextlib
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from mazekit.errors import InputError
from mazekit.game.board import Board
from mazekit.game.result import GameResult, Limits, Outcome, PlayerError, Reason, Recording
from mazekit.game.seeds import GameSeeds
from mazekit.players.hosting import janitor
from mazekit.players.hosting.child import Child, Conversation
from mazekit.players.hosting.folder_copy import FolderCopy
from mazekit.players.hosting.launch import Launch
from mazekit.players.hosting.processes import family_of
from mazekit.players.hosting.runner import Attempt, ProcessRunner
from mazekit.players.hosting.sandbox import WRAPPERS, Sandbox
from mazekit.players.hosting.seeding import HASH_SEED
from mazekit.players.hosting.watch import Watch
from mazekit.protocol.judge import judge_game

_SANDBOXED_COPY = Path("/player")
_MISSING = re.compile(
    r"no ?such ?file|(File|Module|Class)NotFound|cannot find (module|package)", re.IGNORECASE
)


class OwnCopy(NamedTuple):
    """Each game runs in a copy of the folder that no other game has touched."""

    root: Path
    """The folder that it stands for."""
    start: str | None = None
    """Where a source plays within it. The folder then holds just the player's files."""
    left_out: Mapping[str, str] = {}
    """It is an `InputError` if a game looks for one of these."""


class ProgramRunner(ProcessRunner):
    def __init__(
        self,
        command: Sequence[str],
        folder: Path,
        limits: Limits,
        echo: bool,
        sandbox: Sandbox | None = None,
        copy: OwnCopy | None = None,
    ) -> None:
        """A `sandbox` gives each game a folder of its own anyway."""
        super().__init__(limits, echo)
        root, start, self._left_out = copy or OwnCopy(folder)
        is_submission = bool(sandbox and sandbox.hides_toolkit)
        self._may_need_inputs = bool(start or sandbox) and not is_submission
        self._words, self._copy = command, None
        variables = {"PYTHONHASHSEED": os.environ.get("PYTHONHASHSEED", HASH_SEED)}
        if sandbox and start:
            self._inside = _SANDBOXED_COPY / root.relative_to("/")
            sandbox = replace(sandbox, copied=(folder, self._inside), waits=bool(self._left_out))
            folder = self._inside / start
        elif copy and not sandbox:
            self._copy = FolderCopy(folder, janitor.scratch_folder(self._tag), root, bool(start))
            command = command if start else self._copy.adapted(command)
            folder = self._copy.path / (start or "")
            variables |= {"TMPDIR": str(self._copy.temporary), "PWD": str(folder)}
        # Or the same failure would read differently in each worker.
        self._unsaid = f"{folder}/" if start or self._copy else ""
        self._launch = Launch.of(command, folder, sandbox, self._tag).with_variables(**variables)

    def _attempt(self, board: Board, seeds: GameSeeds, recording: Recording) -> Attempt:
        if self._copy:
            self._copy.restore(self._left_out)
        launch = self._launch.with_variables(MAZE_SEED=str(seeds.player))
        child = Child(launch, self.limits, self._echo)
        try:
            with self._watching(child):
                result = self._judged(child, board, seeds, recording)
        finally:
            child.stop()
            stderr = child.last_words()
        if result.message:
            advice = _jvm_advice(self._words, result, stderr, self.limits)
            if self._may_need_inputs and _MISSING.search(stderr):
                advice += "; if it lacks a file or module, list that under `inputs:` in a config"
            stderr = stderr.replace(self._unsaid, "")
            result = replace(result, message=result.message + advice, stderr=stderr)
        return Attempt(result, child.usage(), child.was_killed_from_outside)

    @contextlib.contextmanager
    def _watching(self, child: Child) -> Iterator[None]:
        """A sandbox has a new copy for each game, and waits until that is watched."""
        if self._copy or not self._left_out:
            yield
            if self._copy:
                self._copy.watch.check()
            return
        try:
            child.link.wait_for_start()
            shell = family_of(child.pid)[WRAPPERS - 1]
            descriptor = os.open(f"/proc/{shell}/root", os.O_RDONLY)  # it outlasts the sandbox
        except (PlayerError, OSError) as error:
            cause = f"{error}\n{child.last_words()}".rstrip()
            raise InputError(f"the sandbox cannot start: {cause}") from None
        try:
            top = Path(f"/proc/self/fd/{descriptor}")
            watch = Watch(top, top / self._inside.relative_to("/"), self._left_out)
            child.link.send(b"\n")
            yield
            watch.check()
        finally:
            os.close(descriptor)

    def _judged(
        self, child: Child, board: Board, seeds: GameSeeds, recording: Recording
    ) -> GameResult:
        talk, most = Conversation(child, recording), self.limits.max_queries
        result, last_message = judge_game(
            board, seeds.dice_key, most, talk.ask, child.link.run_compiled, recording=recording
        )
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
