"""The judge's side of the contest protocol."""

from collections.abc import Callable

from mazekit.errors import quoted
from mazekit.game.board import Board
from mazekit.game.result import GameResult, Outcome, PlayerError
from mazekit.game.simulate import Recorder, finished
from mazekit.game.turn import opening
from mazekit.game.words import COINS, DICE
from mazekit.protocol.judge_state import NO_ACTION, Court, hear, is_over


def referee(
    board: Board,
    luck: int,
    max_queries: int,
    ask: Callable[[bytes], bytes],
    hurry: Callable[[Court], bytes] = Court.reply,
    record: Recorder | None = None,
) -> tuple[GameResult, bytes]:
    """Judge one game. Also returns the message that announces a win, for the caller to send.

    `ask` sends a message and returns the player's next word. `hurry` may carry the game on by
    itself, unless it is being recorded, and returns what is left to send.
    """
    court, message = Court(board, luck, max_queries), opening(board).encode()
    while not is_over(court.status):
        action = court.action
        expected: tuple[str, ...] = COINS if action == NO_ACTION else DICE
        try:
            word = ask(message).decode(errors="replace")
            if word not in expected:
                raise PlayerError(Outcome.PROTOCOL_ERROR, f"got {quoted(word)}")
        except PlayerError as error:
            fault = f"query {court.queries + 1}: expected {' or '.join(expected)}, but {error}"
            return GameResult(court.queries, error.outcome, fault), b""
        hear(court.status, court.grid, court.letters, expected.index(word))
        if record and action != NO_ACTION:
            record(2 * (action // 2) + expected.index(word))
        message = court.reply() if record else hurry(court)
    return finished(court.queries, court.is_won), message if court.is_won else b""
