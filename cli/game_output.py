"""What `maze play` and `maze replay` can make of a game."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mazekit.cli.options import Command
from mazekit.files import write_text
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


def save_page(path: Path, board: Board, turns: "Iterable[Turn]", title: str, ending: str) -> None:
    from mazekit.tournaments.pages.game import game_page

    write_text(path, game_page(board, turns, title, ending))
    click.echo(f"Saved {path}", err=True)
