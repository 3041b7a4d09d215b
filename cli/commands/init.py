"""`maze init`"""

import shlex
from pathlib import Path

import click

from mazekit.cli.options import PATH
from mazekit.errors import printable
from mazekit.tournaments.project.starters import STARTERS, start_project

_NEXT = """\
  maze play          watch it play one game
  maze tournament    score it, beside the best version so far
  maze review        see which of its choices cost queries
  maze duel          after an edit: is it better? It plays until it knows"""


@click.command("init")
@click.argument("folder", metavar="[DIR]", type=PATH, default=".")
@click.option("--language", type=click.Choice(list(STARTERS)), default="cpp", help="[default: cpp]")
def command(folder: Path, language: str) -> None:
    """Start a project: a working solution, and maze.yaml.

    In a project's folder, play, tournament, review and duel need no arguments.
    """
    written = start_project(folder, language)
    solution = STARTERS[language]
    kept = "" if folder / solution in written else f", for the {solution} that was there"
    lines = [f"Wrote {', '.join(map(str, written))}{kept}. Next:"]
    if folder != Path():
        lines.append(f"  cd {shlex.quote(f'./{folder}' if str(folder)[0] == '-' else str(folder))}")
    click.echo(printable("\n".join([*lines, _NEXT])))
