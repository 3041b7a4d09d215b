"""What becomes of a player's standard error. Wherever some is left out, a mark says so."""

import contextlib
import re
import sys
from collections import deque
from itertools import accumulate

from mazekit.errors import counted
from mazekit.files import MEGABYTE
from mazekit.game.result import MOST_STDERR, Recording

END_OF_QUERY = b"\xff"
"""A host writes this after each query, when asked. No UTF-8 text contains it."""

_MOST_IN_A_GAME = MEGABYTE
_HELD_BYTES = MEGABYTE // 8
_MARK_ROOM = 40
_FRAMES_KEPT = 4
_STACK = re.compile(rf"(?:^[ \t].*\n){{{2 * _FRAMES_KEPT + 2},}}", re.MULTILINE)
_LINES_LEFT_OUT = re.compile(r"\s*\[\.\.\. ([\d,]+) lines? left out \.\.\.\]")


def abridged(text: str, lines: int | None = None, characters: int = MOST_STDERR) -> str:
    """The start and the end, within these bounds. The middles of stack traces go first."""

    def fits() -> bool:
        return len(text) <= characters and (lines is None or len(text.splitlines()) <= lines)

    if not fits():
        text = _STACK.sub(lambda stack: _folded(stack[0]), text)
    if fits():
        return text
    parts = text.splitlines(keepends=True)
    half, count = (characters - _MARK_ROOM) // 2, min(lines or len(parts), len(parts)) - 1
    if len(parts[0]) > half or len(parts[-1]) > half:
        start = "".join(parts[: max(1, count - count // 2)])[:half]
        end = "".join(parts[-max(1, count // 2) :])[-half:]
        return f"{start}[... left out ...]{end}"
    first = _fitting(parts[: count - count // 2], half)
    last = _fitting(parts[::-1][: count - first], half)
    return _without_middle(parts, first, last)


def _folded(stack: str) -> str:
    return _without_middle(stack.splitlines(keepends=True), _FRAMES_KEPT, _FRAMES_KEPT)


def _fitting(lines: list[str], room: int) -> int:
    """How many of the first lines fit."""
    return sum(length <= room for length in accumulate(map(len, lines)))


def _without_middle(lines: list[str], first: int, last: int) -> str:
    end = len(lines) - last
    marks = map(_LINES_LEFT_OUT.match, lines[first:end])
    count = sum(int(mark[1].replace(",", "")) if mark else 1 for mark in marks)
    mark = f"[... {counted(count, 'line')} left out ...]\n"
    return "".join([*lines[:first], mark, *lines[end:]])


class _QueryOutput:
    """What was written during one query. Of a flood, only both ends are held."""

    def __init__(self) -> None:
        self._start, self._end, self._lines_dropped = bytearray(), bytearray(), 0

    def add(self, data: bytes) -> None:
        room = _HELD_BYTES - len(self._start)
        self._start += data[:room]
        self._end += data[room:]
        self._lines_dropped += self._end[:-_HELD_BYTES].count(b"\n")
        del self._end[:-_HELD_BYTES]

    def held(self) -> bytes:
        # It counts the line that it splits, and is indented so as not to split a stack trace.
        mark = b" [... %d lines left out ...]" % (self._lines_dropped + 1)
        start = self._start
        if self._lines_dropped:
            start = start[: start.rfind(b"\n") + 1] + mark
        return bytes(start + self._end)


def _text_of(*outputs: _QueryOutput | None, characters: int = MOST_STDERR) -> str:
    held = b"".join(output.held() for output in outputs if output)
    return abridged(held.decode(errors="replace"), characters=characters)


class _ByQuery:
    """Fills a recording with the output of the game's first queries and its last."""

    def __init__(self, texts: dict[int, str]) -> None:
        self._texts, self._room = texts, _MOST_IN_A_GAME
        self._latest: deque[int] = deque()
        self._dropped: tuple[int, int] | None = None

    def put(self, query: int, text: str) -> None:
        self._texts[query] = text
        self._room -= len(text)
        if self._latest or self._room < _MOST_IN_A_GAME // 2:
            self._latest.append(query)
        while self._room < 0:
            oldest = self._latest.popleft()
            self._room += len(self._texts.pop(oldest))
            first = self._dropped[0] if self._dropped else oldest
            self._dropped = first, oldest

    def mark_gap(self) -> None:
        if self._dropped:
            first, last = self._dropped
            mark = f"[... queries {first + 1:,} to {last + 1:,} left out: over 1 MB a game ...]\n"
            self._texts[first] = self._texts[last] = mark


class StderrLog:
    """Keeps the last output, passes all on if `echo`, and fills a recording that asks for it."""

    def __init__(self, echo: bool) -> None:
        self._echo_left = _MOST_IN_A_GAME if echo else 0
        self._echo_is_mid_line = self._echo_is_cut = False
        self.start_game(None)

    def start_game(self, recording: Recording | None, marked: bool = False) -> None:
        """With `marked`, `END_OF_QUERY` moves `query` on. Otherwise the caller does."""
        texts = recording.stderr if recording else None
        self._by_query = None if texts is None else _ByQuery(texts)
        self._most_kept = recording.most_stderr if recording else MOST_STDERR
        self._marked = marked and texts is not None
        self.query = 0
        """The one that is being played, counted from 0."""
        self.query_of_output = 0
        self._output: _QueryOutput | None = None
        self._output_before: _QueryOutput | None = None

    def add(self, data: bytes) -> None:
        first, *others = data.split(END_OF_QUERY) if self._marked else [data]
        self._add(first)
        for part in others:
            self.query += 1
            self._add(part)

    def finish(self) -> str:
        """Complete the recording and the echo. Returns the last output, abridged."""
        text = _text_of(self._output_before, self._output, characters=self._most_kept)
        self._end_output()
        if self._by_query:
            self._by_query.mark_gap()
        if self._echo_is_cut and text:
            self._echo(f"[... left out after 1 MB; its last words follow ...]\n{text}")
        if self._echo_is_mid_line:
            self._echo("\n")
        self.start_game(None)
        return text

    def _add(self, data: bytes) -> None:
        if not data:
            return
        if self._output is None or self.query_of_output != self.query:
            self._end_output()
            # A crash straight after an answer may have been read half before the next query.
            may_go_on = self.query == self.query_of_output + 1 and not self._by_query
            self._output_before = self._output if may_go_on else None
            self._output, self.query_of_output = _QueryOutput(), self.query
        self._output.add(data)
        if shown := data[: self._echo_left]:
            self._echo_left -= len(shown)
            self._echo_is_cut = not self._echo_left
            self._echo(shown.decode(errors="replace"))
            if self._echo_is_cut and self._echo_is_mid_line:
                self._echo("\n")

    def _end_output(self) -> None:
        if self._output and self._by_query:
            self._by_query.put(self.query_of_output, _text_of(self._output))

    def _echo(self, text: str) -> None:
        self._echo_is_mid_line = not text.endswith("\n")
        # Our own stream's trouble must not end the game.
        with contextlib.suppress(OSError, ValueError):
            if sys.stderr:
                print(text, end="", file=sys.stderr, flush=True)
