"""Talking to a player over pipes without ever blocking for good."""

import os
import select
from collections.abc import Callable
from time import monotonic

from mazekit.errors import quoted
from mazekit.game.result import Outcome, PlayerError
from mazekit.kernels.jit import worth_compiling
from mazekit.players.hosting.meter import TICK_SECONDS, Meter, OutOfTime
from mazekit.protocol.judge import JudgeState

_TICK_MILLISECONDS = int(TICK_SECONDS * 1000)
_READ_BYTES = 65536
_LONGEST_WORD = 64
_SECONDS_LOST_PER_EXCHANGE = 16e-6
"""By making it in Python."""


class Link:
    """Every wait wakes each tick to ask `meter` whether the player may go on."""

    def __init__(
        self,
        incoming: int,
        outgoing: int,
        meter: Meter,
        ending: Callable[[], str] = lambda: "its output ended",
        has_closed_output: Callable[[], bool] = lambda: False,
    ) -> None:
        """`ending` is asked for the cause if the player's output ends.

        `has_closed_output` tells of an end that the pipe hides, since others hold it open.
        """
        self._incoming, self._outgoing = incoming, outgoing
        os.set_blocking(outgoing, False)
        self._waiter = select.poll()
        self._waiter.register(incoming, select.POLLIN)
        self._only_an_answer = [(incoming, select.POLLIN)]
        self._side_readers: dict[int, Callable[[], bool]] = {}
        self._unread = b""
        self._has_answered = False
        self._meter, self._ending, self._has_closed_output = meter, ending, has_closed_output
        self.restart_clock()

    def restart_clock(self) -> None:
        self._exchanges, self._next_tick = 0, monotonic() + TICK_SECONDS

    def also_read(self, descriptor: int, reader: Callable[[], bool]) -> None:
        """Call `reader` whenever this descriptor has data, until it returns False."""
        self._side_readers[descriptor] = reader
        self._waiter.register(descriptor, select.POLLIN)

    def ask(self, message: bytes) -> bytes:
        """Send the message and return the player's next word."""
        self.send(message)
        if not self._unread and self._waiter.poll(_TICK_MILLISECONDS) == self._only_an_answer:
            data = os.read(self._incoming, _READ_BYTES)
            self._has_answered = True
            word, newline, rest = data.partition(b"\n")
            if newline and not rest and word.isalnum() and len(word) <= _LONGEST_WORD:
                self._tick()
                return word
            self._unread = data
        return self._word()

    def run_compiled(self, game: JudgeState) -> None:
        """Once that pays, play on at compiled speed for a tick, while all goes as usual."""
        if self._unread or not worth_compiling(_SECONDS_LOST_PER_EXCHANGE):
            return
        from mazekit.players.hosting.exchange import exchange  # loads numba

        incoming = [self._incoming, *self._side_readers]
        exchanges, self._unread = exchange(game, self._outgoing, incoming, _TICK_MILLISECONDS)
        self._exchanges += exchanges

    def send(self, message: bytes) -> None:
        self._exchanges += 1
        while True:
            try:
                message = message[os.write(self._outgoing, message) :]
            except BlockingIOError:
                pass
            except BrokenPipeError:
                return  # The verdict must come from what it wrote, not from who was quicker.
            if not message:
                return
            self._wait_for_room()

    def line(self) -> bytes:
        while b"\n" not in self._unread:
            if not self._receive():
                raise PlayerError(Outcome.CRASHED, self._ending())
        line, _, self._unread = self._unread.partition(b"\n")
        return line

    def wait_for_start(self) -> None:
        """A sandbox tells of it by an empty line, which is no answer of the player's."""
        self.line()
        self._has_answered = False

    def has_unread_input(self) -> bool:
        """Whether the player has yet to read some of what was sent."""
        import fcntl  # Windows has neither, and may import this module
        import termios

        return any(fcntl.ioctl(self._outgoing, termios.FIONREAD, bytes(4)))

    def discard_until_end(self, seconds: float) -> bool:
        """Give the player a moment to finish by itself. False if it does not."""
        deadline = monotonic() + seconds
        while monotonic() < deadline:
            if self._is_readable() and not os.read(self._incoming, _READ_BYTES):
                return True
        return False

    def _word(self) -> bytes:
        self._tick()
        while True:
            self._unread = self._unread.lstrip()
            word = b"".join(self._unread[: _LONGEST_WORD + 1].split(None, 1)[:1])
            if len(word) < len(self._unread) or len(word) > _LONGEST_WORD:
                break
            if not self._receive_explained(word):
                if not word:
                    raise PlayerError(Outcome.CRASHED, self._ending())
                break
        self._unread = self._unread[len(word) :].lstrip()
        return word

    def _receive_explained(self, so_far: bytes) -> bool:
        try:
            return self._receive()
        except OutOfTime as late:
            raise PlayerError(late.outcome, f"{late}{self._hint(so_far, late)}") from None

    def _hint(self, so_far: bytes, late: OutOfTime) -> str:
        if so_far:
            return f" after {quoted(so_far.decode(errors='replace'))} with no newline"
        if not late.was_idle:
            return ""
        if self._has_answered:
            return "; does it flush its output after each answer?"
        # From outside, these two look the same: it has read all, and waits for more.
        return (
            "; does it wait for the end of its input, which stays open during the game, "
            "or not flush its output after each answer?"
        )

    def _receive(self) -> bool:
        """Wait for more from the player; False when its output has ended."""
        while not self._is_readable():
            is_quiet = not self._exchanges and monotonic() >= self._next_tick
            if is_quiet and self._has_closed_output() and not self._is_readable():
                return False
            self._tick()
        data = os.read(self._incoming, _READ_BYTES)
        self._unread += data
        if data:
            self._has_answered = True
            self._tick()
        return bool(data)

    def _is_readable(self) -> bool:
        ready = [descriptor for descriptor, _ in self._waiter.poll(_TICK_MILLISECONDS)]
        for descriptor in ready:
            if descriptor in self._side_readers and not self._side_readers[descriptor]():
                self._waiter.unregister(descriptor)
                del self._side_readers[descriptor]
        return self._incoming in ready

    def _wait_for_room(self) -> None:
        self._waiter.unregister(self._incoming)
        self._waiter.register(self._outgoing, select.POLLOUT)
        try:
            self._is_readable()
            self._tick()
        except OutOfTime as late:
            raise PlayerError(late.outcome, f"{late} without reading the judge's lines") from None
        finally:
            self._waiter.unregister(self._outgoing)
            self._waiter.register(self._incoming, select.POLLIN)

    def _tick(self) -> None:
        if monotonic() >= self._next_tick:
            exchanges = self._exchanges
            self.restart_clock()
            self._meter.check(exchanges)
