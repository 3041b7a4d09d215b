"""A game in the terminal: watched, or played by hand."""

import shutil
import sys
import time
from collections.abc import Generator, Iterable

import click

from mazekit.cli.streams import is_stdout_gone
from mazekit.game.board import Board
from mazekit.game.result import GameResult
from mazekit.game.seeds import GameSeeds
from mazekit.game.simulate import play
from mazekit.game.state import State
from mazekit.game.turn import Turn, advance, turns_of
from mazekit.game.words import COINS, DICE, Action, Coin, Die
from mazekit.system import require_unix
from mazekit.terminal import styled
from mazekit.tournaments.review.position_text import LEGEND

_CLEAR, _HOME, _REST_OF_LINE = "\x1b[2J", "\x1b[H", "\x1b[K"
_LINES_AROUND_THE_BOARD = 5


def _picture(state: State) -> str:
    """The board, or on a terminal too small for it the part around the pawn."""
    shown_rows = shown_columns = range(1, state.size + 1)
    if sys.stdout.isatty():
        columns, lines = shutil.get_terminal_size()
        shown_rows = _window(state.pawn[0], lines - _LINES_AROUND_THE_BOARD, state.size)
        shown_columns = _window(state.pawn[1], columns // 2, state.size)
    cells = [list(row) for row in state.rows]
    for (row, column), symbol, colour in (
        (state.target, "X" if state.is_block(*state.target) else "T", "yellow"),
        (state.pawn, "P", "cyan"),
    ):
        cells[row - 1][column - 1] = styled(symbol, fg=colour, bold=True, reverse=True)
    rows = (" ".join(cells[r - 1][c - 1] for c in shown_columns) for r in shown_rows)
    where = "pawn {} {}, target {} {}".format(*state.pawn, *state.target)
    return "\n".join([*rows, f"{where} ({LEGEND})"])


def _window(centre: int, room: int, size: int) -> range:
    room = max(3, min(room, size))
    first = max(1, min(centre - room // 2, size - room + 1))
    return range(first, first + room)


def _caption(number: int, turn: Turn) -> str:
    return f"query {number}: {turn.coin} gave {turn.action}, {turn.die} gave {turn.direction}"


def animate(board: Board, turns: Iterable[Turn], seconds_each: float) -> None:
    """Off a terminal, the frames follow one another without a pause."""
    state, is_live = State(board), sys.stdout.isatty()

    def show(heading: str) -> None:
        frame = f"{heading}\n{_picture(state)}\n"
        if is_live:
            click.echo(_HOME + frame.replace("\n", _REST_OF_LINE + "\n"), nl=False)
            time.sleep(seconds_each)
        else:
            click.echo(frame)

    if is_live:
        click.echo(_CLEAR, nl=False)
    show("start")
    for turn in turns:
        if is_stdout_gone():
            return
        advance(state, turn.action, turn.die, turn.direction)
        show(_caption(state.queries, turn))


class _GaveUp(Exception):
    pass


class _Human:
    def __init__(self) -> None:
        self._answers = _typed_answers()

    def choose_coin(self, state: State) -> Coin:
        click.echo(_picture(state))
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
        click.echo(f"\n{_caption(len(choices), next(turns))}")

    try:
        return play(board, human, seeds, max_queries, record)
    except _GaveUp:
        return None
    finally:
        human.close()
