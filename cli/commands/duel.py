"""`maze duel`"""

import sys
from typing import Any

import click

from mazekit.cli.exit_codes import ANSWER_IS_NO
from mazekit.cli.metric_option import metric_option
from mazekit.cli.options import Checked, setting_option, whole
from mazekit.cli.project import in_project
from mazekit.cli.resuming import offering_resume, resume_words
from mazekit.cli.run_options import BoardsCommand, run_options, settings_of
from mazekit.cli.strategies import with_duellists
from mazekit.progress import ProgressBar
from mazekit.tournaments.analysis.metric import Metric
from mazekit.tournaments.analysis.sequential import DEFAULT_MARGIN
from mazekit.tournaments.duel.opening import open_duel
from mazekit.tournaments.duel.terms import DEFAULT_MAX_GAMES, Request, checked_share
from mazekit.tournaments.duel.text import duel_json, duel_text

UNDECIDED = 3


@click.command("duel", cls=BoardsCommand)
@click.argument("players", metavar="[A] [B]", nargs=-1)
@click.option(
    "--margin",
    type=Checked("fraction", checked_share),
    help=f"Call them equal if surely this close.  [default: {DEFAULT_MARGIN}]",
)
@click.option(
    "--max-games",
    type=whole("games"),
    help=f"Give up after this many games each.  [default: {DEFAULT_MAX_GAMES:,}]",
)
@click.option(
    "--max-loss-rate",
    type=Checked("fraction", checked_share),
    help="No pass until A is shown to lose less often than this, such as 0.1%.",
)
@metric_option
@click.option(
    "--luck/--no-luck",
    default=None,
    help="Use luck-adjusted scores.  [default: where they save games]",
)
@run_options
@setting_option("report")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def command(
    players: tuple[str, ...],
    margin: float | None,
    max_games: int | None,
    max_loss_rate: float | None,
    metric: Metric | None,
    luck: bool | None,
    resume: bool,
    overwrite: bool,
    as_json: bool,
    **flags: Any,
) -> None:
    """Play two strategies until it is clear whether one is better.

    A is the new version and B the old; each is a STRATEGY or NAME=STRATEGY. The exit code is 0 if
    A is better or they are equal, 1 if B is better, either fails or A loses too often, and 3 if it
    is undecided.

    In a project, A is its solution unless two are named, and B is the best other version.
    """
    request = Request(
        margin=margin, max_games=max_games, metric=metric, luck=luck, max_loss_rate=max_loss_rate
    )
    settings = with_duellists(in_project(settings_of(**flags), "duel", resume), players, resume)
    with ProgressBar("game") as bar, open_duel(settings, bar, resume, overwrite, request) as duel:
        resuming = resume_words("duel", duel.tournament)
        with offering_resume(resuming, bar):
            result = duel.run()
    report = None if settings.report is False else duel.tournament.folder.report
    click.echo(duel_json(result) if as_json else duel_text(result, resuming, report))
    if result.is_refused:
        sys.exit(ANSWER_IS_NO)
    if result.verdict == "undecided":
        sys.exit(UNDECIDED)
