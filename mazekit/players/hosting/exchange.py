"""The usual exchange with a program, compiled: write a reply, wait, read one good word.

Anything else, from a full pipe to a wrong word, ends the loop and is left to `Link`.
"""

import select
import time
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numba.types import ExternalFunction, intc, intp, uintp
from numpy.typing import NDArray

from mazekit.game.board import Grid
from mazekit.game.dice import draw, play_query, toss
from mazekit.game.rules import RAM
from mazekit.game.words import COINS, DICE
from mazekit.kernels.jit import no_alloc
from mazekit.protocol.judge import ACTION_LINES, DIRECTION_LINES, NO_COIN, WON_LINE, JudgeState

Bytes = NDArray[np.uint8]
Watched = NDArray[Any]
"""Of `_POLLFD`."""

_STATUS = np.dtype(
    [
        *(
            (name, np.int64)
            for name in ("width", "target", "dice_key", "first_query", "last_query")
        ),
        *((name, np.int64) for name in ("pawn", "queries", "coin", "length")),
    ]
)
_POLLFD = np.dtype([("fd", np.intc), ("events", np.short), ("revents", np.short)])
_LONGEST_REPLY = _INBOX_BYTES = 64
_QUERIES_PER_CALL = 65536
_NO_CHOICE = -1
_SPIN_MICROSECONDS = 100
_CROWDED_MICROSECONDS = 500  # a spin this long gave the core to some other work
_MOST_VAIN_SPINS = 10  # in one call; then the player is slow
_SPACE, _TAB, _NEWLINE, _RETURN, _ZERO = b" \t\n\r0"

_POLLIN, _MONOTONIC = select.POLLIN, time.CLOCK_MONOTONIC
_sched_yield = ExternalFunction("sched_yield", intc())
_write = ExternalFunction("write", intp(intc, uintp, uintp))
_read = ExternalFunction("read", intp(intc, uintp, uintp))
_poll = ExternalFunction("poll", intc(uintp, uintp, intc))
_clock_gettime = ExternalFunction("clock_gettime", intc(intc, uintp))


def _letters_of(lines: list[bytes]) -> Bytes:
    """A row for each, filled up with zero bytes."""
    return np.array(lines).view(np.uint8).reshape(len(lines), -1)


_COIN_WORDS = _letters_of([coin.encode() for coin in COINS])
_DIE_WORDS = _letters_of([die.encode() for die in DICE])
_ACTION_LINES, _DIRECTION_LINES = _letters_of(ACTION_LINES), _letters_of(DIRECTION_LINES)
_WON_LINE = _letters_of([WON_LINE])[0]


class JudgeArrays(NamedTuple):
    """A `JudgeState` as a kernel takes it."""

    status: NDArray[Any]
    """One record of `_STATUS`; `length` is the reply's."""
    grid: Grid
    reply: Bytes
    choices: Bytes
    """Those from `first_query` on."""


def exchange(
    game: JudgeState, outgoing: int, incoming: Iterable[int], milliseconds: int
) -> tuple[int, bytes]:
    """Play on for about that long at most. The first of `incoming` is the player's output.

    Returns the exchanges made and what was read after them. `game.reply` is what is left to send.
    The game's opening, which is longer than any reply, must have been sent.
    """
    first_query = game.queries
    last_query = min(game.max_queries, first_query + _QUERIES_PER_CALL)
    fixed = game.width, game.target, game.dice_key, first_query, last_query
    status = np.array([(*fixed, game.pawn, game.queries, game.coin, len(game.reply))], _STATUS)
    reply = np.frombuffer(bytearray(game.reply.ljust(_LONGEST_REPLY)), np.uint8)
    arrays = JudgeArrays(status, game.grid, reply, np.empty(_QUERIES_PER_CALL, np.uint8))
    inputs = np.array([(descriptor, _POLLIN, 0) for descriptor in incoming], _POLLFD)
    inbox, clock = np.empty(_INBOX_BYTES, np.uint8), np.empty(2, np.int64)

    exchanges, sent, received = _exchange(arrays, outgoing, inputs, milliseconds, inbox, clock)

    *_, game.pawn, queries, coin, length = status.item()
    game.go_to_query(queries, coin)
    game.reply = reply[sent:length].tobytes()
    if game.choices is not None:
        game.choices += arrays.choices[: queries - first_query].tobytes()
    return exchanges, inbox[:received].tobytes()


@no_alloc
def _can_go_on(arrays: JudgeArrays) -> bool:
    game = arrays.status[0]
    return bool(game.pawn != game.target and game.queries < game.last_query)


@no_alloc
def _apply_choice(arrays: JudgeArrays, choice: int) -> None:
    """As `JudgeState.apply_choice`."""
    game, reply = arrays.status[0], arrays.reply
    bits = draw(game.dice_key, game.queries)
    if game.coin == NO_COIN:
        game.coin = choice
        game.length = _put_line(reply, 0, _ACTION_LINES[toss(choice, bits)])
        return
    game.pawn, action, direction, hit, pushed = play_query(
        arrays.grid, game.width, game.pawn, game.coin, choice, bits
    )
    arrays.choices[game.queries - game.first_query] = 2 * game.coin + choice
    end = _put_line(reply, 0, _DIRECTION_LINES[direction])
    if action == RAM:
        end = _put_cell(reply, _put_cell(reply, end, hit, game.width), pushed, game.width)
    if game.pawn == game.target:
        game.length = _put_line(reply, end, _WON_LINE)
    else:
        game.length = _put_cell(reply, end, game.pawn, game.width)
    game.coin = NO_COIN
    game.queries += 1


@no_alloc
def _put_line(reply: Bytes, at: int, line: Bytes) -> int:
    for letter in line:
        reply[at] = letter
        at += letter != 0
    return at


@no_alloc
def _put_cell(reply: Bytes, at: int, cell: int, width: int) -> int:
    for number, after in ((cell // width, _SPACE), (cell % width, _NEWLINE)):
        for place in (100, 10, 1):
            if number >= place or place == 1:
                reply[at] = _ZERO + number // place % 10
                at += 1
        reply[at] = after
        at += 1
    return at


@no_alloc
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
    while _can_go_on(arrays) and _now(clock) < deadline:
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
        choice = _choice_in(inbox[:received], _COIN_WORDS if game.coin == NO_COIN else _DIE_WORDS)
        if choice == _NO_CHOICE:
            return exchanges, sent, received
        _apply_choice(arrays, choice)
        exchanges += 1
    return exchanges, 0, 0


@no_alloc
def _spin(inputs: Watched, clock: NDArray[np.int64]) -> int:
    """Wait a moment without sleeping, since waking an idle core costs more than most answers."""
    deadline, ready = _now(clock) + _SPIN_MICROSECONDS, 0
    while not ready and _now(clock) < deadline:
        _sched_yield()  # the player may be waiting for this very core
        ready = _poll(inputs.ctypes.data, len(inputs), 0)
    return ready


@no_alloc
def _now(clock: NDArray[np.int64]) -> int:
    """In microseconds."""
    _clock_gettime(_MONOTONIC, clock.ctypes.data)
    return int(clock[0] * 1_000_000 + clock[1] // 1000)


@no_alloc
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
