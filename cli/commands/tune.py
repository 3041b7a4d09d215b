"""`maze tune`"""

import shlex
import sys
from collections.abc import Sequence
from typing import Any

import click

from mazekit.cli.exit_codes import BAD_INPUT, INTERRUPTED
from mazekit.cli.options import whole
from mazekit.cli.project import in_project
from mazekit.cli.run_options import BoardsCommand, run_options, settings_of
from mazekit.errors import InputError, InternalError, printable, quoted
from mazekit.progress import ProgressBar
from mazekit.terminal import table
from mazekit.tournaments.analysis.metric import METRICS
from mazekit.tournaments.reports.json_text import json_text
from mazekit.tournaments.reports.pages.tuning import PAGE_FILE
from mazekit.tournaments.reports.text.tuning import measurement, percent_more
from mazekit.tournaments.tuning.request import DEFAULT_BUDGET, Request
from mazekit.tournaments.tuning.result import Tuning
from mazekit.tournaments.tuning.tuner import open_tuning

_LONGEST_BAR = 30


@click.command("tune", cls=BoardsCommand)
@click.argument("template", required=False)
@click.option(
    "--param",
    "ranges",
    metavar="NAME=RANGE",
    multiple=True,
    help="1..9 (whole numbers), 0.0..1.0, 0.01..100:log or a,b,c; repeatable.",
)
@click.option(
    "--start",
    metavar="NAME=VALUE",
    multiple=True,
    help="What the winner is measured against; repeatable.  "
    "[default: a class's or built-in's own, or else the middle of the range]",
)
@click.option("--budget", type=whole("games"), help=f"Games in all.  [default: {DEFAULT_BUDGET:,}]")
@click.option("--metric", type=click.Choice(METRICS), help="What to lower.  [default: mean]")
@run_options
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def command(
    template: str | None,
    ranges: tuple[str, ...],
    start: tuple[str, ...],
    budget: int | None,
    metric: str | None,
    resume: bool,
    overwrite: bool,
    as_json: bool,
    **flags: Any,
) -> None:
    """Search for a player's best parameters.

    TEMPLATE is a STRATEGY with {NAME} where each value goes, such as 'exec:./sol --slope {slope}'
    or 'mine.py:Mine:depth={depth}'. The winner is measured against the start on fresh boards.
    """
    request = Request(template, _pairs("--param", ranges), _pairs("--start", start), budget, metric)
    settings = in_project(settings_of(**flags), "tuning", resume)
    with (
        ProgressBar("game") as bar,
        open_tuning(request, settings, bar, resume, overwrite) as tuner,
    ):
        try:
            tuning = tuner.run()
        except (KeyboardInterrupt, InputError, InternalError) as stop:
            bar.close()
            is_error = isinstance(stop, Exception)
            click.echo(printable(f"Error: {stop}") if is_error else "Interrupted.", err=True)
            if tuner.has_played or not is_error:
                words = ["maze", "tune", "--resume", "--out", str(tuner.folder.path)]
                for key in ("jobs", "scheduler", "label"):
                    words += [f"--{key}", str(flags[key])] if flags[key] else []
                click.echo(f"Resume with:\n  {shlex.join(words)}", err=True)
            sys.exit(BAD_INPUT if is_error else INTERRUPTED)
    click.echo(json_text(tuning) if as_json else _summary(tuning))


def _pairs(option: str, texts: Sequence[str]) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for text in texts:
        name, _, value = (part.strip() for part in text.partition("="))
        if not name or not value:
            form = "NAME=RANGE" if option == "--param" else "NAME=VALUE"
            raise InputError(f"{option}: expected {form}, found {quoted(text)}")
        if name in pairs:
            raise InputError(f"{option}: {quoted(name)} is given twice")
        pairs[name] = value
    return pairs


def _summary(tuning: Tuning) -> str:
    largest = max(0.1, max(tuning.effects.values()) - 1)
    rows = [
        [name, str(tuning.parameters[name]), percent_more(effect), "#" * bar]
        for name, effect in tuning.effects.items()
        for bar in [round(_LONGEST_BAR * (effect - 1) / largest)]
    ]
    return "\n".join(
        [
            *measurement(tuning),
            "",
            table([["parameter", "best", "at worst", ""], *rows], left={0, 3}),
            "",
            "at worst: the estimated extra queries at the worst value in its range",
            f"Charts in {tuning.folder}/{PAGE_FILE}",
            "",
            printable(f"Start:  {shlex.quote(tuning.start_strategy)}"),
            printable(f"Winner: {shlex.quote(tuning.strategy)}"),
        ]
    )
