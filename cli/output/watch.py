"""Drawing a game in the terminal."""

import shutil
import sys
import time
from collections.abc import Iterable

import click

from mazekit.cli.streams import is_stdout_gone
from mazekit.game.board import Board
from mazekit.game.state import State
from mazekit.game.turn import Turn, advance
from mazekit.terminal import styled

_CLEAR, _HOME, _REST_OF_LINE = "\x1b[2J", "\x1b[H", "\x1b[K"
_LEGEND = "P pawn, T target, # block, X block on the target"
_LINES_AROUND_THE_BOARD = 5


def picture(state: State) -> str:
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
    return "\n".join([*rows, f"{where} ({_LEGEND})"])


def _window(centre: int, room: int, size: int) -> range:
    room = max(3, min(room, size))
    first = max(1, min(centre - room // 2, size - room + 1))
    return range(first, first + room)


def caption(number: int, turn: Turn) -> str:
    return f"query {number}: {turn.coin} gave {turn.action}, {turn.die} gave {turn.direction}"


def animate(board: Board, turns: Iterable[Turn], seconds_each: float) -> None:
    """Off a terminal, the frames follow one another without a pause."""
    state, is_live = State(board), sys.stdout.isatty()

    def show(heading: str) -> None:
        frame = f"{heading}\n{picture(state)}\n"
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
        show(caption(state.queries, turn))
