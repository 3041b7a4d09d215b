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
from mazekit.game.grid import Grid
from mazekit.game.words import COINS, DICE
from mazekit.kernels.jit import kernel
from mazekit.protocol.judge_state import (
    NO_ACTION,
    Bytes,
    JudgeState,
    Status,
    apply_choice,
    is_over,
    letters_of,
)

_write = ExternalFunction("write", intp(intc, uintp, uintp))
_read = ExternalFunction("read", intp(intc, uintp, uintp))
_poll = ExternalFunction("poll", intc(uintp, uintp, intc))
_clock_gettime = ExternalFunction("clock_gettime", intc(intc, uintp))

_POLLFD = np.dtype([("fd", np.intc), ("events", np.short), ("revents", np.short)])
_POLLIN, _MONOTONIC = select.POLLIN, time.CLOCK_MONOTONIC
_COINS, _DICE = letters_of(list(COINS)), letters_of(list(DICE))
_NO_CHOICE = -1
_SPIN_MICROSECONDS = 100
_MOST_VAIN_SPINS = 10  # in one call; then the player is slow, or is waiting for this very core
_SPACE, _TAB, _RETURN = b" \t\r"

Watched = NDArray[Any]


def watched(descriptors: Iterable[int]) -> Watched:
    """The first is the player's output."""
    return np.array([(descriptor, _POLLIN, 0) for descriptor in descriptors], _POLLFD)


def load_kernels() -> None:
    """Compile now, before any player's clock runs. The game is already won, so nothing is sent."""
    game = JudgeState(Board(("...",) * 3, (1, 1), (1, 1)), luck=0, max_queries=1)
    exchange(game.status, game.grid, game.letters, -1, watched([-1]), 0)


@kernel
def exchange(
    status: Status, grid: Grid, letters: Bytes, outgoing: int, inputs: Watched, milliseconds: int
) -> tuple[int, int, Bytes]:
    """Go on for about that long at most.

    Returns the exchanges made, how much of the current reply was sent, and what was read after it.
    """
    inbox, clock = np.empty(64, np.uint8), np.empty(2, np.int64)
    deadline, exchanges, vain_spins = _now(clock) + 1000 * milliseconds, 0, 0
    while not is_over(status) and _now(clock) < deadline:
        length = status[0].reply_length
        sent = _write(outgoing, letters.ctypes.data, length)
        if sent != length:
            return exchanges, max(0, sent), inbox[:0]
        ready = _spin(inputs, clock) if vain_spins < _MOST_VAIN_SPINS else 0
        vain_spins += not ready
        ready = ready or _poll(inputs.ctypes.data, len(inputs), milliseconds)
        if ready != 1 or inputs[0].revents != _POLLIN:
            return exchanges, sent, inbox[:0]
        received = inbox[: max(0, _read(inputs[0].fd, inbox.ctypes.data, len(inbox)))]
        choice = _choice_in(received, _COINS if status[0].action == NO_ACTION else _DICE)
        if choice == _NO_CHOICE:
            return exchanges, sent, received
        apply_choice(status, grid, letters, choice)
        exchanges += 1
    return exchanges, 0, inbox[:0]


@kernel
def _spin(inputs: Watched, clock: NDArray[np.int64]) -> int:
    """Wait a moment without sleeping, since waking an idle core costs more than most answers."""
    deadline, ready = _now(clock) + _SPIN_MICROSECONDS, 0
    while not ready and _now(clock) < deadline:
        ready = _poll(inputs.ctypes.data, len(inputs), 0)
    return ready


@kernel
def _now(clock: NDArray[np.int64]) -> int:
    """In microseconds."""
    _clock_gettime(_MONOTONIC, clock.ctypes.data)
    return int(clock[0] * 1_000_000 + clock[1] // 1000)


@kernel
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
