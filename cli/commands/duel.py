"""`maze duel`"""

import shlex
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
from mazekit.errors import printable
from mazekit.progress import ProgressBar
from mazekit.terminal import styled
from mazekit.tournaments.analysis.figures import ratio_with_interval
from mazekit.tournaments.duel.duel import open_duel
from mazekit.tournaments.duel.result import Duel
from mazekit.tournaments.duel.terms import DEFAULT_MARGIN, DEFAULT_MAX_GAMES, checked_margin
from mazekit.tournaments.reports.json_text import json_text

UNDECIDED = 3


@click.command("duel", cls=BoardsCommand)
@click.argument("players", metavar="[A] [B]", nargs=-1)
@click.option(
    "--margin",
    type=Checked("fraction", checked_margin),
    help=f"Call them equal if surely this close.  [default: {DEFAULT_MARGIN}]",
)
@click.option(
    "--max-games",
    type=whole("games"),
    help=f"Give up after this many games each.  [default: {DEFAULT_MAX_GAMES:,}]",
)
@metric_option
@click.option(
    "--luck/--no-luck", default=None, help="Take luck off the scores.  [default: if that pays]"
)
@run_options
@setting_option("report")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def command(
    players: tuple[str, ...], resume: bool, overwrite: bool, as_json: bool, **flags: Any
) -> None:
    """Play two strategies until it is clear whether one is better.

    A is the new version and B the old; each is a STRATEGY or NAME=STRATEGY. The exit code is 0 if
    A is better or they are equal, 1 if B is better or either fails, and 3 if it is undecided.

    In a project, A is its solution unless two are named, and B is the best other version.
    """
    terms = {key: flags.pop(key) for key in ("margin", "max_games", "metric", "luck")}
    settings = with_duellists(in_project(settings_of(**flags), "duel", resume), players, resume)
    with ProgressBar("game") as bar, open_duel(settings, bar, resume, overwrite, **terms) as duel:
        resuming = resume_words("duel", duel.tournament)
        with offering_resume(resuming, bar):
            result = duel.run()
    click.echo(json_text(result) if as_json else _summary(result, resuming))
    if result.failure or result.verdict == "b":
        sys.exit(ANSWER_IS_NO)
    if result.verdict == "undecided":
        sys.exit(UNDECIDED)


def _summary(duel: Duel, resuming: list[str]) -> str:
    verdict = styled(printable(str(duel)), bold=True)
    if failure := duel.failure:
        return verdict + printable(f"\n  {failure.message}\n  replay: {failure.replay}")
    figures = (
        f"A: {duel.a}\nB: {duel.b}\n"
        f"A / B by the {duel.metric}{', with luck off' * duel.luck}: "
        f"{ratio_with_interval(duel.ratio)}, after {duel.games:,} games each"
    )
    label, words = "Where they differ", ["maze", "compare", str(duel.run), *["--luck"] * duel.luck]
    if duel.verdict == "undecided":
        label, words = "To go on", [*resuming, "--max-games", str(4 * duel.games)]
    return "\n\n".join([printable(figures), verdict, printable(f"{label}: {shlex.join(words)}")])
