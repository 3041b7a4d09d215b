"""One process of a user's, in a process group of its own, with its standard error kept."""

import contextlib
import math
import os
import signal
import subprocess
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from mazekit.errors import InputError
from mazekit.files import MEGABYTE
from mazekit.game.result import Limits, Recording
from mazekit.players.hosting.janitor import TAG_VARIABLE
from mazekit.players.hosting.link import Link
from mazekit.players.hosting.meter import ProcessMeter, Usage
from mazekit.players.hosting.processes import (
    family_of,
    holds_open,
    is_at_rest,
    peak_bytes_at_exit,
    stack_for_children,
)
from mazekit.players.hosting.sandbox import WRAPPERS, SandboxedCommand, inner_exit_code
from mazekit.players.hosting.stderr import StderrLog

_GRACE_SECONDS = 0.5
_PIPE_BYTES = 65536
_OUTSIDE_SIGNALS = signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP


class Launch(NamedTuple):
    """How to start a player."""

    command: Sequence[str] | SandboxedCommand
    folder: Path | None
    variables: Mapping[str, str]
    """Besides our own environment, which a sandbox does not pass on."""
    tag: str
    descriptors: Sequence[int] = ()
    """It inherits these."""


class Child:
    def __init__(self, launch: Launch, limits: Limits, echo: bool) -> None:
        """With `echo`, its standard error is also passed on to ours."""
        self._wrappers = WRAPPERS if isinstance(launch.command, SandboxedCommand) else 0
        self._process = _start(launch, limits)
        stdin, stdout, stderr = self._process.stdin, self._process.stdout, self._process.stderr
        assert stdin and stdout and stderr
        self._stdin, self._stdout, self._stderr = stdin, stdout, stderr
        os.set_blocking(stderr.fileno(), False)
        self.pid = self._process.pid
        self.was_killed_from_outside = False
        """By a signal that people and the system send, rather than one that a bug raises."""
        self._cpu_seconds_at_exit = 0.0
        self._peak_bytes_at_exit = 0
        self.stderr = StderrLog(echo)
        self.meter = ProcessMeter(self.pid, limits, wrappers=self._wrappers)
        self.link = Link(
            stdout.fileno(), stdin.fileno(), self, self._ending, self._has_closed_output
        )
        self.link.also_read(stderr.fileno(), self.read_stderr)

    def measure_anew(self, limits: Limits, resident_before: int) -> None:
        self.meter = ProcessMeter(self.pid, limits, resident_before, self._wrappers)
        self.link.restart_clock()

    def has_ended(self) -> bool:
        return self._exit_code() is not None

    def check(self, exchanges: int) -> None:
        if self.has_ended():
            self._kill_group()  # what it left behind may be keeping its output open
        self.meter.check(exchanges)

    def _has_closed_output(self) -> bool:
        """A sandbox's wrappers keep it open."""
        if not self._wrappers:
            return False
        return not holds_open(family_of(self.pid)[self._wrappers :], self._stdout.fileno())

    def usage(self) -> Usage:
        """Over its whole life, once it is stopped."""
        peak = max(self.meter.peak_bytes, self._peak_bytes_at_exit)
        cpu_seconds = max(self.meter.cpu_seconds, self._cpu_seconds_at_exit)
        return Usage(cpu_seconds, peak / MEGABYTE if peak else math.nan)

    def read_stderr(self) -> bool:
        """Take in what is waiting there. False once it has ended."""
        data = b"" if self._stderr.closed else self._stderr.read(_PIPE_BYTES)
        if data:
            self.stderr.add(data)
        return data != b""

    def last_words(self) -> str:
        """What it last wrote to standard error, since the last call."""
        self.read_stderr()
        return self.stderr.finish()

    def let_finish(self) -> None:
        self._stdin.close()
        if not self.link.discard_until_end(_GRACE_SECONDS):
            self.meter.read()

    def stop(self) -> None:
        """May be called again, if Ctrl-C cut it short."""
        if self._stderr.closed:
            return
        self._kill_group()
        self._exit_code(wait=True)
        self.read_stderr()
        for pipe in (self._stdin, self._stdout, self._stderr):
            pipe.close()

    def _exit_code(self, wait: bool = False) -> int | None:
        """Not by `Popen`, which drops the CPU time, and which Ctrl-C can leave holding a lock."""
        process = self._process
        if process.returncode is None:
            try:
                ended, status, used = os.wait4(self.pid, 0 if wait else os.WNOHANG)
            except ChildProcessError:
                process.returncode = 0
                return 0
            if ended:
                code = os.waitstatus_to_exitcode(status)
                process.returncode = inner_exit_code(code) if self._wrappers else code
                self._cpu_seconds_at_exit = used.ru_utime + used.ru_stime
                self._peak_bytes_at_exit = peak_bytes_at_exit(used.ru_maxrss)
        return process.returncode

    def _ending(self) -> str:
        """Why its output ended."""
        deadline = time.monotonic() + _GRACE_SECONDS
        while (code := self._exit_code()) is None:
            if time.monotonic() > deadline:
                return "it closed its output"
            time.sleep(0.001)
        if code >= 0:
            return f"it exited with code {code}"
        self.was_killed_from_outside = -code in _OUTSIDE_SIGNALS
        return f"it was killed by signal {-code} ({signal.strsignal(-code)})"

    def _kill_group(self) -> None:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self.pid, signal.SIGKILL)
        if self._process.returncode is None:  # it may have moved to another group
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.kill(self.pid, signal.SIGKILL)


