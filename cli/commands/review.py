"""`maze review`"""

import shlex
import sys
from pathlib import Path

import click

from mazekit.cli.exits import ANSWER_IS_NO
from mazekit.cli.options import PATH, current_project, json_option, setting_option
from mazekit.cli.viewing import check_outputs, is_standard_output, read_transcript, save_page
from mazekit.errors import InputError, printable
from mazekit.game.trace import trace_of_turns
from mazekit.progress import ProgressBar, Silent
from mazekit.tournaments.play.match import users_own
from mazekit.tournaments.project.history import past_runs
from mazekit.tournaments.review.findings import RunReview
from mazekit.tournaments.review.game import review_game
from mazekit.tournaments.review.page import game_review_page, run_review_page
from mazekit.tournaments.review.run import review_run
from mazekit.tournaments.review.sampling import GAME_BUDGET, RUN_BUDGET
from mazekit.tournaments.review.text import game_review_text, run_review_text
from mazekit.tournaments.storage.folder import RunFolder
from mazekit.tournaments.views.json_text import json_text


@click.command("review")
@click.argument("source", metavar="[RUN_DIR|TRANSCRIPT]", type=PATH, required=False)
@click.argument("strategy", required=False)
@click.option("--all", "shows_all", is_flag=True, help="Show every kind of mistake.")
@json_option
@click.option("--html", type=PATH, help="Save it as a page.")
@setting_option(
    "budget",
    "About how many to judge",
    metavar="QUERIES",
    default=f"{RUN_BUDGET:,} of a run, {GAME_BUDGET:,} of a game",
)
@setting_option("jobs")
def command(
    source: Path | None,
    strategy: str | None,
    shows_all: bool,
    as_json: bool,
    html: Path | None,
    budget: int | None,
    jobs: int | None,
) -> None:
    """Show which decisions cost a player queries.

    With RUN_DIR, it sums up the games of STRATEGY, by default your own entrant. In a project, it
    takes the newest run. With TRANSCRIPT, or - for standard input, it goes through one game; exit 1
    if a line is wrong.
    """
    if as_json and is_standard_output(html):
        raise InputError("--json and --html cannot both go to standard output")
    check_outputs(html)
    if source is None:
        source, strategy = _newest_of_project()
    fault = None
    if strategy is not None or source.is_dir():
        review = _of_run(source, strategy, html, budget or RUN_BUDGET, jobs)
        text = json_text(review) if as_json else run_review_text(review, shows_all)
    else:
        text, fault = _of_transcript(source, as_json, html, budget or GAME_BUDGET)
    click.echo(text, err=is_standard_output(html))
    if fault:
        sys.exit(ANSWER_IS_NO)


def _newest_of_project() -> tuple[Path, str]:
    if not (project := current_project()):
        raise click.UsageError("Name a RUN_DIR or a TRANSCRIPT; only a project needs neither.")
    name = project.solution.name
    runs = [run for run in past_runs(Path(), Silent()) if run.means and name in run.means]
    if not runs:
        raise InputError(f"this project has no finished run of {name}; play one: maze tournament")
    newest = ([run for run in runs if run.kind == "tournament"] or runs)[-1]
    click.echo(printable(f"Reviewing the newest run, {newest.folder}."), err=True)
    return newest.folder, name


def _of_run(
    run: Path, strategy: str | None, html: Path | None, budget: int, jobs: int | None
) -> RunReview:
    if run.is_file():
        raise InputError(f"{run} is a file: name a run's folder, or a transcript and no STRATEGY")
    folder = RunFolder(run)
    if strategy is None:
        plan, project = folder.read_manifest().plan, current_project()
        strategy = users_own(plan.entrants, project.solution if project else None)
        if strategy is None:
            raise InputError(f"name the STRATEGY to review; {run} has {shlex.join(plan.names)}")
    results = folder.read_results([strategy])
    if html and html.resolve() == folder.report.resolve():
        raise InputError(f"{html} is the run's own report; saving there would replace it")
    with ProgressBar("game") as bar:
        review = review_run(run, results, 0, bar, jobs, budget)
    if html:
        save_page(html, run_review_page(review, results, 0, run))
    return review


def _of_transcript(
    path: Path, as_json: bool, html: Path | None, budget: int
) -> tuple[str, str | None]:
    """What to print, and the transcript's first wrong line."""
    (board, turns, _, fault), caption = read_transcript(path)
    review = review_game(trace_of_turns(board, turns), budget)
    if html:
        save_page(html, game_review_page(review, caption))
    if as_json:
        return review.as_json(fault), fault
    verdict = f"{fault}; the review ends there" if fault else f"{caption.board}: {caption.ending}"
    return f"{printable(verdict)}\n\n{game_review_text(review)}", fault
