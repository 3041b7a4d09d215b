"""`maze export problem`"""

import sys
from pathlib import Path
from typing import Any

import click

from mazekit.cli.exits import ANSWER_IS_NO
from mazekit.cli.options import PATH, json_option, setting_option, setting_options, settings_of
from mazekit.cli.words import BoardsCommand
from mazekit.export.problem import report
from mazekit.export.problem.exporter import DEFAULT_OTHERS, DEFAULT_PROBABILITY, export_problem
from mazekit.export.problem.package import FORMATS
from mazekit.export.problem.secret_tests import DEFAULT_SEARCHES, DEFAULT_SUITE, DEFAULT_SUITE_TESTS
from mazekit.progress import ProgressBar
from mazekit.tournaments.ready import as_in_project
from mazekit.tournaments.views.json_text import json_text


@click.command("problem", cls=BoardsCommand)
@click.option(
    "--format",
    "format_name",
    type=click.Choice(list(FORMATS)),
    required=True,
    help="legacy for DOMjudge and problemtools, 2025-09 for BAPCtools.",
)
@click.option("--out", type=PATH, required=True, help="The package's folder.")
@click.option("--overwrite", is_flag=True, help="Replace a package in --out; your files are kept.")
@setting_option("scored")
@setting_option("seed", default="fresh, secret")
@setting_option("suite", default=DEFAULT_SUITE)
@setting_options("boards", "sizes", "densities")
@setting_option("tests", default=f"all, or {DEFAULT_SUITE_TESTS} of {DEFAULT_SUITE}")
@setting_option("against")
@setting_option("searches", default=DEFAULT_SEARCHES)
@setting_option("budget", "Games for each search, as in `maze gen`")
@setting_option("good", default="the accepted solution")
@setting_option("probability", default=DEFAULT_PROBABILITY)
@setting_option("max_queries", "Give the query limit yourself", default=None)
@click.option(
    "--strategy",
    "others",
    multiple=True,
    metavar="STRATEGY",
    help=f"Another player for the table; repeatable.  [default: {', '.join(DEFAULT_OTHERS)}]",
)
@setting_option(
    "games", "Of each player, over all tests", default="1,500; 100,000 for the simplest built-ins"
)
@setting_options("time_limit", "memory_limit", "jobs", "scheduler")
@json_option
def command(
    format_name: str,
    out: Path,
    overwrite: bool,
    others: tuple[str, ...],
    as_json: bool,
    **flags: Any,
) -> None:
    """A complete problem package, with a query limit chosen from games.

    --suite, --boards and --against each add tests. Exit 1 means that the package was written, but
    that its accepted solution does not pass it.
    """
    settings = as_in_project(settings_of(**flags))
    with ProgressBar("game") as bar:
        result = export_problem(settings, others, format_name, out, overwrite, bar)
    click.echo(json_text(report.as_data(result)) if as_json else report.text(result))
    for note in report.notes(result):
        bar.note(note)
    if result.solution_fails:
        sys.exit(ANSWER_IS_NO)
