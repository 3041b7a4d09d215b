"""Telling the user how to go on with a run that has stopped."""

import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

from mazekit.cli.exit_codes import BAD_INPUT, INTERRUPTED
from mazekit.errors import InputError, InternalError, printable
from mazekit.progress import ProgressBar
from mazekit.tournaments.tournament import Tournament


def resume_words(command: str, tournament: Tournament) -> list[str]:
    """The folder remembers what to play; the rest is said again."""
    settings = tournament.settings
    words = ["maze", command, "--resume", "--out", str(tournament.folder.path)]
    for key in ("jobs", "scheduler", "baseline", "loss_tolerance"):
        if value := getattr(settings, key):
            words += [f"--{key.replace('_', '-')}", str(value)]
    words += ["--exact"] * bool(settings.exact) + ["--luck"] * bool(settings.luck)
    words += ["--no-report"] * (settings.report is False)
    return words + ["--no-recheck"] * (settings.recheck is False)


@contextmanager
def offering_resume(words: list[str], bar: ProgressBar) -> Iterator[None]:
    try:
        yield
    except (KeyboardInterrupt, InputError, InternalError) as stop:
        bar.close()
        is_error = isinstance(stop, Exception)
        cause = f"Error: {stop}" if is_error else "Interrupted."
        advice = f"Finished games are kept. Resume with:\n  {shlex.join(words)}"
        click.echo(printable(f"{cause}\n{advice}"), err=True)
        sys.exit(BAD_INPUT if is_error else INTERRUPTED)
