"""Ctrl-C and SIGTERM become one `KeyboardInterrupt`, wherever they land."""

import atexit
import math
import os
import signal
import sys
import time
from typing import Any

from mazekit.cli.exits import INTERRUPTED

_STOPS = signal.SIGINT, signal.SIGTERM
_CLEAN_UP_SECONDS = 5.0
"""For so long, further signals leave the clean-up alone."""
_RETRY_SECONDS = 0.01


class Interrupts:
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
