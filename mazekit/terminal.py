"""Text for people: colour only on a terminal, and aligned tables."""

import os
import sys
from collections.abc import Collection, Sequence
from typing import Any

import click
from tabulate import tabulate

from mazekit.errors import printable


def styled(text: str, **style: Any) -> str:
    if sys.stdout.isatty() and not os.environ.get("NO_COLOR"):
        return click.style(text, **style)
    return text


def table(
    rows: Sequence[Sequence[str]], left: Collection[int] = (0,), is_plain: bool = False
) -> str:
    """The `left` columns are aligned left, the others right. The first row is bold, unless plain.

    Every cell stays text: a player may be named `1e3`.
    """
    cells = [[printable(cell) for cell in row] for row in rows]
    sides = ["left" if column in left else "right" for column in range(len(rows[0]))]
    text = tabulate(
        cells, tablefmt="plain", colalign=sides, disable_numparse=True, preserve_whitespace=True
    )
    header, *body = text.split("\n")
    return "\n".join([header if is_plain else styled(header, bold=True), *body])
