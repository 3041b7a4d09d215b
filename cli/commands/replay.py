"""`maze replay`"""

import sys
from pathlib import Path

import click

from mazekit.cli.exit_codes import ANSWER_IS_NO
from mazekit.cli.output.games import check_outputs, is_standard_output, save_page, viewing_options
from mazekit.cli.output.watch import animate
from mazekit.errors import printable
from mazekit.files import STDIN, read_text, source_name
from mazekit.game.board_file import MAX_FILE_BYTES
from mazekit.protocol.transcript import replay


@click.command("replay")
@click.argument("transcript", default=STDIN)
@viewing_options
def command(transcript: str, watch: bool, delay: float, html: Path | None) -> None:
    """Check a transcript against the rules.

    Exit 1 if a line is wrong, or if the game is not won.
    """
    check_outputs(transcript, "transcript", html)
    name = source_name(transcript)
    board, turns, won, fault = replay(read_text(transcript, MAX_FILE_BYTES), name)
    ending = "solved in" if won else "not won after"
    verdict = fault or f"{name}: follows the rules; {ending} {len(turns)} queries"
    if html:
        save_page(html, board, turns, name, verdict)
    if watch:
        animate(board, turns, delay)
    click.echo(printable(verdict), err=is_standard_output(html))
    if not won:
        sys.exit(ANSWER_IS_NO)
