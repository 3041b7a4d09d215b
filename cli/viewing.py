"""What `maze play` and `maze replay` can make of a game."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import click

from mazekit.cli.options import PATH, stacked
from mazekit.errors import InputError, plain_output, printable
from mazekit.files import PAGE, check_output, read_text, source_name, write_text
from mazekit.game.board_file import MAX_FILE_BYTES
from mazekit.game.caption import Caption, caption_of_transcript
from mazekit.game.result import Outcome
from mazekit.game.trace import Trace
from mazekit.protocol.transcript import TRANSCRIPT, Replay, replay


class Viewing(NamedTuple):
    """The values of those `viewing_options` that `present` serves."""

    html: Path | None
    review: bool
    query: int | None


viewing_options = stacked(
    click.option("--watch", is_flag=True, help="Animate the game in the terminal."),
    click.option(
        "--delay",
        type=click.FloatRange(0, 60),
        default=0.15,
        show_default=True,
        help="Seconds a query for --watch.",
    ),
    click.option("--html", type=PATH, help="Save a page that plays it."),
    click.option("--review", is_flag=True, help="Give each query's cost and luck."),
    click.option(
        "--query",
        type=click.IntRange(1),
        metavar="N",
        help="Draw the position before query N, with what each choice was worth.",
    ),
)


def read_transcript(path: str | Path) -> tuple[Replay, Caption]:
    name = source_name(path)
    game = replay(read_text(path, MAX_FILE_BYTES), name)
    return game, caption_of_transcript(name, len(game.turns), game.won, game.fault)


def check_query(query: int, trace: Trace, caption: Caption) -> None:
    # A game that ended in a fault has a query that it never finished.
    has_unfinished = not trace.won and caption.outcome != Outcome.QUERY_LIMIT
    if query > len(trace) + has_unfinished:
        raise InputError(f"there is no query {query}: the game has {len(trace)}")


def present(
    trace: Trace,
    caption: Caption,
    viewing: Viewing,
    stderr: Mapping[int, str] | None = None,
    earlier: tuple[Trace, Caption] | None = None,
) -> list[str]:
    """Save the page, and return the review's parts; each only if it was asked for.

    `earlier` is the game that this one took over from at the viewing's query.
    """
    # Each import waits until it is needed, since a plain game should start at once.
    from mazekit.tournaments.views.game_page import game_page

    html, is_reviewed, query = viewing
    if not is_reviewed and not query:
        if html:
            save_page(html, game_page(trace, caption, stderr))
        return []
    from mazekit.tournaments.review import page, text
    from mazekit.tournaments.review.game import review_game
    from mazekit.tournaments.review.sampling import GAME_BUDGET

    if query and not earlier:
        check_query(query, trace, caption)
    review = review_game(trace, GAME_BUDGET if is_reviewed or html else 0, query or 0)
    texts = []
    if query:
        reviews = [(review_game(earlier[0], 0, query), earlier[1])] if earlier else []
        texts.append(text.query_text(query, [*reviews, (review, caption)]))
        if stderr and (written := plain_output(stderr.get(query - 1, "")).rstrip()):
            texts.append(f"Its standard error during that query:\n{written}")
    if is_reviewed:
        texts.append(text.game_review_text(review))
    if html:
        save_page(html, page.game_review_page(review, caption, stderr, query or 0))
    return texts


def check_outputs(html: Path | None, transcript: Path | None = None) -> None:
    if html:
        check_output(html, PAGE, "page")
    if transcript:
        check_output(transcript, TRANSCRIPT, "transcript")
    if is_standard_output(html) and is_standard_output(transcript):
        raise InputError("--html and --transcript cannot both go to standard output")
    if html and transcript and html.resolve() == transcript.resolve():
        raise InputError(f"{html} is named for both --html and --transcript")


def is_standard_output(path: Path | None) -> bool:
    """If so, the summary makes way and goes to standard error."""
    return str(path) in ("-", "/dev/stdout")


def save_text(path: Path, text: str) -> None:
    if is_standard_output(path):
        click.echo(text.encode(errors="backslashreplace"), nl=False)
    else:
        write_text(path, text)


def save_page(path: Path, page: str) -> None:
    save_text(path, page)
    if not is_standard_output(path):
        click.echo(printable(f"Saved {path}"), err=True)
