"""The loop of `exchange.py`. Importing this module loads numba, and compiles it."""

import select
import time
from typing import Any

import numpy as np
from numba import carray, cfunc
from numba.types import ExternalFunction, int64, intc, intp, uintp, void, voidptr
from numpy.typing import NDArray

from mazekit.kernels.jit import lean
from mazekit.players.hosting.exchange import (
    ARRAYS,
    COIN_WORDS,
    DIE_WORDS,
    INBOX_BYTES,
    NUMBERS,
    POLLFD,
)
from mazekit.protocol.compiled_judge import (
    LONGEST_REPLY,
    STATUS,
    Bytes,
    JudgeArrays,
    apply_choice,
    can_go_on,
)
from mazekit.protocol.judge_state import NO_COIN

C_LIBRARY = {"write", "read", "poll", "clock_gettime", "sched_yield"}
_sched_yield = ExternalFunction("sched_yield", intc())
_write = ExternalFunction("write", intp(intc, uintp, uintp))
_read = ExternalFunction("read", intp(intc, uintp, uintp))
_poll = ExternalFunction("poll", intc(uintp, uintp, intc))
_clock_gettime = ExternalFunction("clock_gettime", intc(intc, uintp))

_POLLIN, _MONOTONIC = select.POLLIN, time.CLOCK_MONOTONIC
_NO_CHOICE = -1
_SPIN_MICROSECONDS = 100
_CROWDED_MICROSECONDS = 500  # a spin this long gave the core to some other work
_MOST_VAIN_SPINS = 10  # in one call; then the player is slow
_SPACE, _TAB, _RETURN = b" \t\r"

Watched = NDArray[Any]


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
        ready = 0
        if vain_spins < _MOST_VAIN_SPINS:
            began = _now(clock)
            ready = _spin(inputs, clock)
            if _now(clock) - began > _CROWDED_MICROSECONDS:
                vain_spins = _MOST_VAIN_SPINS
            elif not ready:
                vain_spins += 1
        ready = ready or _poll(inputs.ctypes.data, len(inputs), milliseconds)
        if ready != 1 or inputs[0].revents != _POLLIN:
            return exchanges, sent, 0
        received = max(0, _read(inputs[0].fd, inbox.ctypes.data, len(inbox)))
        choice = _choice_in(inbox[:received], COIN_WORDS if game.coin == NO_COIN else DIE_WORDS)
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
        _sched_yield()  # the player may be waiting for this very core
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


@cfunc(void(*[voidptr] * ARRAYS, *[int64] * NUMBERS), error_model="numpy")  # type: ignore[untyped-decorator]
def exchange_words(
    status: int,
    grid: int,
    reply: int,
    choices: int,
    inputs: int,
    inbox: int,
    clock: int,
    counts: int,
    cells: int,
    input_count: int,
    outgoing: int,
    milliseconds: int,
) -> None:
    """It takes the addresses of arrays, and leaves what `_exchange` returns in `counts`."""
    game = carray(status, 1, STATUS)
    arrays = JudgeArrays(
        game,
        carray(grid, cells, np.uint8),
        carray(reply, LONGEST_REPLY, np.uint8),
        carray(choices, game[0].last_query - game[0].first_query, np.uint8),
    )
    told = carray(counts, 3, np.int64)
    told[0], told[1], told[2] = _exchange(
        arrays,
        outgoing,
        carray(inputs, input_count, POLLFD),
        milliseconds,
        carray(inbox, INBOX_BYTES, np.uint8),
        carray(clock, 2, np.int64),
    )
