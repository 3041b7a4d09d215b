"""The usual exchange with a program, compiled: write a reply, wait, read one good word.

Anything else, from a full pipe to a wrong word, ends the loop and is left to `Link`.
"""

import select
import time
from collections.abc import Iterable
from typing import Any

import numpy as np
from numba.types import ExternalFunction, intc, intp, uintp
from numpy.typing import NDArray

from mazekit.game.board import Board
from mazekit.game.words import COINS, DICE
from mazekit.kernels.jit import lean
from mazekit.protocol.compiled_judge import (
    Bytes,
    JudgeArrays,
    apply_choice,
    arrays_of,
    can_go_on,
    letters_of,
    update,
)
from mazekit.protocol.judge_state import NO_COIN, JudgeState

_write = ExternalFunction("write", intp(intc, uintp, uintp))
_read = ExternalFunction("read", intp(intc, uintp, uintp))
_poll = ExternalFunction("poll", intc(uintp, uintp, intc))
_clock_gettime = ExternalFunction("clock_gettime", intc(intc, uintp))

_POLLFD = np.dtype([("fd", np.intc), ("events", np.short), ("revents", np.short)])
_POLLIN, _MONOTONIC = select.POLLIN, time.CLOCK_MONOTONIC
_COINS, _DICE = (letters_of([word.encode() for word in words]) for words in (COINS, DICE))
_NO_CHOICE = -1
_SPIN_MICROSECONDS = 100
_MOST_VAIN_SPINS = 10  # in one call; then the player is slow, or is waiting for this very core
_SPACE, _TAB, _RETURN = b" \t\r"

Watched = NDArray[Any]


def load_kernels() -> None:
    """The game is already won, so nothing is sent."""
    exchange(JudgeState(Board(("...",) * 3, (1, 1), (1, 1)), 0, 1, None), -1, [-1], 0)


def exchange(
    game: JudgeState, outgoing: int, incoming: Iterable[int], milliseconds: int
) -> tuple[int, bytes]:
    """Play on for about that long at most. The first of `incoming` is the player's output.

    Returns the exchanges made and what was read after them. `game.reply` is what is left to send.
    """
    arrays, inbox, clock = arrays_of(game), np.empty(64, np.uint8), np.empty(2, np.int64)
    inputs = np.array([(descriptor, _POLLIN, 0) for descriptor in incoming], _POLLFD)
    exchanges, sent, received = _exchange(arrays, outgoing, inputs, milliseconds, inbox, clock)
    update(game, arrays)
    game.reply = game.reply[sent:]
    return exchanges, inbox[:received].tobytes()


@lean
def _exchange(
    arrays: JudgeArrays,
    outgoing: int,
    inputs: Watched,
    milliseconds: int,
    inbox: Bytes,
    clock: NDArray[np.int64],
) -> tuple[int, int, int]:
    """Returns the exchanges made, and how many bytes were sent and received after them."""
    game = arrays.status[0]
    deadline, exchanges, vain_spins = _now(clock) + 1000 * milliseconds, 0, 0
    while can_go_on(arrays) and _now(clock) < deadline:
        sent = _write(outgoing, arrays.reply.ctypes.data, game.length)
        if sent != game.length:
            return exchanges, max(0, sent), 0
        ready = _spin(inputs, clock) if vain_spins < _MOST_VAIN_SPINS else 0
        vain_spins += not ready
        ready = ready or _poll(inputs.ctypes.data, len(inputs), milliseconds)
        if ready != 1 or inputs[0].revents != _POLLIN:
            return exchanges, sent, 0
        received = max(0, _read(inputs[0].fd, inbox.ctypes.data, len(inbox)))
        choice = _choice_in(inbox[:received], _COINS if game.coin == NO_COIN else _DICE)
        if choice == _NO_CHOICE:
            return exchanges, sent, received
        apply_choice(arrays, choice)
        exchanges += 1
    return exchanges, 0, 0


@lean
def _spin(inputs: Watched, clock: NDArray[np.int64]) -> int:
    """Wait a moment without sleeping, since waking an idle core costs more than most answers."""
    deadline, ready = _now(clock) + _SPIN_MICROSECONDS, 0
    while not ready and _now(clock) < deadline:
        ready = _poll(inputs.ctypes.data, len(inputs), 0)
    return ready


@lean
def _now(clock: NDArray[np.int64]) -> int:
    """In microseconds."""
    _clock_gettime(_MONOTONIC, clock.ctypes.data)
    return int(clock[0] * 1_000_000 + clock[1] // 1000)


@lean
def _choice_in(received: Bytes, words: Bytes) -> int:
    """Which of the words it is, if it is one with only whitespace after it."""
    length = words.shape[1]
    for letter in received[length:]:
        if letter != _SPACE and not _TAB <= letter <= _RETURN:
            return _NO_CHOICE
    for choice in range(len(words)):
        matching = 0
        while matching < length < len(received) and received[matching] == words[choice, matching]:
            matching += 1
        if matching == length:
            return choice
    return _NO_CHOICE
