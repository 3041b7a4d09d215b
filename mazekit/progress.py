"""How slow work reports to whoever started it."""

import sys
from typing import Any, Protocol, Self

from mazekit.errors import printable


class Progress(Protocol):
    def note(self, message: str) -> None:
        """Say something that the user should read."""

    def update(self, done: int, total: int) -> None:
        """Say how far the work is."""


class Silent:
    def note(self, message: str) -> None:
        pass

    def update(self, done: int, total: int) -> None:
        pass


class ProgressBar:
    """On standard error: notes always, a bar only on a terminal or in a notebook."""

    def __init__(self, unit: str) -> None:
        self._unit = unit
        self._bar: Any = None

    def note(self, message: str) -> None:
        if self._bar is None:
            print(printable(message), file=sys.stderr, flush=True)
        else:
            self._bar.write(printable(message), file=sys.stderr)

    def update(self, done: int, total: int) -> None:
        if "ipykernel" not in sys.modules and not sys.stderr.isatty():
            return
        if self._bar is None or self._bar.total != total or done < self._bar.n:
            self.close()
            self._bar = self._new_bar(done, total)
        self._bar.update(done - self._bar.n)

    def _new_bar(self, done: int, total: int) -> Any:
        from tqdm import tqdm  # slow to import, and a single game has no bar

        tqdm.monitor_interval = 0  # its monitor is a thread, and threads do not mix with forks
        return tqdm(total=total, initial=done, unit=self._unit, leave=False)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
