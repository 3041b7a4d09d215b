"""`maze tune`"""

import sys
from collections.abc import Sequence
from typing import Any

import click

from mazekit.cli.options import (
    in_project,
    json_option,
    run_options,
    setting_option,
    setting_options,
    settings_of,
)
from mazekit.cli.resuming import offering_resume, resume_words
from mazekit.cli.words import BoardsCommand
from mazekit.errors import InputError, quoted
from mazekit.progress import ProgressBar
from mazekit.tournaments.tuning.budget import DEFAULT_GAMES
from mazekit.tournaments.tuning.stages import BrokenPlayer
from mazekit.tournaments.tuning.state import Request
from mazekit.tournaments.tuning.text import tuning_json, tuning_text
from mazekit.tournaments.tuning.tuner import open_tuning


@click.command("tune", cls=BoardsCommand)
@click.argument("template", required=False)
@click.option(
    "--param",
    "ranges",
    metavar="NAME=RANGE",
    multiple=True,
    help="1..9 (whole numbers), 0.0..1.0, 0.1..0.9:0.1 (in steps), "
    "0.01..100:log or a,b,c; repeatable.",
)
@click.option(
    "--start",
    metavar="NAME=VALUE",
    multiple=True,
    help="What the tuned values are measured against; repeatable.  "
    "[default: a class's or built-in's own, or else the middle of the range]",
)
@setting_option("budget", default=DEFAULT_GAMES)
@setting_options("minutes", "metric")
@setting_option("luck", "Take luck off the scores; if not said, wherever that pays")
@run_options
@json_option
def command(
    template: str | None,
    ranges: tuple[str, ...],
    start: tuple[str, ...],
    as_json: bool,
    **flags: Any,
) -> None:
    """Search for a player's best parameters.

    TEMPLATE is a STRATEGY with {NAME} where each value goes, such as 'sol.cpp --slope {slope}' or
    'mine.py:Mine:depth={depth}'. The best values are measured against the start on fresh boards.
    """
    request = Request(
        template=template, ranges=_pairs("--param", ranges), start=_pairs("--start", start)
    )
    settings = in_project(settings_of(**flags), "tuning")
    is_watched = sys.stdout.isatty() and sys.stderr.isatty()  # then the bar shows the progress
    with (
        ProgressBar("game") as bar,
        open_tuning(request, settings, bar) as tuner,
        offering_resume(resume_words("tune", tuner.active), bar, BrokenPlayer),
    ):
        tuning = tuner.run(tell_generations=not is_watched)
    page = tuner.active.folder.tuning_page
    click.echo(tuning_json(tuning) if as_json else tuning_text(tuning, str(page)))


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
