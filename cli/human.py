"""A person as the player."""

import sys
from collections.abc import Generator

import click

from mazekit.cli.output.watch import caption, picture
from mazekit.game.board import Board
from mazekit.game.result import GameResult
from mazekit.game.seeds import GameSeeds
from mazekit.game.simulate import play
from mazekit.game.state import State
from mazekit.game.turn import turns_of
from mazekit.game.words import COINS, DICE, Action, Coin, Die
from mazekit.system import require_unix


class _GaveUp(Exception):
    pass


class _Human:
    def __init__(self) -> None:
        self._answers = _typed_answers()

    def choose_coin(self, state: State) -> Coin:
        click.echo(picture(state))
        question = "coin: 1 = SLIDE or RAM, 2 = PLACE or REMOVE, h = hint, q = quit"
        return COINS[self._choose(question, COINS, state)]

    def choose_die(self, state: State, action: Action) -> Die:
        question = f"{action}! die: 1 = N S W E, 2 = all eight directions, h = hint"
        return DICE[self._choose(question, DICE, state, action)]

    def close(self) -> None:
        self._answers.close()

    def _choose(
        self, question: str, words: tuple[str, ...], state: State, action: Action | None = None
    ) -> int:
        while True:
            click.echo(f"{question} > ", nl=False)
            answer = next(self._answers, "q").upper()
            click.echo(answer if answer.isprintable() else "")
            if answer in ("Q", "QUIT"):
                raise _GaveUp
            for index, word in enumerate(words):
                if answer in (word, word[-1]):
                    return index
            click.echo(_hint(state, action) if answer in ("H", "HINT", "?") else "Answer 1 or 2.")


def _hint(state: State, action: Action | None) -> str:
    from mazekit.tournaments.review.text import hint_text  # loads the champion

    return hint_text(state, action)


def _typed_answers() -> Generator[str, None, None]:
    """Single keys on a terminal, where Enter is not needed; words from a pipe."""
    if not sys.stdin.isatty():
        yield from (word for line in sys.stdin.buffer for word in _decoded(line).split())
        return
    require_unix("playing at the keyboard")
    import termios
    import tty

    usual = termios.tcgetattr(sys.stdin)
    tty.setcbreak(sys.stdin, termios.TCSANOW)
    try:
        while (key := _decoded(sys.stdin.buffer.read(1))) not in ("", "\x04"):
            if key in "12qQhH?":
                yield key
    finally:
        termios.tcsetattr(sys.stdin, termios.TCSANOW, usual)


def _decoded(typed: bytes) -> str:
    return typed.decode("utf-8-sig", "replace")


def play_by_hand(
    board: Board, seeds: GameSeeds, max_queries: int, choices: bytearray
) -> GameResult | None:
    """None if the person leaves the game."""
    turns, human = turns_of(board, seeds.dice_key, choices), _Human()

    def record(choice: int) -> None:
        choices.append(choice)
        click.echo(f"\n{caption(len(choices), next(turns))}")

    try:
        return play(board, human, seeds, max_queries, record)
    except _GaveUp:
        return None
    finally:
        human.close()
