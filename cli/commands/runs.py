"""`maze runs`"""

from pathlib import Path

import click

from mazekit.cli.paths import PATH
from mazekit.errors import InputError
from mazekit.progress import ProgressBar
from mazekit.tournaments.project.history import past_runs
from mazekit.tournaments.project.listing import runs_json, runs_text


@click.command("runs")
@click.argument("folder", metavar="[DIR]", type=PATH, required=False)
@click.option("--json", "as_json", is_flag=True, help="Print the list as JSON.")
def command(folder: Path | None, as_json: bool) -> None:
    """List past runs, newest last, and mark the best.

    It looks in DIR and two levels of folders below it. Without DIR it looks in the current folder,
    and so in runs/.
    """
    if folder and not folder.is_dir():
        raise InputError(f"{folder}: no such folder")
    with ProgressBar("run") as bar:
        runs = past_runs(folder or Path(), bar)
    if as_json:
        click.echo(runs_json(runs))
    elif runs:
        click.echo(runs_text(runs))
    else:
        click.echo(f"No runs in {folder or 'this folder'}; `maze tournament` makes one.")
