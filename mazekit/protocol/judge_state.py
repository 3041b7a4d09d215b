"""One game as the protocol's judge holds it: it takes a choice and makes its reply."""

from mazekit.game.board import Board
from mazekit.game.dice import draw, signed, toss
from mazekit.game.grid import grid_of, index_of
from mazekit.game.rules import RAM
from mazekit.game.step import play_query
from mazekit.game.tokens import WON
from mazekit.game.turn import opening
from mazekit.game.words import ACTIONS, COINS, DIRECTIONS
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
