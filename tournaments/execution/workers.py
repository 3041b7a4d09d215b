"""What callers need from a pool of processes or a cluster."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, Protocol, TypeVar

from mazekit.errors import InternalError
from mazekit.game.board import Board
from mazekit.players.entrants.entrant import Entrant

Task = Callable[[], Any]
"""Picklable, and never returns None."""

DEATHS_TO_BLAME_A_TASK = 3

Item = TypeVar("Item")
Result = TypeVar("Result")


class Workers(Protocol):
    def admit(self, entrants: Sequence[Entrant], boards: Sequence[Board]) -> None:
        """Before their first game: make sure that every worker can play these checked entrants."""

    def has_room(self) -> bool:
        """Whether another task would start at once."""

    def submit(self, task: Task) -> None: ...

    def next_done(self) -> tuple[Task, Any]:
        """Wait for a task, and return it with its result, which is None if its worker died."""

    def abandon(self) -> None:
        """Give up the tasks that are running."""


def parallel_map(
    function: Callable[[Item], Result], items: Iterable[Item], workers: Workers
) -> Iterator[tuple[int, Result]]:
    """Each item's position and result, as they finish. The function must be picklable."""
    tasks: Iterable[Task] = (partial(function, item) for item in items)
    waiting = deque(enumerate(tasks))
    running: dict[Task, int] = {}
    deaths: Counter[int] = Counter()
    try:
        while waiting or running:
            while waiting and workers.has_room():
                position, task = waiting.popleft()
                running[task] = position
                workers.submit(task)
            task, result = workers.next_done()
            position = running.pop(task)
            if result is not None:
                yield position, result
                continue
            deaths[position] += 1
            if deaths[position] >= DEATHS_TO_BLAME_A_TASK:
                raise InternalError("worker processes keep dying; is the machine out of memory?")
            waiting.appendleft((position, task))
    finally:
        if running:
            workers.abandon()
