"""One log file for the parent and all its workers, under any start method."""

import contextlib
import logging
import logging.handlers
import threading
from collections.abc import Iterator
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from multiprocessing_logging import MultiProcessingHandler

LogQueue = Any
_logger = logging.getLogger("mazekit")
_PARTING_SECONDS = 0.5
_queue: ContextVar[LogQueue | None] = ContextVar("log_queue", default=None)


class _LogFile(logging.FileHandler):
    def handleError(self, record: logging.LogRecord) -> None:
        """A full disk is reported once, by the journal."""

    def close(self) -> None:
        with contextlib.suppress(OSError):
            super().close()


@contextlib.contextmanager
def gathering_logs(path: Path) -> Iterator[None]:
    """Workers that start within this block log to the file too.

    The library's `install_mp_handler` works only under fork, so its handler is used directly.
    """
    file = _LogFile(path, encoding="utf-8", errors="backslashreplace")
    file.setFormatter(logging.Formatter("%(asctime)s %(processName)s %(levelname)s %(message)s"))
    gatherer = MultiProcessingHandler("workers", file)
    # Its closing waits for qsize() to be 0: macOS has none, and a killed worker leaves it too high.
    gatherer.queue.qsize = lambda: int(not gatherer.queue.empty())
    level = _logger.level
    _logger.addHandler(file)
    _logger.setLevel(logging.INFO)
    token = _queue.set(gatherer.queue)
    try:
        yield
    finally:
        _queue.reset(token)
        _logger.removeHandler(file)
        _logger.setLevel(level)
        # A worker killed in the middle of a record would make it wait for seconds.
        closing = threading.Thread(target=gatherer.close, daemon=True)
        closing.start()
        with contextlib.suppress(ValueError):  # this wakes it, which saves up to 0.2 s
            gatherer.queue.put(logging.makeLogRecord({"msg": "the end", "levelname": "INFO"}))
        closing.join(_PARTING_SECONDS)


def log_queue() -> LogQueue | None:
    """For a new worker's `log_through`."""
    return _queue.get()


def log_through(queue: LogQueue | None) -> None:
    """In a worker: send all records to the parent."""
    if queue is not None:
        _logger.handlers = [logging.handlers.QueueHandler(queue)]
        _logger.setLevel(logging.INFO)
        _logger.propagate = False
