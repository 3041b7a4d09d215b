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
from mazekit.tournaments.analysis.leaderboard import Leaderboard
from mazekit.tournaments.compare import scores_of
from mazekit.tournaments.luck import LuckMeter
from mazekit.tournaments.reports.text.comparison import luck_table
from mazekit.tournaments.reports.text.gate import gate_text
from mazekit.tournaments.reports.text.summary import summary_text
from mazekit.tournaments.setup.config import read_config
from mazekit.tournaments.setup.naming import named_entrant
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
        tables = [summary_text(summary)]
        if settings.luck:
            tables.append(_with_luck_off(tournament, summary.leaderboard))
    click.echo("\n\n".join(tables))
    if verdict := summary.verdict:
        click.echo(f"\n{gate_text(verdict)}")
        if not verdict.passed:
            sys.exit(ANSWER_IS_NO)


def _with_luck_off(tournament: Tournament, leaderboard: Leaderboard) -> str:
    results, meter = tournament.results, LuckMeter(tournament.workers, tournament.progress)
    entrants = (results.plan.entrant_index(s.strategy) for s in leaderboard.standings)
    ranked = [scores_of(tournament.folder.path, results, entrant, meter) for entrant in entrants]
    return luck_table(results.plan, ranked)
