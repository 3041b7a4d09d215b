"""`maze solve`: the exact solvers."""

import click

from mazekit.cli.commands.solve import optimum, reindeer, time_travel


@click.group("solve")
def command() -> None:
    """Exact answers: the game's optimum, Reindeer Maze and Time travel."""


for _solver in (optimum, reindeer, time_travel):
    command.add_command(_solver.command)
