"""One game as the protocol's judge holds it: a machine that hears a choice and writes its reply.

It is compiled, so that a loop in Python and one in a kernel can take turns at driving it.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mazekit.game import rules
from mazekit.game.board import Board
from mazekit.game.grid import Grid, grid_of, index_of
from mazekit.game.luck import draw, roll, signed, toss
from mazekit.game.tokens import WON
from mazekit.game.words import ACTIONS, DIRECTIONS
from mazekit.kernels.jit import kernel

NO_ACTION = -1
"""The `action` while a coin is awaited."""

Bytes = NDArray[np.uint8]
Status = NDArray[Any]

_FIELDS = "width", "target", "luck", "max_queries", "pawn", "queries", "action", "reply_length"
_STATUS = np.dtype([(name, np.int64) for name in _FIELDS])
_LONGEST_REPLY = 64
_SPACE, _NEWLINE, _ZERO = b" \n0"


def letters_of(lines: list[str]) -> Bytes:
    """A row for each, filled up with zero bytes."""
    return np.array([line.encode() for line in lines]).view(np.uint8).reshape(len(lines), -1)


_ACTION_LINES = letters_of([f"{action}\n" for action in ACTIONS])
_DIRECTION_LINES = letters_of([f"{direction}\n" for direction in DIRECTIONS])
_WON_LINE = letters_of(["{} {}\n".format(*WON)])[0]


class JudgeState:
    def __init__(self, board: Board, luck: int, max_queries: int) -> None:
        width = board.size + 2
        target, pawn = index_of(board.target, width), index_of(board.start, width)
        values = width, target, signed(luck), max_queries, pawn, 0, NO_ACTION, 0
        self.status, self.grid = np.array([values], _STATUS), grid_of(board)
        self.letters = np.zeros(_LONGEST_REPLY, np.uint8)

    @property
    def queries(self) -> int:
        return int(self.status["queries"][0])

    @property
    def action(self) -> int:
        return int(self.status["action"][0])

    @property
    def is_won(self) -> bool:
        return bool(self.status["pawn"][0] == self.status["target"][0])

    def reply(self) -> bytes:
        """To the choice that it heard last."""
        return self.letters[: self.status["reply_length"][0]].tobytes()


@kernel
def is_over(status: Status) -> bool:
    game = status[0]
    return bool(game.pawn == game.target or game.queries >= game.max_queries)


@kernel
def apply_choice(status: Status, grid: Grid, letters: Bytes, choice: int) -> None:
    """Take the coin or the die, whichever is awaited."""
    game = status[0]
    bits = draw(game.luck, game.queries)
    if game.action == NO_ACTION:
        game.action = toss(choice, bits)
        game.reply_length = _put_line(letters, 0, _ACTION_LINES[game.action])
        return
    direction = roll(choice, bits)
    step = rules.step_of(direction, game.width)
    game.pawn, hit, pushed = rules.apply(grid, game.pawn, game.action, step)
    end = _put_line(letters, 0, _DIRECTION_LINES[direction])
    if game.action == rules.RAM:
        end = _put_cell(letters, _put_cell(letters, end, hit, game.width), pushed, game.width)
    if game.pawn == game.target:
        game.reply_length = _put_line(letters, end, _WON_LINE)
    else:
        game.reply_length = _put_cell(letters, end, game.pawn, game.width)
    game.action = NO_ACTION
    game.queries += 1


@kernel
def _put_line(letters: Bytes, at: int, line: Bytes) -> int:
    for letter in line:
        letters[at] = letter
        at += letter != 0
    return at


@kernel
def _put_cell(letters: Bytes, at: int, cell: int, width: int) -> int:
    for number, after in ((cell // width, _SPACE), (cell % width, _NEWLINE)):
        for place in (100, 10, 1):
            if number >= place or place == 1:
                letters[at] = _ZERO + number // place % 10
                at += 1
        letters[at] = after
        at += 1
    return at
