"""`maze solve`: the exact solvers."""

import click

from mazekit.cli import solve_optimum, solve_reindeer, solve_time_travel


@click.group("solve")
def command() -> None:
    """Exact answers: the game's optimum, Reindeer Maze and Time travel."""


for _solver in (solve_optimum, solve_reindeer, solve_time_travel):
    command.add_command(_solver.command)
