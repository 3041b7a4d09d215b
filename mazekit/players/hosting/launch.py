"""Starting a user's command, be it a build or a player, and following it to its end."""

import contextlib
import os
import select
import signal
import subprocess
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, Self

from mazekit.errors import InputError
from mazekit.files import MEGABYTE
from mazekit.game.result import Limits, PlayerError
from mazekit.players.hosting import janitor
from mazekit.players.hosting.meter import TICK_SECONDS, ProcessMeter
from mazekit.players.hosting.processes import peak_bytes_at_exit
from mazekit.players.hosting.sandbox import WRAPPERS, Sandbox, inner_exit_code

PIPE_BYTES = 65536


class Launch(NamedTuple):
    """Worked out once, for a command that starts many times."""

    command: Sequence[str]
    folder: Path
    environment: Mapping[str, str]
    wrappers: int = 0
    """How many processes a sandbox puts above the command."""

    @classmethod
    def of(cls, command: Sequence[str], folder: Path, sandbox: Sandbox | None, tag: str) -> Self:
        tagged = {janitor.TAG_VARIABLE: tag}
        if sandbox is None:
            return cls(command, folder, {**os.environ, **tagged})
        wrapped, environment = sandbox.around(command, folder)
        return cls(wrapped, Path("/"), environment | tagged, WRAPPERS)

    def with_variables(self, **variables: str) -> Self:
        return self._replace(environment={**self.environment, **variables})


class Process:
    """It leads a process group of its own."""

    def __init__(self, launch: Launch, limits: Limits, **streams: Any) -> None:
        """`streams` are for `Popen`."""
        command, folder, environment, self._wrappers = launch
        try:
            self.popen = subprocess.Popen(
                command, bufsize=0, cwd=folder, env=environment, process_group=0, **streams
            )
        except OSError as error:
            raise InputError(f"cannot start {command[0]!r}: {error.strerror}") from None
        self.pid = self.popen.pid
        self.meter = ProcessMeter(self.pid, limits, wrappers=self._wrappers)
        self.cpu_seconds_at_exit, self.peak_bytes_at_exit = 0.0, 0

    def exit_code(self, wait: bool = False) -> int | None:
        """Not by `Popen`, which drops the CPU time, and which Ctrl-C can leave holding a lock."""
        if self.popen.returncode is None:
            try:
                ended, status, used = os.wait4(self.pid, 0 if wait else os.WNOHANG)
            except ChildProcessError:
                self.popen.returncode = 0
                return 0
            if ended:
                code = os.waitstatus_to_exitcode(status)
                self.popen.returncode = inner_exit_code(code) if self._wrappers else code
                self.cpu_seconds_at_exit = used.ru_utime + used.ru_stime
                self.peak_bytes_at_exit = peak_bytes_at_exit(used.ru_maxrss)
        return self.popen.returncode

    def kill(self) -> None:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self.pid, signal.SIGKILL)
        if self.popen.returncode is None:  # it may have moved to another group
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.kill(self.pid, signal.SIGKILL)
        self.exit_code(wait=True)


def run_bounded(
    command: Sequence[str],
    folder: Path,
    sandbox: Sandbox | None,
    limits: Limits,
    output_bytes: int,
    **variables: str,
) -> tuple[int | str, str]:
    """Its exit code or the limit that it passed, and all that it printed. For a build."""
    roomy = sandbox and replace(sandbox, scratch_bytes=limits.megabytes * MEGABYTE)
    launch = Launch.of(command, folder, roomy, janitor.player_tag()).with_variables(**variables)
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    process, output = Process(launch, limits, **streams), bytearray()
    assert process.popen.stdout
    with process.popen.stdout as pipe:
        try:
            ending = _follow(process, pipe.fileno(), output, output_bytes)
        except PlayerError as error:
            ending = str(error)
        finally:
            process.kill()
    return ending, output[:output_bytes].decode(errors="replace")


def _follow(process: Process, pipe: int, output: bytearray, most_bytes: int) -> int | str:
    waiter, next_tick = select.poll(), time.monotonic() + TICK_SECONDS
    waiter.register(pipe, select.POLLIN)
    while len(output) <= most_bytes:
        code = process.exit_code()
        is_ready = waiter.poll(1000 * TICK_SECONDS if code is None else 0)
        if is_ready and (data := os.read(pipe, PIPE_BYTES)):
            output += data
        elif code is not None:
            return code
        elif is_ready:  # its output has ended, and it is about to
            time.sleep(0.001)
        if time.monotonic() >= next_tick:
            next_tick = time.monotonic() + TICK_SECONDS
            process.meter.check(exchanges=0)
    return f"it printed more than the output limit of {most_bytes:,} bytes"
