"""A user's program as a player: a new process for each game, over the contest protocol."""

import contextlib
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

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
from mazekit.players.hosting.sandbox import COPY, WRAPPERS, Sandbox
from mazekit.players.hosting.seeding import HASH_SEED
from mazekit.players.hosting.watch import Watch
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
        is_submission = bool(sandbox and sandbox.hides_toolkit)
        self._may_need_inputs = bool(start or sandbox) and not is_submission
        self._words, self._copy = command, None
        self._left_out, self._watch = left_out or {}, Watch(folder, {})
        variables = {"PYTHONHASHSEED": os.environ.get("PYTHONHASHSEED", HASH_SEED)}
        if sandbox:
            folder = COPY / start if start else folder
            sandbox = replace(sandbox, waits=bool(left_out))
        elif start or in_copy:
            self._copy = FolderCopy(folder, janitor.scratch_folder(self._tag), is_whole=bool(start))
            self._watch = Watch(self._copy.path, self._left_out)
            command = command if start else self._copy.adapted(command)
            folder = self._copy.path / (start or "")
            variables |= {"TMPDIR": str(self._copy.temporary), "PWD": str(folder)}
        self._launch = Launch.of(command, folder, sandbox, self._tag).with_variables(**variables)

    def _attempt(self, board: Board, seeds: GameSeeds, recording: Recording) -> Attempt:
        if self._copy:
            self._copy.restore(spared=self._watch.links)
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
            if self._copy:  # or the same failure would read differently in each worker
                stderr = stderr.replace(f"{launch.folder}/", "")
            result = replace(result, message=result.message + advice, stderr=stderr)
        return Attempt(result, child.usage(), child.was_killed_from_outside)

    @contextlib.contextmanager
    def _watching(self, child: Child) -> Iterator[None]:
        """A sandbox has a new copy for each game, and waits until that is watched."""
        with contextlib.ExitStack() as stack:
            if self._left_out and not self._copy:
                try:
                    child.link.wait_for_start()
                    shell = family_of(child.pid)[WRAPPERS - 1]
                    root = os.open(f"/proc/{shell}/root", os.O_RDONLY)  # it outlasts the sandbox
                except (PlayerError, OSError) as error:
                    cause = f"{error}\n{child.last_words()}".rstrip()
                    raise InputError(f"the sandbox cannot start: {cause}") from None
                stack.callback(os.close, root)
                self._watch = Watch(Path(f"/proc/self/fd/{root}{COPY}"), self._left_out)
                child.link.send(b"\n")
            yield
            self._watch.check()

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
