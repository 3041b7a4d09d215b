"""`maze export problem`"""

import sys
from typing import Any

import click

from mazekit.cli.exit_codes import ANSWER_IS_NO
from mazekit.cli.options import STRATEGY_FORMS, Checked, whole
from mazekit.cli.paths import PATH
from mazekit.cli.run_options import BoardsCommand, worker_options
from mazekit.errors import InputError, quoted
from mazekit.export.problem import report
from mazekit.export.problem.exporter import export_problem
from mazekit.export.problem.package import FORMATS
from mazekit.export.problem.request import (
    DEFAULT_OTHERS,
    DEFAULT_PROBABILITY,
    DEFAULT_SEARCHES,
    DEFAULT_SUITE,
    DEFAULT_SUITE_TESTS,
    SOLUTION,
    ProblemRequest,
)
from mazekit.game.result import Limits
from mazekit.progress import ProgressBar
from mazekit.tournaments.setup.readers import density, seconds, size_range
from mazekit.tournaments.views.json_text import json_text


def _probability(text: str) -> float:
    try:
        number = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
        if 0 < (number := round(number, 12)) < 1:
            return number
    except ValueError:
        pass
    raise InputError(f"must lie between 0 and 1, such as 0.999 or 99.9%, not {quoted(text)}")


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
@click.option(
    "--scored",
    is_flag=True,
    help="Give points for few queries, in place of pass or fail. For legacy.",
)
@click.option(
    "--seed", type=whole("seed"), help="Decides the dice and the boards.  [default: fresh, secret]"
)
@click.option("--suite", metavar="NAME", help=f"Tests from a suite.  [default: {DEFAULT_SUITE}]")
@click.option("--boards", type=PATH, multiple=True, help="Tests from files, folders or patterns.")
@click.option("--size", "sizes", type=Checked("N|LO-HI", size_range), help="Only these sizes.")
@click.option("--density", type=Checked("D", density), help="Only boards of this density.")
@click.option(
    "--tests",
    type=whole("games"),
    help=f"How many of the suite to keep.  [default: all, or {DEFAULT_SUITE_TESTS} of standard]",
)
@click.option("--against", metavar="STRATEGY", help="Tests from the adversarial search.")
@click.option(
    "--searches", type=whole("games"), help=f"Boards to find.  [default: {DEFAULT_SEARCHES}]"
)
@click.option("--budget", type=whole("games"), help="Games for each search, as in `maze gen`.")
@click.option(
    "--good",
    default=SOLUTION,
    metavar="STRATEGY",
    help=f"The player that must pass: {STRATEGY_FORMS}.  [default: the accepted {SOLUTION}]",
)
@click.option(
    "--probability",
    type=Checked("P", _probability),
    help=f"Its chance of passing all tests.  [default: {DEFAULT_PROBABILITY}]",
)
@click.option("--max-queries", type=whole("max_queries"), help="Give the query limit yourself.")
@click.option(
    "--strategy",
    "others",
    multiple=True,
    metavar="STRATEGY",
    help=f"Another player for the table; repeatable.  [default: {', '.join(DEFAULT_OTHERS)}]",
)
@click.option(
    "--games",
    type=whole("games"),
    help="Of each player, over all tests.  [default: 1,500; 100,000 for the simplest built-ins]",
)
@click.option(
    "--time-limit",
    type=Checked("seconds", seconds),
    help=f"Seconds a test.  [default: {Limits.seconds:g}]",
)
@click.option(
    "--memory-limit", type=whole("memory_limit"), help=f"MB.  [default: {Limits.megabytes:,}]"
)
@worker_options
@click.option("--json", "as_json", is_flag=True, help="Print the limit and the table as JSON.")
def command(as_json: bool, **options: Any) -> None:
    """A complete problem package, with a query limit chosen from games.

    --suite, --boards and --against each add tests. Exit 1 means that the package was written, but
    that its accepted solution does not pass it.
    """
    request = ProblemRequest(**options)
    with ProgressBar("game") as bar:
        result = export_problem(request, bar)
    click.echo(json_text(report.as_data(result)) if as_json else report.text(result))
    for note in report.notes(result):
        bar.note(note)
    if result.solution_fails:
        sys.exit(ANSWER_IS_NO)
