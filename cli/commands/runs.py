"""`maze runs`"""

from pathlib import Path

import click

from mazekit.cli.options import PATH, json_option
from mazekit.errors import InputError
from mazekit.progress import ProgressBar
from mazekit.tournaments.project.history import history_in
from mazekit.tournaments.project.project import project_in
from mazekit.tournaments.project.text import runs_json, runs_text
from mazekit.tournaments.project.versions import titles_in


@click.command("runs")
@click.argument("folder", metavar="[DIR]", type=PATH, required=False)
@json_option
def command(folder: Path | None, as_json: bool) -> None:
    """List your player's versions and which is best, and then past runs.

    It looks in DIR and two levels of folders below it. Without DIR it looks in the current folder,
    and so in runs/.
    """
    if folder and not folder.is_dir():
        raise InputError(f"{folder}: no such folder")
    with ProgressBar("run") as bar:
        history = history_in(folder or Path(), bar)
        runs, project = history.runs, project_in(folder or Path()) or project_in(Path())
        try:
            titles = titles_in(history.sound_runs(), project)
        except InputError as error:
            titles = []
            bar.note(f"The versions are not listed: {error}")
    if as_json:
        click.echo(runs_json(runs, titles))
    elif runs:
        click.echo(runs_text(runs, titles))
    else:
        click.echo(f"No runs in {folder or 'this folder'}; `maze tournament` makes one.")
