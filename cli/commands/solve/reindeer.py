"""`maze solve reindeer`."""

import sys

import click

from mazekit.cli.exits import ANSWER_IS_NO
from mazekit.errors import printable
from mazekit.files import MEGABYTE, STDIN, read_text, source_name
from mazekit.puzzles.reindeer import best_paths, draw_maze, parse_maze

MAX_FILE_BYTES = 64 * MEGABYTE


@click.command("reindeer")
@click.argument("file", default=STDIN)
@click.option("--step-cost", default=1, show_default=True, help="Cost of a step; at least 1.")
@click.option("--turn-cost", default=1000, show_default=True, help="Cost of a quarter turn.")
@click.option(
    "--heading",
    type=click.Choice(["north", "east", "south", "west"], case_sensitive=False),
    default="east",
    show_default=True,
    help="Where the walker faces on S.",
)
@click.option("--draw", is_flag=True, help="First draw the maze, with O on the best paths' tiles.")
def command(file: str, step_cost: int, turn_cost: int, heading: str, draw: bool) -> None:
    """Both parts of Reindeer Maze (Advent of Code 2024, day 16).

    Part 1 is the lowest score from S to E, part 2 the number of tiles on any path with that score.
    Without FILE, or with -, the maze is read from standard input. Exits with 1 if there is no path.
    """
    maze = parse_maze(read_text(file, MAX_FILE_BYTES), source_name(file))
    paths = best_paths(maze, step_cost, turn_cost, heading)
    if paths is None:
        click.echo(f"{printable(source_name(file))}: no path leads from S to E.", err=True)
        sys.exit(ANSWER_IS_NO)
    if draw:
        click.echo(draw_maze(maze, paths.tiles), nl=False)
    click.echo(f"Part 1: {paths.score}\nPart 2: {paths.tile_count}")
