"""Standard streams that are closed or break, made harmless for every command.

A command then runs to its end, writes its files and keeps its exit code, whoever is listening.
"""

import errno
import io
import os
import select
import sys
from typing import Any, TextIO

_closed_at_start: set[int] = set()
_write_errors: dict[int, OSError] = {}


class _Output(io.FileIO):
    """Notes the first error, and drops all that comes after it."""

    def write(self, data: Any) -> int:
        try:
            while self.fileno() not in _write_errors:
                if (written := super().write(data)) is not None:
                    return written
                select.select([], [self], [])  # another process has made it non-blocking
        except OSError as error:
            _write_errors[self.fileno()] = error
        return len(data)


def guard_streams() -> None:
    for descriptor in range(3):
        try:
            os.fstat(descriptor)
        except OSError:
            # It gets the lowest free number, which would otherwise go to one of our files.
            os.set_inheritable(os.open(os.devnull, os.O_RDWR), True)
            _closed_at_start.add(descriptor)
    if sys.stdin is None:
        sys.stdin = io.TextIOWrapper(io.BufferedReader(io.FileIO(0, closefd=False)))
    sys.stdout, sys.stderr = _guarded(sys.stdout, 1), _guarded(sys.stderr, 2)


def _guarded(stream: TextIO | None, descriptor: int) -> TextIO:
    if stream and os.name == "nt" and stream.isatty():
        return stream  # a Windows console is no file
    return io.TextIOWrapper(
        io.BufferedWriter(_Output(descriptor, "w", closefd=False)),
        encoding=stream.encoding if stream else "utf-8",
        errors="backslashreplace",
        line_buffering=True,
    )


def was_closed(descriptor: int) -> bool:
    return descriptor in _closed_at_start


def is_stdout_gone() -> bool:
    """If so, a command that only prints may as well stop."""
    return 1 in _write_errors


def lost_output() -> OSError | None:
    """Why standard output is incomplete, unless its reader just left, as `head` does."""
    sys.stdout.flush()
    error = _write_errors.get(1)
    return None if error is None or error.errno in (errno.EPIPE, errno.ECONNRESET) else error
