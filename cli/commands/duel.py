"""`maze duel`"""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from mazekit.cli.exits import ANSWER_IS_NO, UNDECIDED
from mazekit.cli.options import (
    in_project,
    json_option,
    run_options,
    setting_option,
    setting_options,
    settings_of,
)
from mazekit.cli.resuming import offering_resume, resume_words
from mazekit.cli.words import BoardsCommand, with_duellists
from mazekit.progress import ProgressBar
from mazekit.tournaments.analysis.sequential import DEFAULT_MARGIN
from mazekit.tournaments.duel.duel import open_duel
from mazekit.tournaments.duel.result import Duel
from mazekit.tournaments.duel.schedule import DEFAULT_MAX_GAMES
from mazekit.tournaments.duel.text import duel_text
from mazekit.tournaments.views.json_text import json_text


@click.command("duel", cls=BoardsCommand)
@click.argument("players", metavar="[A] [B]", nargs=-1)
@setting_option("margin", default=DEFAULT_MARGIN)
@setting_option("max_games", default=DEFAULT_MAX_GAMES)
@setting_options("minutes", "max_loss_rate", "metric")
@setting_option("luck", "Use luck-adjusted scores", default="where they save games")
@run_options
@setting_option("report")
@json_option
def command(players: tuple[str, ...], as_json: bool, **flags: Any) -> None:
    """Play two strategies until it is clear whether one is better.

    A is the new version and B the old; each is a STRATEGY or NAME=STRATEGY. The exit code is 0 if
    A is better or they are equal, 1 if B is better, either fails or A loses too often, and 3 if it
    is undecided. The leader plays at least 1,500 games, to show rare losses. Each pair of players
    has boards of its own, unless --seed is given.

    In a project, A is its solution unless two are named, and B is the best other version.
    """

    def show(result: Duel, resuming: Sequence[str] = (), report: Path | None = None) -> None:
        click.echo(json_text(result) if as_json else duel_text(result, resuming, report))

    settings = with_duellists(in_project(settings_of(**flags), "duel"), players)
    with ProgressBar("game") as bar, open_duel(settings, bar) as duel:
        if isinstance(duel, Duel):
            show(duel)
            return
        resuming = resume_words("duel", duel.run)
        with offering_resume(resuming, bar):
            result = duel.play()
            bar.close()
            show(result, resuming, None if settings.report is False else duel.run.folder.report)
            if result.obstacle == "interrupted":
                raise KeyboardInterrupt
    if result.is_refused:
        sys.exit(ANSWER_IS_NO)
    if result.verdict == "undecided":
        sys.exit(UNDECIDED)
