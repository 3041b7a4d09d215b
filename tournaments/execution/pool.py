"""Worker processes on this machine.

The standard pools do not serve here: one waits for ever on a dead worker, and in the other a
worker killed while writing blocks the pipe that all share. Here each worker has its own.
"""

import contextlib
import multiprocessing
import os
import signal
import threading
import time
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from typing import Self

from mazekit.cores import core_count
from mazekit.errors import InputError
from mazekit.strategies.hosting import janitor
from mazekit.tournaments.execution.batches import Batch, BatchResult, close_players, play_batch
from mazekit.tournaments.execution.run_log import LogQueue, log_through

_MOST_FALSE_STARTS = 3
_PARTING_SECONDS = 2.0
_READY = "ready"


@dataclass
class _Worker:
    process: multiprocessing.Process
    pipe: Connection
    tag: str
    batch: Batch | None = None
    is_ready: bool = False


class LocalPool:
    """Starts workers as they are needed, by multiprocessing's start method, whichever it is."""

    def __init__(self, jobs: int | None, log_queue: LogQueue | None = None) -> None:
        self._jobs, self._log_queue = jobs or core_count(), log_queue
        self._tag = janitor.new_tag()
        self._workers: list[_Worker] = []
        self._false_starts = 0

    def has_room(self) -> bool:
        return sum(worker.batch is not None for worker in self._workers) < self._jobs

    def submit(self, batch: Batch) -> None:
        worker = next((w for w in self._workers if w.batch is None), None) or self._hire()
        worker.batch = batch
        with contextlib.suppress(OSError):  # next_done finds out that it is dead
            worker.pipe.send(batch)

    def next_done(self) -> tuple[Batch, BatchResult | None]:
        busy = {worker.pipe: worker for worker in self._workers if worker.batch}
        while True:
            ready = wait(list(busy))
            worker = next(worker for pipe, worker in busy.items() if pipe in ready)
            assert worker.batch
            try:
                message = worker.pipe.recv()
            except (EOFError, OSError):
                self._bury(worker)
                return worker.batch, None
            if isinstance(message, InputError):
                raise message
            if isinstance(message, BatchResult):
                batch, worker.batch = worker.batch, None
                return batch, message
            worker.is_ready, self._false_starts = True, 0

    def _hire(self) -> _Worker:
        ours, theirs = multiprocessing.Pipe()
        tag = self._tag + janitor.new_tag()
        process = multiprocessing.Process(
            target=_serve, args=(theirs, tag, self._log_queue), daemon=True
        )
        process.start()
        theirs.close()
        self._workers.append(_Worker(process, ours, tag))
        return self._workers[-1]

    def _bury(self, worker: _Worker) -> None:
        self._workers.remove(worker)
        worker.process.kill()
        worker.process.join()
        worker.pipe.close()
        janitor.sweep(worker.tag)
        self._false_starts += not worker.is_ready
        if self._false_starts >= _MOST_FALSE_STARTS:
            raise InputError(
                "worker processes die as they start; a script must run its tournament "
                'under `if __name__ == "__main__":`'
            )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        try:
            if error_type is None:
                self._let_workers_finish()
        finally:
            for worker in self._workers:
                worker.process.kill()
            for worker in self._workers:
                worker.process.join()
                worker.pipe.close()
            janitor.sweep(self._tag)

    def _let_workers_finish(self) -> None:
        """So that their last log records arrive."""
        deadline = time.monotonic() + _PARTING_SECONDS
        for worker in self._workers:
            with contextlib.suppress(OSError):
                worker.pipe.send(None)
        for worker in self._workers:
            worker.process.join(max(0, deadline - time.monotonic()))


def _serve(pipe: Connection, tag: str, log_queue: LogQueue | None) -> None:
    # Ctrl-C is the parent's business. A handler, since players would inherit SIG_IGN.
    signal.signal(signal.SIGINT, lambda *_: None)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    janitor.use_tag(tag)
    log_through(log_queue)
    with contextlib.suppress(EOFError, ConnectionError):
        pipe.send(_READY)
        while batch := pipe.recv():
            try:
                pipe.send(play_batch(batch))
            except InputError as error:
                pipe.send(error)
    close_players()


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)
