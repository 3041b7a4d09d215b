"""`maze tournament`"""

import multiprocessing
import sys
from dataclasses import replace
from typing import Any

import click

from mazekit.cli.exits import ANSWER_IS_NO
from mazekit.cli.options import (
    STRATEGY_FORMS,
    in_project,
    json_option,
    run_options,
    setting_options,
    settings_of,
)
from mazekit.cli.resuming import offering_resume, resume_words
from mazekit.cli.words import BoardsCommand, config_and_strategies
from mazekit.errors import printable
from mazekit.players.entrants.entrant import named_entrants
from mazekit.progress import ProgressBar
from mazekit.tournaments.contest.contest import draft_tournament, play_contest
from mazekit.tournaments.contest.text import entry_list, gradebook_text
from mazekit.tournaments.project.text import retest_lines
from mazekit.tournaments.ranking.data_files import stopped_json, summary_json
from mazekit.tournaments.ranking.text import summary_text, unfinished_text
from mazekit.tournaments.run import ActiveRun, start_run
from mazekit.tournaments.setup.settings import refuse_unread_config
from mazekit.tournaments.storage.games import place_of
from mazekit.tournaments.storage.resuming import known_entrants
from mazekit.tournaments.views.failures import describe


@click.command("tournament", cls=BoardsCommand)
@click.argument("words", metavar="[CONFIG] [STRATEGY]...", nargs=-1)
@click.option(
    "--strategy",
    "strategies",
    metavar="[NAME=]STRATEGY",
    multiple=True,
    help=f"{STRATEGY_FORMS}; repeatable.  [default: the built-ins]",
)
@setting_options("submissions", "games")
@click.option("--check", is_flag=True, help="Build and list the submissions, and stop there.")
@run_options
@click.option(
    "--drop",
    "dropped",
    metavar="NAME",
    multiple=True,
    help="With --resume: take an entrant out of the tables; repeatable.",
)
@setting_options("fail_fast", "report", "baseline", "exact", "loss_tolerance", "luck")
@click.option(
    "--start-method",
    type=click.Choice(multiprocessing.get_all_start_methods()),
    help="How workers start.  [default: Python's]",
)
@json_option
def command(
    words: tuple[str, ...],
    strategies: tuple[str, ...],
    check: bool,
    dropped: tuple[str, ...],
    start_method: str | None,
    as_json: bool,
    **flags: Any,
) -> None:
    """Rank strategies by their mean queries over many games.

    A STRATEGY is a source file such as sol.cpp, a built-in, or any other form of --strategy.
    CONFIG is a YAML file whose keys are these options; flags override it. Without one, a project's
    maze.yaml is read.
    """
    config, named = config_and_strategies(words)
    given = settings_of(**flags)
    settings = given.over(config) if config else in_project(given, "tournament")
    if named or strategies:
        entrants = named_entrants([*named, *strategies], known_entrants(settings))
        settings = replace(settings, strategies=entrants)
    if not (settings.strategies or settings.submissions or config or settings.resume):
        refuse_unread_config()
    if start_method:
        multiprocessing.set_start_method(start_method, force=True)
    if check and not (settings.submissions or settings.resume):
        raise click.UsageError("--check goes with --submissions")
    with ProgressBar("submission") as bar:
        draft, roster = draft_tournament(settings, bar, dropped)
    if roster:
        click.echo(entry_list(roster), err=as_json)
    if check:
        return
    with (
        ProgressBar("game") as bar,
        start_run(draft, bar) as run,
        offering_resume(
            resume_words("tournament", run), bar, so_far=lambda: unfinished_text(run.results)
        ),
    ):
        if settings.fail_fast and (failure := _first_failure(run)):
            run.finish_early()
            bar.close()
            stopped = stopped_json(run.folder.path, run.results, run.play_regressions())
            click.echo(stopped if as_json else f"Stopped at the first failure.\n{failure}")
            sys.exit(ANSWER_IS_NO)
        book = play_contest(run) if roster else None
        summary = book.summary if book else run.run()
    if as_json:
        click.echo(summary_json(summary, {"grades": list(book.rows())} if book else {}))
    else:
        click.echo(gradebook_text(book) if book else summary_text(summary))
    if summary.verdict and not summary.verdict.passed:
        sys.exit(ANSWER_IS_NO)


def _first_failure(run: ActiveRun) -> str | None:
    if failed_again := run.play_regressions():
        return printable("\n".join(retest_lines(failed_again[0])))
    fault = run.play_until_fault()
    if not fault:
        return None
    place = place_of(run.results, fault.strategy, fault.board, fault.repeat)
    return describe(run.folder.path, *fault, place)
