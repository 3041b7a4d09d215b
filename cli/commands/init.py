"""`maze init`"""

import shlex
from pathlib import Path

import click

from mazekit.cli.paths import PATH
from mazekit.errors import printable
from mazekit.players.starters import STARTERS, start_project

_NEXT = """\
  maze play          watch it play one game
  maze tournament    score it, beside its earlier versions
  maze review        see which of its choices cost queries
  maze duel          after an edit: is it better than the best so far?"""


@click.command("init")
@click.argument("folder", metavar="[DIR]", type=PATH, default=".")
@click.option("--language", type=click.Choice(list(STARTERS)), default="cpp", help="[default: cpp]")
def command(folder: Path, language: str) -> None:
    """Start a project: a working solution, and maze.yaml.

    In a project's folder, play, tournament, review and duel need no arguments.
    """
    written = start_project(folder, language)
    kept = "" if written[1:] else f", for the {STARTERS[language]} that was there"
    lines = [f"Wrote {' and '.join(map(str, written))}{kept}. Next:"]
    if folder != Path():
        lines.append(f"  cd {shlex.quote(f'./{folder}' if str(folder)[0] == '-' else str(folder))}")
    click.echo(printable("\n".join([*lines, _NEXT])))
