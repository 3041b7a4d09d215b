"""The judge's side of the contest protocol."""

from collections.abc import Callable

from mazekit.errors import quoted
from mazekit.game.board import Board
from mazekit.game.recording import Recording
from mazekit.game.result import GameResult, Outcome, PlayerError, result_with_words
from mazekit.game.simulate import finished
from mazekit.game.words import COINS, DICE
from mazekit.protocol.judge_state import NO_COIN, JudgeState

_COINS, _DICE = ({word.encode(): at for at, word in enumerate(words)} for words in (COINS, DICE))


def judge_game(
    board: Board,
    dice_key: int,
    max_queries: int,
    ask: Callable[[bytes], bytes],
    run_compiled: Callable[[JudgeState], None] | None = None,
    recording: Recording | None = None,
) -> tuple[GameResult, bytes]:
    """Judge one game. Also returns the message that announces a win, for the caller to send.

    `ask` sends a message and returns the player's next word. `run_compiled` may carry the game on
    by itself. It is not used where the recording keeps standard error, which only `ask` can put
    down to the right query.
    """
    game = JudgeState(board, dice_key, max_queries, recording.choices if recording else None)
    if recording and recording.stderr is not None:
        run_compiled = None
    while not game.is_over:
        expected = _COINS if game.coin == NO_COIN else _DICE
        try:
            word = ask(game.reply)
            if word not in expected:
                wrong = word.decode(errors="replace")
                said = *game.words_of_query, wrong
                raise PlayerError(Outcome.PROTOCOL_ERROR, f"got {quoted(wrong)}", said)
        except PlayerError as error:
            words = b" or ".join(expected).decode()
            fault = f"query {game.queries + 1}: expected {words}, but {error}"
            lost = GameResult(game.queries, error.outcome, fault)
            return result_with_words(lost, error.words), b""
        game.apply_choice(expected[word])
        if run_compiled:
            run_compiled(game)
    return finished(game.queries, game.is_won), game.reply if game.is_won else b""
