"""The judge's side of the contest protocol."""

from collections.abc import Callable
from functools import lru_cache

from mazekit.errors import quoted
from mazekit.game.board import Board
from mazekit.game.board_file import WON
from mazekit.game.grid import grid_of, index_of
from mazekit.game.interactor import Recorder, finished, first_face, resolve
from mazekit.game.luck import signed
from mazekit.game.result import GameResult, Outcome, PlayerError
from mazekit.game.rules import RAM
from mazekit.game.turn import opening
from mazekit.game.words import ACTIONS, COIN_INDEX, DIE_INDEX, DIRECTIONS

_COINS = {word.encode(): index for word, index in COIN_INDEX.items()}
_DICE = {word.encode(): index for word, index in DIE_INDEX.items()}
_ACTION_LINES = [f"{action}\n".encode() for action in ACTIONS]
_DIRECTION_LINES = [f"{direction}\n".encode() for direction in DIRECTIONS]


def referee(
    board: Board,
    luck: int,
    max_queries: int,
    ask: Callable[[bytes], bytes],
    record: Recorder | None = None,
) -> tuple[GameResult, bytes]:
    """Judge one game; `ask` sends a message and returns the player's next word.

    Also returns the message that announces a win, for the caller to send, or else nothing.
    """
    width, key = board.size + 2, signed(luck)
    pawn, target = index_of(board.start, width), index_of(board.target, width)
    grid, cell_lines, won_line = grid_of(board), _cell_lines(width), b"%d %d\n" % WON
    message, face, queries = opening(board).encode(), first_face(key), 0
    try:
        while pawn != target and queries < max_queries:
            expected = _COINS
            coin = expected[ask(message)]
            action = 2 * coin + face
            expected = _DICE
            die = expected[ask(_ACTION_LINES[action])]
            direction, pawn, hit, pushed, face = resolve(
                grid, grid, width, pawn, action, die, key, queries
            )
            message = _DIRECTION_LINES[direction]
            if action == RAM:
                message += cell_lines[hit] + cell_lines[pushed]
            message += won_line if pawn == target else cell_lines[pawn]
            queries += 1
            if record:
                record(2 * coin + die)
    except KeyError as wrong:
        came = f"got {quoted(wrong.args[0].decode(errors='replace'))}"
        return _lost(queries, expected, Outcome.PROTOCOL_ERROR, came), b""
    except PlayerError as error:
        return _lost(queries, expected, error.outcome, str(error)), b""
    return finished(queries, pawn == target), message if pawn == target else b""


def _lost(queries: int, expected: dict[bytes, int], outcome: Outcome, came: str) -> GameResult:
    choices = b" or ".join(expected).decode()
    return GameResult(queries, outcome, f"query {queries + 1}: expected {choices}, but {came}")


@lru_cache(maxsize=64)
def _cell_lines(width: int) -> list[bytes]:
    return [b"%d %d\n" % (row, column) for row in range(width) for column in range(width)]
