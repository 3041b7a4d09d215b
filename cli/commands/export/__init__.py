"""`maze export`"""

import click

from mazekit.cli.group import LazyGroup


@click.group("export", cls=LazyGroup, package=__name__)
def command() -> None:
    """Write one file to submit, a problem package for a contest, or a run's grades."""
