"""One process of a user's, in a process group of its own, with its standard error kept."""

import contextlib
import os
import signal
import subprocess
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from mazekit.errors import InputError
from mazekit.files import MEGABYTE
from mazekit.game.result import Limits
from mazekit.players.hosting.janitor import exit_code
from mazekit.players.hosting.link import Link
from mazekit.players.hosting.memory import stack_for_children
from mazekit.players.hosting.meter import ProcessMeter
from mazekit.players.hosting.stderr import StderrLog

_GRACE_SECONDS = 0.5
_PIPE_BYTES = 65536
_OUTSIDE_SIGNALS = signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP


class Child:
    def __init__(
        self,
        command: Sequence[str],
        folder: Path | None,
        environment: Mapping[bytes, bytes],
        limits: Limits,
        echo: bool,
        descriptors: Sequence[int] = (),
    ) -> None:
        """With `echo`, its standard error is also passed on to ours. It inherits `descriptors`."""
        pipe = subprocess.PIPE
        try:
            with stack_for_children(limits.megabytes * MEGABYTE):
                self._process = subprocess.Popen(
                    command,
                    bufsize=0,
                    stdin=pipe,
                    stdout=pipe,
                    stderr=pipe,
                    cwd=folder,
                    env=environment,
                    pass_fds=descriptors,
                    process_group=0,
                )
        except OSError as error:
            raise InputError(f"cannot start {command[0]!r}: {error.strerror}") from None
        stdin, stdout, stderr = self._process.stdin, self._process.stdout, self._process.stderr
        assert stdin and stdout and stderr
        self._stdin, self._stdout, self._stderr = stdin, stdout, stderr
        os.set_blocking(stderr.fileno(), False)
        self.pid = self._process.pid
        self.was_killed_from_outside = False
        """By a signal that people and the system send, rather than one that a bug raises."""
        self.stderr = StderrLog(echo)
        self.meter = ProcessMeter(self.pid, limits)
        self.link = Link(stdout.fileno(), stdin.fileno(), self, self._ending)
        self.link.also_read(stderr.fileno(), self._read_stderr)

    def measure_anew(self, limits: Limits, resident_before: int) -> None:
        self.meter = ProcessMeter(self.pid, limits, resident_before)
        self.link.restart_clock()

    def has_ended(self) -> bool:
        return exit_code(self._process) is not None

    def check(self, exchanges: int) -> None:
        if self.has_ended():
            self._kill_group()  # what it left behind may be keeping its output open
        self.meter.check(exchanges)

    def _ending(self) -> str:
        """Why its output ended."""
        deadline = time.monotonic() + _GRACE_SECONDS
        while (code := exit_code(self._process)) is None:
            if time.monotonic() > deadline:
                return "it closed its output"
            time.sleep(0.001)
        if code >= 0:
            return f"it exited with code {code}"
        self.was_killed_from_outside = -code in _OUTSIDE_SIGNALS
        return f"it was killed by signal {-code} ({signal.strsignal(-code)})"

    def take_stderr(self) -> str:
        """The tail of what it has written there since the last call."""
        if not self._stderr.closed:
            self._read_stderr()
        return self.stderr.take_tail()

    def let_finish(self) -> None:
        self._stdin.close()
        self.link.discard_until_end(_GRACE_SECONDS)

    def stop(self) -> None:
        """May be called again, if Ctrl-C cut it short."""
        if self._stderr.closed:
            return
        self._kill_group()
        self._process.wait()
        self._read_stderr()
        self.stderr.end_line()
        for pipe in (self._stdin, self._stdout, self._stderr):
            pipe.close()

    def _kill_group(self) -> None:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self.pid, signal.SIGKILL)
        if self._process.returncode is None:  # it may have moved to another group
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.kill(self.pid, signal.SIGKILL)

    def _read_stderr(self) -> bool:
        data = self._stderr.read(_PIPE_BYTES)
        if data:
            self.stderr.add(data)
        return data != b""
