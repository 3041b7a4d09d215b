"""`JudgeState` as arrays, so that a kernel can carry a long game on and hand it back."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazekit.game.dice import draw, toss
from mazekit.game.grid import Grid
from mazekit.game.rules import RAM
from mazekit.game.step import play_query
from mazekit.kernels.jit import lean
from mazekit.protocol.judge_state import (
    ACTION_LINES,
    DIRECTION_LINES,
    NO_COIN,
    WON_LINE,
    JudgeState,
)

Bytes = NDArray[np.uint8]

_FIXED = "width", "target", "dice_key", "first_query", "last_query"
STATUS = np.dtype([(name, np.int64) for name in (*_FIXED, "pawn", "queries", "coin", "length")])
LONGEST_REPLY = 64
_QUERIES_PER_CALL = 65536
_SPACE, _NEWLINE, _ZERO = b" \n0"


def letters_of(lines: list[bytes]) -> Bytes:
    """A row for each, filled up with zero bytes."""
    return np.array(lines).view(np.uint8).reshape(len(lines), -1)


_ACTION_LINES, _DIRECTION_LINES = letters_of(ACTION_LINES), letters_of(DIRECTION_LINES)
_WON_LINE = letters_of([WON_LINE])[0]


class JudgeArrays(NamedTuple):
    status: NDArray[Any]
    """One record of `STATUS`; `length` is the reply's."""
    grid: Grid
    reply: Bytes
    choices: Bytes
    """Those from `first_query` on."""


def arrays_of(game: JudgeState) -> JudgeArrays:
    """For a game whose opening, which is longer than any reply, has been sent."""
    last_query = min(game.max_queries, game.queries + _QUERIES_PER_CALL)
    fixed = game.width, game.target, game.dice_key, game.queries, last_query
    status = np.array([(*fixed, game.pawn, game.queries, game.coin, len(game.reply))], STATUS)
    reply = np.frombuffer(bytearray(game.reply.ljust(LONGEST_REPLY)), np.uint8)
    return JudgeArrays(status, game.grid, reply, np.empty(_QUERIES_PER_CALL, np.uint8))


def update(game: JudgeState, arrays: JudgeArrays) -> None:
    """Bring the game to where the arrays are."""
    first_query = game.queries
    *_, game.pawn, queries, coin, length = arrays.status.item()
    game.go_to_query(queries, coin)
    game.reply = arrays.reply[:length].tobytes()
    if game.choices is not None:
        game.choices += arrays.choices[: game.queries - first_query].tobytes()


@lean
def can_go_on(arrays: JudgeArrays) -> bool:
    game = arrays.status[0]
    return bool(game.pawn != game.target and game.queries < game.last_query)


@lean
def apply_choice(arrays: JudgeArrays, choice: int) -> None:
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


@lean
def _put_line(reply: Bytes, at: int, line: Bytes) -> int:
    for letter in line:
        reply[at] = letter
        at += letter != 0
    return at


@lean
def _put_cell(reply: Bytes, at: int, cell: int, width: int) -> int:
    for number, after in ((cell // width, _SPACE), (cell % width, _NEWLINE)):
        for place in (100, 10, 1):
            if number >= place or place == 1:
                reply[at] = _ZERO + number // place % 10
                at += 1
        reply[at] = after
        at += 1
    return at
