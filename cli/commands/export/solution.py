"""`maze export solution`"""

from pathlib import Path

import click

from mazekit.cli.paths import PATH
from mazekit.errors import InputError
from mazekit.export.solution import solution_source
from mazekit.files import STDIN, write_text


@click.command("solution")
@click.option("--out", type=PATH, help="Write it to this file.  [default: standard output]")
@click.option("--overwrite", is_flag=True, help="Replace the file in --out.")
def command(out: Path | None, overwrite: bool) -> None:
    """The champion as one C++ file, weights included, ready to submit."""
    source = solution_source()
    if out is None or str(out) == STDIN:
        click.echo(source, nl=False)
    elif out.is_file() and not overwrite and out.read_bytes() != source.encode():
        raise InputError(f"{out} exists; use --overwrite or another --out")
    else:
        write_text(out, source)
