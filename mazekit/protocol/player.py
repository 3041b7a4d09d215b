"""The player's side of the protocol: following a game from the judge's words, by the rules."""

from collections.abc import Callable, Iterator, Sequence
from io import BufferedIOBase
from typing import TypeVar

from mazekit.errors import InputError, quoted
from mazekit.game.board import Board
from mazekit.game.board_file import WON, TokenReader, take_board
from mazekit.game.state import State, Strategy
from mazekit.game.turn import Turn, advance
from mazekit.game.words import Action, Coin, Die

Word = TypeVar("Word", bound=str)


def one_of(word: str, choices: Sequence[Word], reason: str = "") -> Word:
    for choice in choices:
        if word == choice:
            return choice
    expected = f"{', '.join(choices[:-1])} or {choices[-1]}"
    raise InputError(f"expected {expected}{reason}, found {quoted(word)}")


def take_action(words: TokenReader, coin: Coin) -> Action:
    return one_of(words.take("the action"), coin.actions, f" from {coin}")


def take_turn(words: TokenReader, state: State, action: Action, die: Die) -> Turn:
    """Read the rest of a query, play it on the state, and check the judge's report."""
    direction = one_of(words.take("the direction"), die.directions, f" from {die}")
    turn = advance(state, action, die, direction)
    for meaning, (row, column) in turn.report():
        found = words.cell("a cell")
        if found != (row, column):
            claim = " (a win)" if found == WON else ""
            raise InputError(
                f"after {action} {direction} the rules give {row} {column} for {meaning}, "
                f"found {found[0]} {found[1]}{claim}"
            )
    return turn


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
