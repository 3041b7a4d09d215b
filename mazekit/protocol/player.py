"""The player's side of the contest protocol."""

from collections.abc import Callable, Iterator
from io import BufferedIOBase

from mazekit.errors import InputError
from mazekit.game.board import Board
from mazekit.game.board_file import take_board
from mazekit.game.state import State, Strategy
from mazekit.game.tokens import TokenReader
from mazekit.game.words import Coin, Die
from mazekit.protocol.follower import take_action, take_turn

_LONGEST_WORD = 4096


def play_as_bot(
    strategy_for: Callable[[Board], Strategy],
    seed: int,
    judge: BufferedIOBase,
    say: Callable[[str], None],
) -> None:
    """Play one game to the win. A judge that breaks the rules or stops is an `InputError`."""
    words = TokenReader(_arriving_words(judge))
    try:
        board = take_board(words, may_be_mid_game=True)
        strategy, state = strategy_for(board), State(board, seed)
        while not state.won:
            coin = Coin(strategy.choose_coin(state))
            say(coin)
            action = take_action(words, coin)
            die = Die(strategy.choose_die(state, action))
            say(die)
            take_turn(words, state, action, die)
    except InputError as error:
        raise InputError(f"the judge's output, line {words.line}: {error}") from None


def _arriving_words(stream: BufferedIOBase) -> Iterator[tuple[int, str]]:
    """Each word as soon as any whitespace ends it; a judge need not send whole lines."""
    line, rest = 1, b""
    while len(rest) < _LONGEST_WORD and (chunk := stream.read1(65536)):
        pending = rest + chunk
        rest = b"" if pending[-1:].isspace() else pending.rsplit(None, 1)[-1]
        for offset, text in enumerate(pending[: len(pending) - len(rest)].split(b"\n")):
            line += offset > 0
            for word in text.split():
                yield line, word.decode("utf-8-sig", "replace")
    if rest:
        yield line, rest.decode(errors="replace")
