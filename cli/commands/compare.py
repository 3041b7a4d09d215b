"""`maze compare`"""

from pathlib import Path

import click

from mazekit.cli.options import PATH, json_option, setting_option
from mazekit.progress import ProgressBar
from mazekit.tournaments.analysis.metric import Metric
from mazekit.tournaments.compare.pairing import compare_entries, find_entries
from mazekit.tournaments.compare.text import comparison_text
from mazekit.tournaments.views.json_text import json_text


@click.command("compare")
@click.argument("run", type=PATH)
@click.argument("words", metavar="[RUN_B] [A [B]]", nargs=-1)
@setting_option("metric")
@click.option("--luck", is_flag=True, help="Use luck-adjusted scores, which have less noise.")
@setting_option("jobs")
@json_option
def command(
    run: Path,
    words: tuple[str, ...],
    metric: Metric | None,
    luck: bool,
    jobs: int | None,
    as_json: bool,
) -> None:
    """Say whether one entrant is really better than another.

    A and B are strategies of RUN. With a second run, A is from the first and B from the second,
    and they are paired on the games they share. A name is needed only where a run has several.
    """
    with ProgressBar("game") as bar:
        comparison = compare_entries(*find_entries(run, words), metric or "mean", luck, jobs, bar)
    click.echo(json_text(comparison) if as_json else comparison_text(comparison))
