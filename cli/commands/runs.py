"""`maze runs`"""

import json
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

import click

from mazekit.cli.paths import PATH
from mazekit.errors import InputError
from mazekit.progress import ProgressBar
from mazekit.terminal import table
from mazekit.tournaments.reports.wording import amount
from mazekit.tournaments.storage.history import PastRun, past_runs

_HEADER = "started", "folder", "label", "commit", "series", "strategy", "mean", ""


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
        click.echo(json.dumps([_as_data(run) for run in runs], indent=2))
    elif not runs:
        click.echo(f"No runs in {folder or 'this folder'}; `maze tournament` makes one.")
    else:
        rows = [row for run in runs for row in _rows(run)]
        click.echo(table([_HEADER, *rows], left={0, 1, 2, 3, 5, 7}))
        click.echo("\nRuns of one series have the same boards, dice and limits:")
        for series, run in {run.series: run for run in runs}.items():
            suite = f"suite {run.suite}; " if run.suite else ""
            click.echo(
                f"  {series}: {suite}boards: {run.boards:,}; "
                f"games on each: {run.games_per_board:,}; seed: {run.seed}"
            )
        if any(run.best for run in runs):
            click.echo("best: the lowest mean of its series; `maze compare` tells if it is luck")
        if any(run.origin.dirty for run in runs):
            click.echo("+: with changes that were not committed")


def _rows(run: PastRun) -> Iterator[tuple[str, ...]]:
    origin = run.origin
    about = (
        f"{datetime.fromisoformat(origin.started or '').astimezone():%Y-%m-%d %H:%M}",
        str(run.folder),
        " ".join((origin.label or "").split()),
        (origin.commit or "")[:7] + "+" * origin.dirty,
        str(run.series),
    )
    if run.means is None:
        yield *about, "(unfinished)", "", ""
    for line, (name, mean) in enumerate((run.means or {}).items()):
        start = ("",) * len(about) if line else about
        yield *start, name, amount(mean), "best" * (name in run.best)


def _as_data(run: PastRun) -> dict[str, object]:
    rest = {key: value for key, value in vars(run).items() if key not in ("folder", "origin")}
    finished = {"finished": run.means is not None, "means": run.means or {}}
    return {"folder": str(run.folder), **run.origin._asdict(), **rest, **finished}
