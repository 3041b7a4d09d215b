"""`maze export solution`"""

from pathlib import Path

import click

from mazekit.cli.options import PATH
from mazekit.errors import printable
from mazekit.export.solution import solution_source
from mazekit.files import STDIN, digest_of, is_ours, make_way, starting, write_text

_SOLUTION = starting(rb'// "Game with coins", played by ')


@click.command("solution")
@click.option("--out", type=PATH, help="Write it to this file.  [default: standard output]")
@click.option("--overwrite", is_flag=True, help="Replace --out; a file of yours is kept.")
def command(out: Path | None, overwrite: bool) -> None:
    """The champion as one C++ file, weights included, ready to submit."""
    source = solution_source()
    if out is None or str(out) == STDIN:
        click.echo(source, nl=False)
        return
    if out.is_file() and not is_ours(out, digest_of(source.encode())):
        for moved in make_way(out.parent, {out.name: _SOLUTION}, overwrite):
            click.echo(printable(f"Your file is now {moved}"), err=True)
    write_text(out, source)
