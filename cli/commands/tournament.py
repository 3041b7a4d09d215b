"""`maze tournament`"""

import multiprocessing
import shlex
import sys
from pathlib import Path
from typing import Any

import click

from mazekit.cli.exit_codes import ANSWER_IS_NO, BAD_INPUT, INTERRUPTED
from mazekit.cli.options import STRATEGY_FORMS, whole
from mazekit.cli.output.leaderboard import leaderboard_text
from mazekit.cli.output.progress import ProgressBar
from mazekit.cli.paths import PATH
from mazekit.cli.run_options import BoardsCommand, run_options, settings_of
from mazekit.errors import InputError, InternalError, printable
from mazekit.tournaments.setup.config import read_config
from mazekit.tournaments.setup.naming import named_entrant
from mazekit.tournaments.setup.settings import DEFAULT_GAMES
from mazekit.tournaments.storage.folder import RunFolder
from mazekit.tournaments.tournament import Tournament, open_tournament


@click.command("tournament", cls=BoardsCommand)
@click.argument("config", type=PATH, required=False)
@click.option(
    "--strategy",
    "strategies",
    metavar="[NAME=]STRATEGY",
    multiple=True,
    help=f"{STRATEGY_FORMS}; repeatable.  [default: the built-ins]",
)
@click.option("--games", type=whole("games"), help=f"Games a board.  [default: {DEFAULT_GAMES}]")
@run_options
@click.option("--report/--no-report", default=None, help="Write report.html.  [default: yes]")
@click.option("--baseline", type=PATH, help="Exit 1 if worse than in this leaderboard.yaml.")
@click.option("--exact", is_flag=True, help="With --baseline: exit 1 if anything differs.")
@click.option(
    "--start-method",
    type=click.Choice(multiprocessing.get_all_start_methods()),
    help="How workers start.  [default: Python's]",
)
def command(
    config: Path | None,
    strategies: tuple[str, ...],
    resume: bool,
    overwrite: bool,
    start_method: str | None,
    **flags: Any,
) -> None:
    """Rank strategies by their mean queries over many games.

    CONFIG is a YAML file whose keys are these options; flags override it.
    """
    settings = settings_of(strategies=tuple(map(named_entrant, strategies)), **flags)
    if config:
        settings = settings.over(read_config(config))
    if start_method:
        multiprocessing.set_start_method(start_method, force=True)
    with (
        ProgressBar("game") as bar,
        open_tournament(settings, bar, resume, overwrite) as tournament,
    ):
        try:
            leaderboard = tournament.run()
        except (KeyboardInterrupt, InputError, InternalError) as stop:
            bar.close()
            is_error = isinstance(stop, Exception)
            click.echo(printable(f"Error: {stop}") if is_error else "Interrupted.", err=True)
            click.echo(f"Finished games are kept. Resume with:\n  {_resume(tournament)}", err=True)
            sys.exit(BAD_INPUT if is_error else INTERRUPTED)
    click.echo(leaderboard_text(tournament.results, leaderboard))
    click.echo(f"\n{_files(tournament.folder)}")
    if verdict := tournament.verdict:
        heading = f"\nAgainst {settings.baseline}: {'passed' if verdict.passed else 'FAILED'}"
        click.echo(printable("\n".join([heading, *verdict.lines])))
        if not verdict.passed:
            sys.exit(ANSWER_IS_NO)


def _resume(tournament: Tournament) -> str:
    """The folder remembers what to play; the rest is said again."""
    settings = tournament.settings
    words = ["maze", "tournament", "--resume", "--out", str(tournament.folder.path)]
    for key in ("jobs", "scheduler", "baseline"):
        if value := getattr(settings, key):
            words += [f"--{key}", str(value)]
    words += ["--exact"] * bool(settings.exact) + ["--no-report"] * (settings.report is False)
    return shlex.join(words + ["--no-recheck"] * (settings.recheck is False))


def _files(folder: RunFolder) -> str:
    files = [folder.leaderboard_yaml, folder.leaderboard_csv, folder.games_csv]
    files += [file for file in (folder.report, folder.failures) if file.exists()]
    return printable(f"Files in {folder.path}: {', '.join(file.name for file in files)}")
