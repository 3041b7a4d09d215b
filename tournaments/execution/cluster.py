"""Workers on a Dask cluster."""

import contextlib
import importlib.util
import logging
import queue
import uuid
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any, Self

from mazekit.errors import InputError, InternalError
from mazekit.game.board import Board
from mazekit.players.entrants.entrant import Entrant
from mazekit.progress import Progress, Silent
from mazekit.tournaments.execution.batches import Batch, FileChanged, close_runners
from mazekit.tournaments.execution.workers import Task
from mazekit.version import VERSION

_CONNECT_SECONDS = 10
_SLOW_SECONDS = 5
_INSTALL = 'install it from the checkout with: pip install ".[cluster]"'


class Cluster:
    def __init__(self, address: str, progress: Progress) -> None:
        import asyncio  # a run without a cluster would wait for it

        try:
            import distributed
        except ImportError:
            raise InputError(f"--scheduler needs Dask; {_INSTALL}") from None
        self._dask: Any = distributed
        self._address, self._progress = address, progress
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        try:
            # This thread may have a running loop, as a notebook's does.
            with ThreadPoolExecutor(1) as thread:
                greeting = asyncio.wait_for(self._greet(), _CONNECT_SECONDS)
                thread.submit(asyncio.run, greeting).result()
            self._client = self._dask.Client(
                address, timeout=_CONNECT_SECONDS, set_as_default=False
            )
        except Exception as error:  # what answers there may be anything
            cause = str(error) or f"none answered within {_CONNECT_SECONDS} s"
            raise InputError(f"cannot reach a Dask scheduler at {address}: {cause}") from None
        self._packed: dict[str, Entrant] = {}
        self._running: dict[Any, Task] = {}
        self._finished: queue.Queue[Any] = queue.Queue()
        self._threads = 1

    async def _greet(self) -> None:
        """Dask's client hangs on a malformed address, and on a port that serves something else."""
        security = self._dask.Security().get_connection_args("client")
        async with self._dask.rpc(self._address, connection_args=security) as peer:
            if (kind := (await peer.identity())["type"]) != "Scheduler":
                raise ValueError(f"that is the address of a {kind}")

    def admit(self, entrants: Sequence[Entrant], boards: Sequence[Board]) -> None:
        """Make sure that every worker would play the same games as this machine."""
        if not self._client.nthreads():
            self._progress.note(f"Waiting for a worker to join {self._address}.")
            self._client.wait_for_workers(1)
        self._count_threads()
        self._packed |= {entrant.name: entrant.packed() for entrant in entrants}
        arguments = [self._packed[e.name] for e in entrants], list(boards), VERSION
        try:
            checks = {
                worker: self._client.submit(_check, *arguments, workers=[worker], pure=False)
                for worker in self._workers_with_mazekit()
            }
            for worker, check in checks.items():
                if complaint := self._while_present(worker, check):
                    raise InputError(f"on the worker {worker}: {complaint}")
        except OSError as error:
            raise self._lost(error) from None

    def _workers_with_mazekit(self) -> list[str]:
        found = self._client.run(importlib.util.find_spec, "mazekit", on_error="ignore")
        if lacking := [worker for worker, spec in found.items() if spec is None]:
            raise InputError(f"mazekit is not installed on the worker {lacking[0]}; {_INSTALL}")
        return list(found)

    def _while_present(self, worker: str, check: Any) -> str | None:
        while worker in self._client.nthreads():
            with contextlib.suppress(TimeoutError):
                complaint: str | None = check.result(timeout=1)
                return complaint
        return None

    def has_room(self) -> bool:
        # One waiting behind each thread hides the scheduler's latency.
        return len(self._running) < 2 * self._threads

    def submit(self, task: Task) -> None:
        parcel = _Parcel(task)
        if isinstance(task, Batch):
            parcel.task = replace(task, entrant=self._packed[task.entrant.name])
        try:
            future = self._client.submit(_run_parcel, parcel, key=f"maze-{uuid.uuid4().hex}")
        except Exception as error:
            raise self._lost(error) from None
        self._running[future] = task
        future.add_done_callback(self._finished.put)

    def next_done(self) -> tuple[Task, Any]:
        try:
            future = self._first_finished()
            task = self._running.pop(future)
            return task, future.result()
        except self._dask.KilledWorker:
            return task, None
        except FileChanged as error:
            label, name = error.args
            raise FileChanged(f"on a worker, {label}", name) from None
        except (InputError, InternalError) as error:
            raise type(error)(f"on a worker: {error}") from None
        except Exception as error:
            raise self._lost(error) from None

    def abandon(self) -> None:
        with contextlib.suppress(Exception):
            self._client.cancel(list(self._running))
        self._running.clear()

    def _first_finished(self) -> Any:
        warned = False
        while True:
            with contextlib.suppress(queue.Empty):
                future = self._finished.get(timeout=_SLOW_SECONDS)
                if future not in self._running:
                    continue  # abandoned
                self._count_threads()
                return future
            if not self._client.nthreads() and not warned:
                self._progress.note(f"No worker is left at {self._address}; waiting for one.")
                warned = True

    def _count_threads(self) -> None:
        self._threads = max(1, sum(self._client.nthreads().values()))

    def _lost(self, error: Exception) -> InputError:
        return InputError(f"the cluster at {self._address} failed: {error!r:.300}")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        self.abandon()
        with contextlib.suppress(Exception):
            self._client.run(close_runners, on_error="ignore", callback_timeout=1)
        with contextlib.suppress(Exception):
            self._client.close(timeout=1)


class _Parcel:
    """Keeps Dask from searching a batch's tuples for tasks."""

    def __init__(self, task: Task) -> None:
        self.task = task


def _run_parcel(parcel: _Parcel) -> object:
    return parcel.task()


def _check(entrants: list[Entrant], boards: list[Board], version: str) -> str | None:
    if version != VERSION:
        return f"it has mazekit {VERSION}, and this machine has {version}"
    for entrant in entrants:
        try:
            here = entrant.admitted(boards, Silent())
        except InputError as error:
            return f"{error} (programs do not travel: install {entrant.name} on every worker)"
        if differing := here.sure_changes_since(entrant.fingerprint):
            return f"{differing[0]} differs from the client's"
    return None
