"""The type of every option and argument that names a file or folder."""

from pathlib import Path
from typing import Any

import click

from mazekit.files import expand_home


class _UserPath(click.Path):
    """A shell leaves the `~` of `--out=~/results` alone, so it is expanded here."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return super().convert(expand_home(value), param, ctx)


PATH = _UserPath(path_type=Path, readable=False)
