"""The judge's side of the contest protocol."""

from collections.abc import Callable

from mazekit.errors import quoted
from mazekit.game.board import Board
from mazekit.game.result import GameResult, Outcome, PlayerError
from mazekit.game.simulate import Recorder, finished
from mazekit.game.turn import opening
from mazekit.game.words import COINS, DICE
from mazekit.protocol.judge_state import NO_ACTION, JudgeState, apply_choice, is_over


def judge_game(
    board: Board,
    luck: int,
    max_queries: int,
    ask: Callable[[bytes], bytes],
    run_compiled: Callable[[JudgeState], bytes] = JudgeState.reply,
    record: Recorder | None = None,
) -> tuple[GameResult, bytes]:
    """Judge one game. Also returns the message that announces a win, for the caller to send.

    `ask` sends a message and returns the player's next word. `run_compiled` may carry the game on
    by itself, unless it is being recorded, and returns what is left to send.
    """
    game, message = JudgeState(board, luck, max_queries), opening(board).encode()
    while not is_over(game.status):
        action = game.action
        expected: tuple[str, ...] = COINS if action == NO_ACTION else DICE
        try:
            word = ask(message).decode(errors="replace")
            if word not in expected:
                raise PlayerError(Outcome.PROTOCOL_ERROR, f"got {quoted(word)}")
        except PlayerError as error:
            fault = f"query {game.queries + 1}: expected {' or '.join(expected)}, but {error}"
            return GameResult(game.queries, error.outcome, fault), b""
        apply_choice(game.status, game.grid, game.letters, expected.index(word))
        if record and action != NO_ACTION:
            record(2 * (action // 2) + expected.index(word))
        message = game.reply() if record else run_compiled(game)
    return finished(game.queries, game.is_won), message if game.is_won else b""
