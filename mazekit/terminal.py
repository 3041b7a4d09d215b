"""Text for people: colour only on a terminal, and aligned tables."""

import os
import sys
import unicodedata
from collections.abc import Collection, Sequence
from typing import Any

import click

from mazekit.errors import printable


def styled(text: str, **style: Any) -> str:
    if sys.stdout.isatty() and not os.environ.get("NO_COLOR"):
        return click.style(text, **style)
    return text


def table(
    rows: Sequence[Sequence[str]], left: Collection[int] = (0,), is_plain: bool = False
) -> str:
    """The first row is the header. The `left` columns are aligned left, the others right."""
    rows = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]

    def padded(column: int, cell: str) -> str:
        gap = " " * (widths[column] - _width(cell))
        return cell + gap if column in left else gap + cell

    lines = ["  ".join(padded(*cell) for cell in enumerate(row)).rstrip() for row in rows]
    return "\n".join([lines[0] if is_plain else styled(lines[0], bold=True), *lines[1:]])


def _width(text: str) -> int:
    """In terminal cells: accents take none, and East Asian letters two."""
    letters = (letter for letter in text if not unicodedata.combining(letter))
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in letters)
