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
    viewing_options,
)
from mazekit.errors import printable
from mazekit.files import STDIN, read_text, source_name
from mazekit.game.board_file import MAX_FILE_BYTES
from mazekit.game.caption import caption_of_transcript
from mazekit.game.trace import trace_of_turns
from mazekit.protocol.transcript import replay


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
    name, viewing = source_name(transcript), Viewing(html, review, query)
    board, turns, won, fault = replay(read_text(transcript, MAX_FILE_BYTES), name)
    caption = caption_of_transcript(name, len(turns), won, fault)
    details = present(trace_of_turns(board, turns), caption, viewing) if any(viewing) else []
    if watch:
        animate(board, turns, delay)
    verdict = printable(fault or f"{name}: follows the rules; {caption.ending}")
    click.echo("\n\n".join([verdict, *details]), err=is_standard_output(html))
    if not won:
        sys.exit(ANSWER_IS_NO)
