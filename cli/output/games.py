"""What `maze play` and `maze replay` can make of a game."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mazekit.cli.options import Command
from mazekit.errors import InputError
from mazekit.files import STDIN, check_writable, write_text
from mazekit.game.board import Board

if TYPE_CHECKING:
    from mazekit.game.turn import Turn


def viewing_options(command: Command) -> Command:
    options: list[Callable[[Command], Command]] = [
        click.option("--html", type=click.Path(path_type=Path), help="Save a page that plays it."),
        click.option(
            "--delay",
            type=click.FloatRange(0, 60),
            default=0.15,
            show_default=True,
            help="Seconds a query for --watch.",
        ),
        click.option("--watch", is_flag=True, help="Animate the game in the terminal."),
    ]
    for option in options:
        command = option(command)
    return command


def check_outputs(source: str | None, role: str, *paths: Path | None) -> None:
    """Before the game: each file can be saved, and replaces neither the source nor another."""
    taken = {Path(source).resolve(): f"the {role}"} if source and source != STDIN else {}
    for path in filter(None, paths):
        check_writable(path)
        if (place := path.resolve()) in taken:
            raise InputError(f"{path} is {taken[place]}; saving there would replace it")
        taken[place] = "another output too"


def is_standard_output(path: Path | None) -> bool:
    """If so, the summary makes way and goes to standard error."""
    return str(path) in ("-", "/dev/stdout")


def save_text(path: Path, text: str) -> None:
    if is_standard_output(path):
        click.echo(text.encode(errors="backslashreplace"), nl=False)
    else:
        write_text(path, text)


def save_page(path: Path, board: Board, turns: "Iterable[Turn]", title: str, ending: str) -> None:
    from mazekit.tournaments.reports.pages.game import game_page

    save_text(path, game_page(board, turns, title, ending))
    if not is_standard_output(path):
        click.echo(f"Saved {path}", err=True)
