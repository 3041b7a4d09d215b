"""Progress on standard error: notes always, a bar only on a terminal."""

import sys
from typing import NoReturn, Self

from tqdm import tqdm

# tqdm's monitor is a thread, and threads do not mix with forked workers.
tqdm.monitor_interval = 0


class ProgressBar:
    def __init__(self, unit: str) -> None:
        self._unit = unit
        self._bar: tqdm[NoReturn] | None = None

    def note(self, message: str) -> None:
        tqdm.write(message, file=sys.stderr)

    def update(self, done: int, total: int) -> None:
        if self._bar is None or self._bar.total != total or done < self._bar.n:
            self.close()
            self._bar = tqdm(total=total, initial=done, unit=self._unit, disable=None, leave=False)
        self._bar.update(done - self._bar.n)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
