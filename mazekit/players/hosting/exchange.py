"""The usual exchange with a program, compiled: write a reply, wait, read one good word.

Anything else, from a full pipe to a wrong word, ends the loop and is left to `Link`. The loop is a
C function, so that a process which finds it in the cache need not load numba.
"""

import ctypes
import select
import time
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

import numpy as np

from mazekit.game.words import COINS, DICE
from mazekit.kernels import cache as kernel_cache
from mazekit.kernels import standalone
from mazekit.protocol.compiled_judge import arrays_of, letters_of, update
from mazekit.protocol.judge_state import JudgeState

POLLFD = np.dtype([("fd", np.intc), ("events", np.short), ("revents", np.short)])
COIN_WORDS, DIE_WORDS = (letters_of([word.encode() for word in words]) for words in (COINS, DICE))
INBOX_BYTES = 64
ARRAYS, NUMBERS = 8, 4
"""How many arguments of each kind the function takes."""

_IMPORTED_AT = time.time()


def is_cached() -> bool:
    file = _cached_file()
    return bool(file and file.exists())


@cache
def load_loop() -> Callable[..., None]:
    """From the cache, or else by compiling it."""
    file = _cached_file()
    if not (code := kernel_cache.load(file) if file else None):
        from mazekit.players.hosting.exchange_kernel import C_LIBRARY, exchange_words

        code, stands_alone = standalone.machine_code(exchange_words, C_LIBRARY)
        if file and stands_alone:
            kernel_cache.save(file, code)
    return standalone.loaded(code, [*[ctypes.c_void_p] * ARRAYS, *[ctypes.c_int64] * NUMBERS])


def _cached_file() -> Path | None:
    """The kernel's own file is not imported yet, but all that it imports is."""
    source = Path(__file__).with_name("exchange_kernel.py")
    folder = kernel_cache.kernel_folder(source, _IMPORTED_AT)
    return folder / standalone.FILE_NAME if folder else None


def exchange(
    game: JudgeState, outgoing: int, incoming: Iterable[int], milliseconds: int
) -> tuple[int, bytes]:
    """Play on for about that long at most. The first of `incoming` is the player's output.

    Returns the exchanges made and what was read after them. `game.reply` is what is left to send.
    """
    arrays, inbox = arrays_of(game), np.empty(INBOX_BYTES, np.uint8)
    inputs = np.array([(descriptor, select.POLLIN, 0) for descriptor in incoming], POLLFD)
    clock, counts = np.empty(2, np.int64), np.empty(3, np.int64)
    addresses = [array.ctypes.data for array in (*arrays, inputs, inbox, clock, counts)]
    load_loop()(*addresses, len(game.grid), len(inputs), outgoing, milliseconds)
    exchanges, sent, received = counts.tolist()
    update(game, arrays)
    game.reply = game.reply[sent:]
    return exchanges, inbox[:received].tobytes()
