"""The entry point. It imports next to nothing until Ctrl-C and the streams are taken care of."""

import atexit
import gc
import math
import os
import signal
import sys
import time
from typing import Any, NoReturn

from mazekit.cli.exits import BAD_INPUT, INTERRUPTED, failure_message
from mazekit.cli.streams import guard_streams, lost_output

_STOPS = signal.SIGINT, signal.SIGTERM
_CLEAN_UP_SECONDS = 5.0
"""For so long, further signals leave the clean-up alone."""
_RETRY_SECONDS = 0.01


class Interrupts:
    """Ctrl-C and SIGTERM become one `KeyboardInterrupt`, wherever they land."""

    def __init__(self) -> None:
        self.has_arrived = False
        self._deaf_until = -math.inf
        self._is_over = False

    def install(self) -> None:
        for number in _STOPS:
            if signal.getsignal(number) is not signal.SIG_IGN:  # as for a background job
                signal.signal(number, self._on_signal)
        sys.unraisablehook = self._on_unraisable
        atexit.register(_ignore_signals)  # the first to be registered runs last

    def finish(self) -> None:
        """The exit code is settled; only an exit that hangs can still be cut short."""
        self._deaf_until, self._is_over = time.monotonic() + _CLEAN_UP_SECONDS, True

    def _on_signal(self, *_: object) -> None:
        if time.monotonic() < self._deaf_until:
            return
        if self._is_over:
            os._exit(INTERRUPTED)
        self.has_arrived, self._deaf_until = True, time.monotonic() + _CLEAN_UP_SECONDS
        raise KeyboardInterrupt

    def _on_unraisable(self, unraisable: Any) -> None:
        """Python drops what `__del__` or a callback raises, so it is raised again shortly."""
        if not issubclass(unraisable.exc_type, KeyboardInterrupt):
            if not self.has_arrived:  # else it comes from an object that was left half made
                sys.__unraisablehook__(unraisable)
        elif hasattr(signal, "setitimer"):
            signal.signal(signal.SIGALRM, self._retry)
            signal.setitimer(signal.ITIMER_REAL, _RETRY_SECONDS)

    def _retry(self, *_: object) -> None:
        if not self._is_over:
            self._deaf_until = -math.inf
            signal.raise_signal(signal.SIGTERM)  # as a signal, which a step may be putting off


def _ignore_signals() -> None:
    for number in _STOPS:
        signal.signal(number, signal.SIG_IGN)


def main() -> NoReturn:
    interrupts = Interrupts()
    try:
        try:
            interrupts.install()
            _run()
        finally:
            interrupts.finish()
    except BaseException as error:
        gc.freeze()  # spares the exit a last collection
        sys.exit(_exit_code(error, interrupts.has_arrived))


def _run() -> NoReturn:
    guard_streams()
    # The work is spread over processes; a pool of BLAS threads in each would only slow the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(50_000)  # importing and compiling make many objects and little garbage
    from mazekit.cli.group import maze

    maze.main(prog_name="maze")


def _exit_code(error: BaseException, was_interrupted: bool) -> int | str | None:
    if not isinstance(error, SystemExit):
        # An interrupt may come out of an import or a compiler as any other exception.
        if was_interrupted or isinstance(error, KeyboardInterrupt):
            print("Interrupted.", file=sys.stderr)
            return INTERRUPTED
        print(f"Error: {failure_message(error)}", file=sys.stderr)
        return BAD_INPUT
    if lost := lost_output():
        print(f"Error: standard output: cannot write it: {lost.strerror}", file=sys.stderr)
        return error.code or BAD_INPUT
    return error.code
