"""One process of a user's, in a process group of its own, with its standard error kept."""

import contextlib
import os
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from mazekit.errors import InputError
from mazekit.files import MEGABYTE
from mazekit.game.result import Limits
from mazekit.strategies.hosting.link import Link
from mazekit.strategies.hosting.meter import ProcessMeter

_TAIL_BYTES = 2000
_MOST_ECHOED_BYTES = MEGABYTE
_GRACE_SECONDS = 0.5
_PIPE_BYTES = 65536


class Child:
    def __init__(
        self,
        command: Sequence[str],
        folder: Path | None,
        environment: Mapping[bytes, bytes],
        limits: Limits,
        echo: bool,
    ) -> None:
        """With `echo`, its standard error is also passed on to ours."""
        pipe = subprocess.PIPE
        try:
            self._process = subprocess.Popen(
                command,
                bufsize=0,
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
                cwd=folder,
                env=environment,
                process_group=0,
            )
        except OSError as error:
            raise InputError(f"cannot start {command[0]!r}: {error.strerror}") from None
        stdin, stdout, stderr = self._process.stdin, self._process.stdout, self._process.stderr
        assert stdin and stdout and stderr
        self._stdin, self._stdout, self._stderr = stdin, stdout, stderr
        os.set_blocking(stderr.fileno(), False)
        self._tail = b""
        self._echo_left = _MOST_ECHOED_BYTES if echo else 0
        self._echo_is_mid_line = False
        self.meter = ProcessMeter(self._process.pid, limits)
        self.link = Link(stdout.fileno(), stdin.fileno(), self, self._ending)
        self.link.also_read(stderr.fileno(), self._read_stderr)

    def measure_anew(self, limits: Limits, resident_before: int) -> None:
        self.meter = ProcessMeter(self._process.pid, limits, resident_before)
        self.link.restart_clock()

    def has_ended(self) -> bool:
        return self._process.poll() is not None

    def check(self, exchanges: int) -> None:
        if self.has_ended():
            self._kill_group()  # what it left behind may be keeping its output open
        self.meter.check(exchanges)

    def _ending(self) -> str:
        """Why its output ended."""
        try:
            code = self._process.wait(_GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            return "it closed its output"
        if code >= 0:
            return f"it exited with code {code}"
        return f"it was killed by signal {-code} ({signal.strsignal(-code)})"

    def take_stderr(self) -> str:
        """The tail of what it has written there since the last call."""
        if not self._stderr.closed:
            self._read_stderr()
        tail, self._tail = self._tail, b""
        return tail.decode(errors="replace")

    def let_finish(self) -> None:
        self._stdin.close()
        self.link.discard_until_end(_GRACE_SECONDS)

    def stop(self) -> None:
        self._kill_group()
        self._process.wait()
        self._read_stderr()
        if self._echo_is_mid_line:
            print(file=sys.stderr)
        for pipe in (self._stdin, self._stdout, self._stderr):
            pipe.close()

    def _kill_group(self) -> None:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)

    def _read_stderr(self) -> bool:
        data = self._stderr.read(_PIPE_BYTES)
        if data:
            self._tail = (self._tail + data[-_TAIL_BYTES:])[-_TAIL_BYTES:]
            if shown := data[: self._echo_left]:
                self._echo_left -= len(shown)
                self._echo_is_mid_line = not shown.endswith(b"\n")
                print(shown.decode(errors="replace"), end="", file=sys.stderr, flush=True)
        return data != b""
