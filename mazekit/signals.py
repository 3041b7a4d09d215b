"""Putting off Ctrl-C during the few steps that it must not split."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_STOPS = signal.SIGINT, signal.SIGTERM


@contextmanager
def deferred_signals() -> Iterator[None]:
    """SIGINT and SIGTERM take effect when the block ends."""
    if threading.current_thread() is not threading.main_thread():
        yield  # handlers run in the main thread only
        return
    arrived: list[int] = []
    handlers = {number: signal.getsignal(number) for number in _STOPS}
    replaced = {number: handler for number, handler in handlers.items() if callable(handler)}
    try:
        for number in replaced:
            signal.signal(number, lambda number, _: arrived.append(number))
        yield
    finally:
        for number, handler in replaced.items():
            signal.signal(number, handler)
        if arrived:
            signal.raise_signal(arrived[0])


@contextmanager
def blocked_signals() -> Iterator[None]:
    """As `deferred_signals`; a process started here is deaf too, until `unblock_signals`."""
    with deferred_signals():
        if not hasattr(signal, "pthread_sigmask"):
            yield
            return
        before = signal.pthread_sigmask(signal.SIG_BLOCK, _STOPS)
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def unblock_signals() -> None:
    if hasattr(signal, "pthread_sigmask"):
        signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOPS)
