"""`maze export standings`"""

from pathlib import Path

import click

from mazekit.cli.options import PATH, jobs_option, whole
from mazekit.progress import ProgressBar
from mazekit.tournaments.contest.site import REVIEW_BUDGET, export_standings
from mazekit.tournaments.contest.text import standings_text


@click.command("standings")
@click.argument("run", metavar="RUN_DIR", type=PATH)
@click.option("--out", type=PATH, metavar="DIR", required=True, help="Where the pages go.")
@click.option("--title", default="Standings", show_default=True, help="The pages' heading.")
@click.option(
    "--budget",
    type=whole("max_queries"),
    metavar="QUERIES",
    help=f"About how many of each entrant to review.  [default: {REVIEW_BUDGET:,}]",
)
@jobs_option
def command(run: Path, out: Path, title: str, budget: int | None, jobs: int | None) -> None:
    """Write a run's standings to publish, and a private page for each entrant.

    DIR/public/index.html has no seed, board, path, source or standard error. The pages in
    DIR/feedback show boards, so hand them out after the deadline.
    """
    with ProgressBar("game") as bar:
        site = export_standings(run, out, title, budget or REVIEW_BUDGET, jobs, bar)
    click.echo(standings_text(site))
