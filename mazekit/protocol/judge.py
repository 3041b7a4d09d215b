"""The judge's side of the contest protocol."""

from collections.abc import Callable

from mazekit.errors import quoted
from mazekit.game.board import Board, grid_of, index_of
from mazekit.game.board_file import WON
from mazekit.game.dice import draw, play_query, signed, toss
from mazekit.game.result import GameResult, Outcome, PlayerError, Recording
from mazekit.game.rules import RAM
from mazekit.game.simulate import finished
from mazekit.game.turn import opening
from mazekit.game.words import ACTIONS, COINS, DICE, DIRECTIONS
from mazekit.kernels.jit import interpreted

NO_COIN = -1
"""The `coin` while one is awaited."""

ACTION_LINES = [f"{action}\n".encode() for action in ACTIONS]
DIRECTION_LINES = [f"{direction}\n".encode() for direction in DIRECTIONS]
WON_LINE = b"%d %d\n" % WON

_draw, _toss, _play_query = interpreted(draw), interpreted(toss), interpreted(play_query)


class JudgeState:
    def __init__(self, board: Board, dice_key: int, max_queries: int, choices: bytearray | None):
        """Each completed query's `2 * coin + die` is added to `choices`."""
        self.grid, self.width = grid_of(board), board.size + 2
        self.target = index_of(board.target, self.width)
        self.pawn = index_of(board.start, self.width)
        self.dice_key, self.max_queries, self.choices = signed(dice_key), max_queries, choices
        self.go_to_query(0)
        self.reply = opening(board).encode()
        """What is to be sent before the next choice."""

    def go_to_query(self, query: int, coin: int = NO_COIN) -> None:
        self.queries, self.coin, self._bits = query, coin, _draw(self.dice_key, query)

    @property
    def is_won(self) -> bool:
        return self.pawn == self.target

    @property
    def is_over(self) -> bool:
        return self.pawn == self.target or self.queries >= self.max_queries

    @property
    def words_of_query(self) -> tuple[str, ...]:
        """The coin and its action, while a die is awaited."""
        if self.coin == NO_COIN:
            return ()
        return COINS[self.coin], ACTIONS[_toss(self.coin, self._bits)]

    def apply_choice(self, choice: int) -> None:
        """Take the coin or the die, whichever is awaited."""
        if self.coin == NO_COIN:
            self.coin, self.reply = choice, ACTION_LINES[_toss(choice, self._bits)]
            return
        width = self.width
        self.pawn, action, direction, hit, pushed = _play_query(
            self.grid.data,  # type: ignore[arg-type]
            width,
            self.pawn,
            self.coin,
            choice,
            self._bits,
        )
        if self.choices is not None:
            self.choices.append(2 * self.coin + choice)
        reply = DIRECTION_LINES[direction]
        if action == RAM:
            reply += b"%d %d\n%d %d\n" % (*divmod(hit, width), *divmod(pushed, width))
        self.reply = reply + (WON_LINE if self.is_won else b"%d %d\n" % divmod(self.pawn, width))
        self.go_to_query(self.queries + 1)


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
            preface = f"query {game.queries + 1}: expected {words}, but "
            return error.as_result(game.queries, preface), b""
        game.apply_choice(expected[word])
        if run_compiled:
            run_compiled(game)
    return finished(game.queries, game.is_won), game.reply if game.is_won else b""
