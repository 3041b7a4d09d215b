"""`maze export`"""

import click

from mazekit.cli.group import LazyGroup


@click.group("export", cls=LazyGroup, package=__name__)
def command() -> None:
    """Write the champion in C++, a problem package for a contest, or a run's standings."""