def _start(launch: Launch, limits: Limits) -> subprocess.Popen[bytes]:
    command, folder, variables, tag, descriptors = launch
    added = {**variables, TAG_VARIABLE: tag}
    if isinstance(command, SandboxedCommand):
        command, folder, environment = command.with_variables(variables), None, {}
        added = {TAG_VARIABLE: tag}
    else:
        environment = dict(os.environb)
    environment |= {os.fsencode(name): os.fsencode(value) for name, value in added.items()}
    try:
        with stack_for_children(limits.megabytes * MEGABYTE):
            return subprocess.Popen(
                command,
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                cwd=folder,
                env=environment,
                pass_fds=descriptors,
                process_group=0,
            )
    except OSError as error:
        raise InputError(f"cannot start {command[0]!r}: {error.strerror}") from None


_PATIENCE_SECONDS = 2.0
_QUICK_CHECKS = 20
_MOST_SILENT_QUERIES = 10_000


class Conversation:
    """A game's messages to a program, with each line of its standard error put down to a query.

    A query runs from the judge's line with the pawn's position until the program waits for the next
    such line. Two pipes keep no order between them, so where every line is kept, that line is held
    back until the program has nothing left to do.
    """

    def __init__(self, child: Child, recording: Recording) -> None:
        self._child, self._choices = child, recording.choices
        self._holds_back = recording.stderr is not None
        child.stderr.start_game(recording)

    def ask(self, message: bytes) -> bytes:
        if len(self._choices) != self._child.stderr.query:
            message = self.close_query(message)
        return self._child.link.ask(message)

    def close_query(self, reply: bytes) -> bytes:
        """Returns what is left to send of the reply to a die."""
        log = self._child.stderr
        if self._holds_back and log.query - log.query_of_output < _MOST_SILENT_QUERIES:
            last_line = reply.rfind(b"\n", 0, -1) + 1
            self._child.link.send(reply[:last_line])
            self.hear_out()
            reply = reply[last_line:]
        log.query = len(self._choices)
        return reply

    def hear_out(self) -> None:
        """Wait until it has read all and sleeps. One that never does is not waited for again."""
        if not self._holds_back:
            return
        child, started, checks = self._child, time.monotonic(), 0
        while child.link.has_unread_input() or not is_at_rest(child.pid):
            child.read_stderr()
            if time.monotonic() > started + _PATIENCE_SECONDS or child.has_ended():
                self._holds_back = False
                break
            checks += 1
            if checks < _QUICK_CHECKS:
                os.sched_yield()
            else:
                time.sleep(0.0005)
        child.read_stderr()
        child.meter.excuse(time.monotonic() - started)
