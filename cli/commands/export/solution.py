"""`maze export solution`"""

from pathlib import Path

import click

from mazekit.cli.options import PATH
from mazekit.errors import printable
from mazekit.export.solution import MARK, solution_source
from mazekit.export.solution.one_file import one_file
from mazekit.files import STDIN, digest_of, is_ours, make_way, starting, write_bytes
from mazekit.players.entrants.entrant import parse_entrant
from mazekit.progress import ProgressBar
from mazekit.tournaments.ready import as_in_project
from mazekit.tournaments.setup.settings import Settings

_SOLUTION = starting(f'// "Game with coins", played by |{MARK}'.encode())


@click.command("solution")
@click.argument("strategy", metavar="[SOURCE]", required=False)
@click.option("--out", type=PATH, help="Write it to this file.  [default: standard output]")
@click.option("--overwrite", is_flag=True, help="Replace --out; a file of yours is set aside.")
def command(strategy: str | None, out: Path | None, overwrite: bool) -> None:
    """One file to submit: your player, or else the champion in C++.

    SOURCE is such as sol.cpp or sol.cpp@best. Its local headers are inlined, and the file is
    checked to play the same games alone in an empty folder.
    """
    if strategy is None:
        source = solution_source().encode()
    else:
        with ProgressBar("game") as bar:
            source = one_file(parse_entrant(strategy), as_in_project(Settings()), bar)
    if out is None or str(out) == STDIN:
        click.echo(source, nl=False)
        return
    if out.is_file() and not is_ours(out, digest_of(source)):
        for moved in make_way(out.parent, {out.name: _SOLUTION}, overwrite):
            click.echo(printable(f"Your file is now {moved}"), err=True)
    write_bytes(out, source)
