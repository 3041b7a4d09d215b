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
import traceback
from collections.abc import Sequence
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from typing import Any, Self

from mazekit.errors import InputError, InternalError
from mazekit.game.board import Board
from mazekit.players.entrants.entrant import Entrant
from mazekit.players.hosting import janitor
from mazekit.system import blocked_signals, core_count, deferred_signals, unblock_signals
from mazekit.tournaments.execution.batches import close_runners
from mazekit.tournaments.execution.run_log import LogQueue, log_queue, log_through
from mazekit.tournaments.execution.workers import Task

_MOST_FALSE_STARTS = 3
_PARTING_SECONDS = 2.0


@dataclass
class _Worker:
    process: multiprocessing.Process
    pipe: Connection
    tag: str
    task: Task | None = None
    is_ready: bool = False


class LocalPool:
    """Starts workers as they are needed, by multiprocessing's start method, whichever it is."""

    def __init__(self, jobs: int | None) -> None:
        self._jobs = jobs or core_count()
        self._tag = janitor.new_tag()
        self._workers: list[_Worker] = []
        self._false_starts = 0

    def admit(self, entrants: Sequence[Entrant], boards: Sequence[Board]) -> None:
        """They were checked on this very machine."""

    def has_room(self) -> bool:
        return len(self._busy()) < self._jobs

    def submit(self, task: Task) -> None:
        worker = next((w for w in self._workers if w.task is None), None) or self._start_worker()
        worker.task = task
        with contextlib.suppress(OSError):  # next_done finds out that it is dead
            worker.pipe.send(task)

    def next_done(self) -> tuple[Task, Any]:
        while True:
            ready = wait([worker.pipe for worker in self._busy()])
            worker = next(worker for worker in self._busy() if worker.pipe in ready)
            assert worker.task
            try:
                message = worker.pipe.recv()
            except (EOFError, OSError):
                self._note_death(worker)
                return worker.task, None
            if not worker.is_ready:
                worker.is_ready, self._false_starts = True, 0
                continue
            task, worker.task = worker.task, None
            if isinstance(message, Exception):
                raise message
            return task, message

    def abandon(self) -> None:
        self._kill(self._busy())

    def _busy(self) -> list[_Worker]:
        return [worker for worker in self._workers if worker.task is not None]

    def _start_worker(self) -> _Worker:
        ours, theirs = multiprocessing.Pipe()
        tag = self._tag + janitor.new_tag()
        # A fork server would pass on the environment of the time when it started.
        arguments = theirs, tag, dict(os.environ), log_queue()
        process = multiprocessing.Process(target=_serve, args=arguments, daemon=True)
        # Python drops a KeyboardInterrupt that is raised in its handlers of a fork.
        with blocked_signals():
            process.start()
            theirs.close()
            self._workers.append(_Worker(process, ours, tag))
        return self._workers[-1]

    def _note_death(self, worker: _Worker) -> None:
        self._kill([worker])
        self._false_starts += not worker.is_ready
        if self._false_starts >= _MOST_FALSE_STARTS:
            raise InputError(
                "worker processes die as they start; a script must run its tournament "
                'under `if __name__ == "__main__":`'
            )

    def _kill(self, workers: list[_Worker]) -> None:
        with deferred_signals():
            for worker in workers:
                worker.process.kill()
            for worker in workers:
                worker.process.join()
                worker.pipe.close()
                self._workers.remove(worker)
            # One look at every process serves all workers, if none is left.
            for tag in [worker.tag for worker in workers] if self._workers else [self._tag]:
                janitor.sweep(tag)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        try:
            if error_type is None:
                self._let_workers_finish()
        finally:
            self._kill(list(self._workers))

    def _let_workers_finish(self) -> None:
        """So that their last log records arrive."""
        deadline = time.monotonic() + _PARTING_SECONDS
        for worker in self._workers:
            with contextlib.suppress(OSError):
                worker.pipe.send(None)
        for worker in self._workers:
            worker.process.join(max(0, deadline - time.monotonic()))


def _serve(pipe: Connection, tag: str, environment: dict[str, str], logs: LogQueue | None) -> None:
    # Ctrl-C is the parent's business. A handler, since players would inherit SIG_IGN.
    signal.signal(signal.SIGINT, lambda *_: None)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    unblock_signals()
    os.environ.clear()
    os.environ.update(environment)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    janitor.use_tag(tag)
    log_through(logs)
    with contextlib.suppress(EOFError, ConnectionError):
        pipe.send("ready")
        while (task := pipe.recv()) is not None:
            pipe.send(_result_of(task))
    close_runners()


def _result_of(task: Task) -> object:
    """A player's faults are in its results, so whatever is raised here is not the player's."""
    try:
        return task()
    except (InputError, InternalError) as error:
        return error
    except OSError as error:
        return InternalError(f"a worker failed: {error}")
    except Exception:
        return InternalError(f"a worker failed:\n{traceback.format_exc().rstrip()}")


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)
