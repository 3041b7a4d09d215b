"""Running a command, such as a build, within limits of time, memory and output."""

import contextlib
import os
import select
import signal
import subprocess
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from mazekit.errors import InputError
from mazekit.files import MEGABYTE
from mazekit.game.result import Limits, PlayerError
from mazekit.players.hosting import janitor
from mazekit.players.hosting.meter import TICK_SECONDS, ProcessMeter
from mazekit.players.hosting.sandbox import Sandbox, inner_exit_code

_READ_BYTES = 65536


class Finished(NamedTuple):
    ending: int | str
    """The exit code, or the limit that it passed, as in "it ran past the time limit of 60 s"."""
    output: str
    """Its standard output and standard error, together."""


def run_bounded(
    argv: Sequence[str],
    cwd: Path,
    sandbox: Sandbox | None,
    seconds: float,
    megabytes: int,
    output_bytes: int,
    variables: Mapping[str, str] | None = None,
) -> Finished:
    """Time and memory count as in a game."""
    variables = variables or {}
    if sandbox:
        roomy = replace(sandbox, scratch_bytes=megabytes * MEGABYTE)
        argv = roomy.prepared(argv, cwd).with_variables(variables)
    tag = janitor.player_tag()
    try:
        process = subprocess.Popen(
            argv,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            cwd=cwd,
            env={**os.environ, **variables, janitor.TAG_VARIABLE: tag},
            process_group=0,
        )
    except OSError as error:
        raise InputError(f"cannot start {argv[0]!r}: {error.strerror}") from None
    output = bytearray()
    with process:
        try:
            ending = _follow(
                process, Limits(seconds=seconds, megabytes=megabytes), output, output_bytes
            )
        finally:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
    if sandbox and isinstance(ending, int):
        ending = inner_exit_code(ending)
    return Finished(ending, output[:output_bytes].decode(errors="replace"))


def _follow(
    process: subprocess.Popen[bytes], limits: Limits, output: bytearray, most_bytes: int
) -> int | str:
    assert process.stdout
    meter, next_tick = ProcessMeter(process.pid, limits), time.monotonic() + TICK_SECONDS
    waiter = select.poll()
    waiter.register(process.stdout, select.POLLIN)
    while len(output) <= most_bytes:
        code = janitor.exit_code(process)
        is_ready = waiter.poll(1000 * TICK_SECONDS if code is None else 0)
        if is_ready and (data := os.read(process.stdout.fileno(), _READ_BYTES)):
            output += data
        elif code is not None:
            return code
        elif is_ready:  # its output has ended, and it is about to
            time.sleep(0.001)
        if time.monotonic() >= next_tick:
            next_tick = time.monotonic() + TICK_SECONDS
            try:
                meter.check(exchanges=0)
            except PlayerError as error:
                return str(error)
    return f"it printed more than the output limit of {most_bytes:,} bytes"
