"""`maze export standings`"""

from pathlib import Path

import click

from mazekit.cli.options import PATH, setting_option
from mazekit.progress import ProgressBar
from mazekit.tournaments.contest.site import REVIEW_BUDGET, export_standings, site_text


@click.command("standings")
@click.argument("run", metavar="RUN_DIR", type=PATH)
@click.option("--out", type=PATH, metavar="DIR", required=True, help="Where the pages go.")
@click.option("--title", default="Standings", show_default=True, help="The pages' heading.")
@click.option("--names", "shows_names", is_flag=True, help="Publish names, and not aliases.")
@setting_option(
    "budget",
    "About how many of each entrant's queries to review",
    metavar="QUERIES",
    default=REVIEW_BUDGET,
)
@setting_option("jobs")
def command(
    run: Path, out: Path, title: str, shows_names: bool, budget: int | None, jobs: int | None
) -> None:
    """Write a run's grades, its standings to publish, and a private page for each entrant.

    DIR/grades.csv and its copy for Excel are for you alone. DIR/public/index.html has no student's
    name, and no seed, board, path, source or standard error. The pages in DIR/feedback show boards,
    so hand them out after the deadline.
    """
    with ProgressBar("game") as bar:
        site = export_standings(run, out, title, shows_names, budget or REVIEW_BUDGET, jobs, bar)
    click.echo(site_text(site))
