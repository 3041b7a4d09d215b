"""`maze solve time-travel`."""

from decimal import Decimal
from fractions import Fraction

import click

from mazekit.files import MEGABYTE, STDIN, read_text, source_name
from mazekit.puzzles.time_travel import expected_cents, expected_distance, parse_walks

MAX_FILE_BYTES = 16 * MEGABYTE
IMPOSSIBLE = "Impossible !"


@click.command("time-travel")
@click.argument("file", default=STDIN)
@click.option("--exact", is_flag=True, help="Print exact fractions instead of two decimals.")
def command(file: str, exact: bool) -> None:
    """Time travel (HDU 4418), in the contest's input and output format.

    Each answer is the true value rounded to two decimals, an exact tie upward.
    Without FILE, or with -, the cases are read from standard input.
    """
    walks = parse_walks(read_text(file, MAX_FILE_BYTES), source_name(file))
    for walk in walks:
        click.echo(_fraction(expected_distance(walk)) if exact else _decimal(expected_cents(walk)))


def _decimal(cents: int | None) -> str:
    return IMPOSSIBLE if cents is None else f"{cents // 100}.{cents % 100:02}"


def _fraction(value: Fraction | None) -> str:
    if value is None:
        return IMPOSSIBLE
    # Through Decimal, because `str` refuses integers of more than 4,300 digits.
    numerator, denominator = (f"{Decimal(part):f}" for part in value.as_integer_ratio())
    return numerator if value.denominator == 1 else f"{numerator}/{denominator}"
