"""`maze tournament`"""

import multiprocessing
import sys
from pathlib import Path
from typing import Any

import click

from mazekit.cli.exit_codes import ANSWER_IS_NO
from mazekit.cli.options import STRATEGY_FORMS, setting_options
from mazekit.cli.paths import PATH
from mazekit.cli.resuming import offering_resume, resume_words
from mazekit.cli.run_options import BoardsCommand, run_options, settings_of
from mazekit.progress import ProgressBar
from mazekit.tournaments.reports.text.summary import summary_text
from mazekit.tournaments.setup.config import read_config
from mazekit.tournaments.setup.naming import named_entrant
from mazekit.tournaments.tournament import open_tournament


@click.command("tournament", cls=BoardsCommand)
@click.argument("config", type=PATH, required=False)
@click.option(
    "--strategy",
    "strategies",
    metavar="[NAME=]STRATEGY",
    multiple=True,
    help=f"{STRATEGY_FORMS}; repeatable.  [default: the built-ins]",
)
@setting_options("games")
@run_options
@setting_options("report", "baseline", "exact", "loss_tolerance", "luck")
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
        offering_resume(resume_words("tournament", tournament), bar),
    ):
        summary = tournament.run()
    click.echo(summary_text(summary))
    if summary.verdict and not summary.verdict.passed:
        sys.exit(ANSWER_IS_NO)
