"""How slow work reports to whoever started it."""

import sys
import time
from typing import Any, Protocol, Self

from tqdm import tqdm

from mazekit.errors import printable

_SECONDS_BETWEEN_LINES = 20.0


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
    """On standard error. Through a pipe, a line stands in for the bar after a long silence."""

    def __init__(self, unit: str) -> None:
        self._unit = unit
        self._bar: Any = None
        self._began = self._last_line = time.monotonic()

    def note(self, message: str) -> None:
        self._last_line = time.monotonic()
        if self._bar is None:
            print(printable(message), file=sys.stderr, flush=True)
        else:
            self._bar.write(printable(message), file=sys.stderr)

    def update(self, done: int, total: int) -> None:
        if "ipykernel" not in sys.modules and not sys.stderr.isatty():
            self._print_line(done, total)
            return
        if self._bar is None or self._bar.total != total or done < self._bar.n:
            self.close()
            self._bar = self._new_bar(done, total)
        self._bar.update(done - self._bar.n)

    def _print_line(self, done: int, total: int) -> None:
        now = time.monotonic()
        if now - self._last_line >= _SECONDS_BETWEEN_LINES and 0 < done < total:
            amount = f"{done}%" if self._unit == "%" else f"{done:,} of {total:,} {self._unit}s"
            self.note(f"{amount} after {tqdm.format_interval(now - self._began)}")

    def _new_bar(self, done: int, total: int) -> Any:
        tqdm.monitor_interval = 0  # its monitor is a thread, and threads do not mix with forks
        return tqdm(total=total, initial=done, unit=self._unit, leave=False)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
