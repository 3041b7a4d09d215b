"""`maze review`"""

import dataclasses
import json
import shlex
import sys
from pathlib import Path
from typing import Any

import click

from mazekit.cli.exit_codes import ANSWER_IS_NO
from mazekit.cli.options import jobs_option, whole
from mazekit.cli.output.games import check_outputs, is_standard_output, save_page
from mazekit.cli.paths import PATH
from mazekit.errors import InputError, printable
from mazekit.files import read_text, source_name
from mazekit.game.board_file import MAX_FILE_BYTES
from mazekit.game.caption import Caption
from mazekit.game.trace import trace_of_turns
from mazekit.progress import ProgressBar
from mazekit.protocol.transcript import replay
from mazekit.tournaments.reports.pages.game import game_data, player_page
from mazekit.tournaments.reports.pages.review import review_data, run_review_page
from mazekit.tournaments.reports.text.review import game_review_text, run_review_text
from mazekit.tournaments.review.game import review_game
from mazekit.tournaments.review.run import review_run
from mazekit.tournaments.review.sampling import GAME_BUDGET, RUN_BUDGET
from mazekit.tournaments.storage.folder import RunFolder

_JSON_FORMAT = 1


@click.command("review")
@click.argument("source", metavar="RUN_DIR|TRANSCRIPT", type=PATH)
@click.argument("strategy", required=False)
@click.option("--json", "as_json", is_flag=True, help="Print the review as JSON.")
@click.option("--html", type=PATH, help="Save it as a page.")
@click.option(
    "--budget",
    type=whole("max_queries"),
    metavar="QUERIES",
    help=f"About how many to judge.  [default: {RUN_BUDGET:,} of a run, {GAME_BUDGET:,} of a game]",
)
@jobs_option
def command(
    source: Path,
    strategy: str | None,
    as_json: bool,
    html: Path | None,
    budget: int | None,
    jobs: int | None,
) -> None:
    """Show which decisions cost a player queries.

    With RUN_DIR, it sums up the games of STRATEGY, which a run of one entrant does not need. With
    TRANSCRIPT, or - for standard input, it goes through one game; exit 1 if a line is wrong.
    """
    if as_json and is_standard_output(html):
        raise InputError("--json and --html cannot both go to standard output")
    if strategy is not None or source.is_dir():
        data, text = _of_run(source, strategy, html, budget or RUN_BUDGET, jobs)
    else:
        data, text = _of_transcript(source, html, budget or GAME_BUDGET)
    if as_json:
        text = json.dumps({"format": _JSON_FORMAT, **data}, indent=2, allow_nan=False)
    click.echo(text, err=is_standard_output(html))
    if data.get("fault"):
        sys.exit(ANSWER_IS_NO)


def _of_run(
    run: Path, strategy: str | None, html: Path | None, budget: int, jobs: int | None
) -> tuple[dict[str, Any], str]:
    if run.is_file():
        raise InputError(f"{run} is a file: name a run's folder, or a transcript and no STRATEGY")
    folder = RunFolder(run)
    if strategy is None:
        strategy, *others = names = folder.read_manifest().plan.names
        if others:
            raise InputError(f"name the STRATEGY to review; {run} has {shlex.join(names)}")
    results = folder.read_results([strategy])
    for file in (folder.manifest, folder.journal, folder.report):
        check_outputs(str(file), f"run's own {file.name}", html)
    with ProgressBar("game") as bar:
        # A page's commands must work from the page's folder too.
        review = review_run(run.resolve() if html else run, results, 0, bar, jobs, budget)
    if html:
        save_page(html, run_review_page(review, results, 0))
    estimates = {key: getattr(review, key)._asdict() for key in ("adjusted", "measured_gap")}
    return {**dataclasses.asdict(review), **estimates}, run_review_text(review)


def _of_transcript(path: Path, html: Path | None, budget: int) -> tuple[dict[str, Any], str]:
    check_outputs(str(path), "transcript", html)
    name = source_name(path)
    board, turns, won, fault = replay(read_text(path, MAX_FILE_BYTES), name)
    review = review_game(trace_of_turns(board, turns), budget)
    ending = fault or f"{'solved in' if won else 'not won after'} {len(turns)} queries"
    if html:
        game = game_data(review.trace, Caption("", name, ending))
        save_page(html, player_page({**game, "review": review_data(review)}))
    verdict = f"{fault}; the review ends there" if fault else f"{name}: {ending}"
    return {**review.data(), "fault": fault}, f"{game_review_text(review)}\n\n{printable(verdict)}"
