"""The `.interaction` form: `<` marks the judge's lines and `>` the player's."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mazekit.errors import InputError, printable, quoted
from mazekit.files import starting
from mazekit.game.board import Board
from mazekit.game.board_file import PLAYER_MARK, TextReader, TokenReader, skip_titles, take_board
from mazekit.game.state import State
from mazekit.game.turn import Turn, opening
from mazekit.game.words import COINS, DICE
from mazekit.protocol.player import one_of, take_action, take_turn

TRANSCRIPT = starting(rb"<\d+\n<[.#]+(\n[<>][^\n]*)*\n?\Z")
"""The format has no room for a mark, but ours have nothing besides the two sides' lines."""


class Replay(NamedTuple):
    board: Board
    turns: list[Turn]
    """Every whole query before the first wrong line."""
    won: bool
    fault: str | None


def transcript_text(board: Board, turns: Iterable[Turn], unfinished: Iterable[str] = ()) -> str:
    """`unfinished` has the words of a last query, the player's and the judge's in turn."""
    parts = [f"<{line}\n" for line in opening(board).splitlines()]
    for turn in turns:
        report = "".join(f"<{row} {column}\n" for _, (row, column) in turn.report())
        parts.append(f">{turn.coin}\n<{turn.action}\n>{turn.die}\n<{turn.direction}\n{report}")
    for mark, word in zip("><>", unfinished, strict=False):
        parts.append(f"{mark}{''.join(printable(word).split()) or repr(word)}\n")
    return "".join(parts)


def replay(text: str, source: str) -> Replay:
    """Check a transcript against the rules. One that has no board is an `InputError`."""
    words = TextReader(text)
    try:
        skip_titles(words)
        board = take_board(words, may_be_mid_game=True)
    except InputError as error:
        raise InputError(f"{source}, line {words.line}: {error}") from None
    state, turns, fault = State(board), list[Turn](), None
    try:
        for turn in _turns(words, state):
            turns.append(turn)
    except InputError as error:
        fault = f"{source}, line {words.line}: {error}"
    return Replay(board, turns, state.won and not fault, fault)


def _turns(words: TokenReader, state: State) -> Iterator[Turn]:
    while (word := words.next(PLAYER_MARK)) is not None:
        if state.won:
            raise InputError(f"found {quoted(word)} after the game was won")
        action = take_action(words, one_of(word, COINS))
        die = one_of(words.take("the die", PLAYER_MARK), DICE)
        yield take_turn(words, state, action, die)
