"""`maze solve`: the exact solvers."""

import click

from mazekit.cli.group import LazyGroup


@click.group("solve", cls=LazyGroup, package=__name__)
def command() -> None:
    """Exact answers: the game's optimum, Reindeer Maze and Time travel."""
