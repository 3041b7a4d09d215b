"""A player's process, with a link to it and its standard error kept."""

import math
import os
import signal
import time
from collections.abc import Sequence
from subprocess import PIPE

from mazekit.files import MEGABYTE
from mazekit.game.result import Limits, Recording
from mazekit.players.hosting.launch import PIPE_BYTES, Launch, Process
from mazekit.players.hosting.link import Link
from mazekit.players.hosting.meter import ProcessMeter, Usage
from mazekit.players.hosting.processes import family_of, holds_open, is_at_rest, stack_for_children
from mazekit.players.hosting.stderr import StderrLog

_GRACE_SECONDS = 0.5
_OUTSIDE_SIGNALS = signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP
_PATIENCE_SECONDS = 2.0
_QUICK_CHECKS = 20
_MOST_SILENT_QUERIES = 10_000


class Child(Process):
    def __init__(
        self, launch: Launch, limits: Limits, echo: bool, inherited: Sequence[int] = ()
    ) -> None:
        """With `echo`, its standard error is also passed on to ours."""
        with stack_for_children(limits.megabytes * MEGABYTE):
            super().__init__(
                launch, limits, stdin=PIPE, stdout=PIPE, stderr=PIPE, pass_fds=inherited
            )
        stdin, stdout, stderr = self.popen.stdin, self.popen.stdout, self.popen.stderr
        assert stdin and stdout and stderr
        self._stdin, self._stdout, self._stderr = stdin, stdout, stderr
        os.set_blocking(stderr.fileno(), False)
        self.was_killed_from_outside = False
        """By a signal that people and the system send, rather than one that a bug raises."""
        self.stderr = StderrLog(echo)
        self.link = Link(
            stdout.fileno(), stdin.fileno(), self, self._ending, self._has_closed_output
        )
        self.link.also_read(stderr.fileno(), self.read_stderr)

    def measure_anew(self, limits: Limits, resident_before: int) -> None:
        self.meter = ProcessMeter(self.pid, limits, resident_before, self._wrappers)
        self.link.restart_clock()

    def has_ended(self) -> bool:
        return self.exit_code() is not None

    def check(self, exchanges: int) -> None:
        if self.has_ended():
            self.kill()  # what it left behind may be keeping its output open
        self.meter.check(exchanges)

    def _has_closed_output(self) -> bool:
        """A sandbox's wrappers keep it open."""
        if not self._wrappers:
            return False
        return not holds_open(family_of(self.pid)[self._wrappers :], self._stdout.fileno())

    def usage(self) -> Usage:
        """Over its whole life, once it is stopped."""
        peak = max(self.meter.peak_bytes, self.peak_bytes_at_exit)
        cpu_seconds = max(self.meter.cpu_seconds, self.cpu_seconds_at_exit)
        return Usage(cpu_seconds, peak / MEGABYTE if peak else math.nan)

    def read_stderr(self) -> bool:
        """Take in what is waiting there. False once it has ended."""
        data = b"" if self._stderr.closed else self._stderr.read(PIPE_BYTES)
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
        self.kill()
        self.read_stderr()
        for pipe in (self._stdin, self._stdout, self._stderr):
            pipe.close()

    def _ending(self) -> str:
        """Why its output ended."""
        deadline = time.monotonic() + _GRACE_SECONDS
        while (code := self.exit_code()) is None:
            if time.monotonic() > deadline:
                return "it closed its output"
            time.sleep(0.001)
        if code >= 0:
            return f"it exited with code {code}"
        self.was_killed_from_outside = -code in _OUTSIDE_SIGNALS
        return f"it was killed by signal {-code} ({signal.strsignal(-code)})"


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
