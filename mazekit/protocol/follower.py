"""Following a game from the judge's words alone, and noticing when they break the rules."""

from collections.abc import Sequence
from typing import TypeVar

from mazekit.errors import InputError, quoted
from mazekit.game.state import State
from mazekit.game.tokens import WON, TokenReader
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
