"""Text for people: colour only on a terminal, and aligned tables."""

import os
import sys
from collections.abc import Collection, Sequence
from typing import Any

import click


def styled(text: str, **style: Any) -> str:
    if sys.stdout.isatty() and not os.environ.get("NO_COLOR"):
        return click.style(text, **style)
    return text


def table(rows: Sequence[Sequence[str]], left: Collection[int] = (0,)) -> str:
    """The first row is the header. The `left` columns are aligned left, the others right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        "  ".join(
            cell.ljust(width) if column in left else cell.rjust(width)
            for column, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in rows
    ]
    return "\n".join([styled(lines[0], bold=True), *lines[1:]])
