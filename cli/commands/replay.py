"""`maze replay`"""

import sys
from pathlib import Path

import click

from mazekit.cli.exits import ANSWER_IS_NO
from mazekit.cli.terminal_games import animate
from mazekit.cli.viewing import (
    Viewing,
    check_outputs,
    is_standard_output,
    present,
    read_transcript,
    viewing_options,
)
from mazekit.errors import printable
from mazekit.files import STDIN
from mazekit.game.trace import trace_of_turns


@click.command("replay")
@click.argument("transcript", default=STDIN)
@viewing_options
def command(
    transcript: str, watch: bool, delay: float, html: Path | None, review: bool, query: int | None
) -> None:
    """Check a transcript against the rules.

    Exit 1 if a line is wrong, or if the game is not won.
    """
    check_outputs(html)
    (board, turns, won, fault), caption = read_transcript(transcript)
    viewing = Viewing(html, review, query)
    details = present(trace_of_turns(board, turns), caption, viewing) if any(viewing) else []
    if watch:
        animate(board, turns, delay)
    verdict = printable(fault or f"{caption.board}: follows the rules; {caption.ending}")
    click.echo("\n\n".join([verdict, *details]), err=is_standard_output(html))
    if not won:
        sys.exit(ANSWER_IS_NO)
