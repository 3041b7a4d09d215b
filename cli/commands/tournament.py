"""`maze tournament`"""

import multiprocessing
import shlex
import sys
from pathlib import Path
from typing import Any

import click

from mazekit.cli.exit_codes import ANSWER_IS_NO, BAD_INPUT, INTERRUPTED
from mazekit.cli.options import STRATEGY_FORMS, whole
from mazekit.cli.output.progress import ProgressBar
from mazekit.cli.output.terminal import table
from mazekit.cli.paths import PATH
from mazekit.cli.run_options import BoardsCommand, run_options, settings_of
from mazekit.errors import InputError, InternalError, printable
from mazekit.tournaments.analysis.leaderboard import Leaderboard
from mazekit.tournaments.setup.config import read_config
from mazekit.tournaments.setup.naming import named_entrant
from mazekit.tournaments.setup.settings import DEFAULT_GAMES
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
    click.echo(_summary(tournament, leaderboard))
    if verdict := tournament.verdict:
        heading = f"\nAgainst {settings.baseline}: {'passed' if verdict.passed else 'FAILED'}"
        click.echo("\n".join([heading, *verdict.lines]))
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


def _summary(tournament: Tournament, leaderboard: Leaderboard) -> str:
    from mazekit.tournaments.reports import wording

    plan, folder, standings = tournament.results.plan, tournament.folder, leaderboard.standings
    columns = {
        "rank": [wording.rank(s) for s in standings],
        "strategy": [s.strategy for s in standings],
        "solved": [f"{s.solved:,}/{s.games:,}" for s in standings],
        "mean": [wording.amount(s.mean_queries) for s in standings],
        "95% interval": [wording.interval(s.ci_low, s.ci_high) for s in standings],
        "median": [wording.amount(s.median_queries) for s in standings],
        "p95": [wording.amount(s.p95_queries) for s in standings],
        "relative": [wording.factor(s.relative_score) for s in standings],
    }
    notes = ["relative: the geometric mean, over sizes and densities, of the ratio to the best"]
    if known := leaderboard.boards_with_optimum:
        columns["optimum"] = [wording.optimum_ratio(s) for s in standings]
        notes.append(f"optimum: the ratio to perfect play, known for {known:,} of the boards")
    if any(s.tied_with_above for s in standings):
        notes.append("=: cannot be told apart from the line above")
    notes += [
        f"{s.strategy} lost games, each counted as {plan.limits.max_queries:,} queries: {lost}"
        for s in standings
        if (lost := wording.failures(s))
    ]
    files = [folder.leaderboard_yaml, folder.leaderboard_csv, folder.games_csv]
    files += [file for file in (folder.report, folder.failures) if file.exists()]
    return "\n".join(
        [
            f"Queries to the target. Boards: {len(plan.boards):,}; "
            f"games on each: {plan.games:,}; seed: {plan.seed}\n",
            table([list(columns), *zip(*columns.values(), strict=True)], left={1}),
            "",
            *notes,
            f"\nFiles in {folder.path}: {', '.join(file.name for file in files)}",
        ]
    )
