"""What becomes of a player's standard error."""

import contextlib
import sys

from mazekit.files import MEGABYTE
from mazekit.game.recording import Recording

END_OF_QUERY = b"\xff"
"""A host writes this after each query, when asked. No UTF-8 text contains it."""

_TAIL_BYTES = 2000
_MOST_BYTES_A_QUERY = 2000
_MOST_BYTES = MEGABYTE


class StderrLog:
    """Keeps the tail, passes on the start if `echo`, and fills a recording that asks for it."""

    def __init__(self, echo: bool) -> None:
        self._tail = b""
        self._echo_left = _MOST_BYTES if echo else 0
        self._echo_is_mid_line = False
        self.record_into(None)

    def record_into(self, recording: Recording | None, marked: bool = False) -> None:
        """Queries are told apart by `END_OF_QUERY` if `marked`, or else by the choices so far."""
        self._recording = recording if recording and recording.stderr is not None else None
        self._marked = marked and self._recording is not None
        self._query, self._of_query, self._room = 0, b"", _MOST_BYTES

    def add(self, data: bytes) -> None:
        if self._marked:
            first_query, parts = self._query, data.split(END_OF_QUERY)
            for query, part in enumerate(parts, first_query):
                self._record(query, part)
            data = b"".join(parts)
        elif self._recording:
            self._record(len(self._recording.choices), data)
        self._tail = (self._tail + data[-_TAIL_BYTES:])[-_TAIL_BYTES:]
        if shown := data[: self._echo_left]:
            self._echo_left -= len(shown)
            self._echo_is_mid_line = not shown.endswith(b"\n")
            _echo(shown.decode(errors="replace"))

    def take_tail(self) -> str:
        tail, self._tail = self._tail, b""
        return tail.decode(errors="replace")

    def end_line(self) -> None:
        if self._echo_is_mid_line:
            self._echo_is_mid_line = False
            _echo("\n")

    def _record(self, query: int, data: bytes) -> None:
        assert self._recording and self._recording.stderr is not None
        if query != self._query:
            self._query, self._of_query = query, b""
        if kept := data[: min(self._room, _MOST_BYTES_A_QUERY - len(self._of_query))]:
            self._room -= len(kept)
            self._of_query += kept
            self._recording.stderr[query] = self._of_query.decode(errors="replace")


def _echo(text: str) -> None:
    with contextlib.suppress(OSError, ValueError):  # our own stream's trouble must not end the game
        if sys.stderr:
            print(text, end="", file=sys.stderr, flush=True)
