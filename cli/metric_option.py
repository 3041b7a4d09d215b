"""`--metric`, for the commands that decide between players. Left out, it gives None."""

import click

from mazekit.tournaments.analysis.metric import METRICS

metric_option = click.option(
    "--metric",
    type=click.Choice(METRICS),
    help="What decides: the mean, or the geometric mean over sizes and densities.  [default: mean]",
)
