"""What `maze play` and `maze replay` can make of a game."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

import click

from mazekit.cli.options import Command
from mazekit.cli.paths import PATH
from mazekit.errors import InputError, printable
from mazekit.files import STDIN, check_writable, write_text
from mazekit.game.caption import Caption
from mazekit.game.trace import Trace


class Viewing(NamedTuple):
    """The values of those `viewing_options` that `present` serves."""

    html: Path | None
    review: bool
    query: int | None


def viewing_options(command: Command) -> Command:
    options: list[Callable[[Command], Command]] = [
        click.option(
            "--query",
            type=click.IntRange(1),
            metavar="N",
            help="Draw the position before query N, with what each choice was worth.",
        ),
        click.option("--review", is_flag=True, help="Give each query's cost and luck."),
        click.option("--html", type=PATH, help="Save a page that plays it."),
        click.option(
            "--delay",
            type=click.FloatRange(0, 60),
            default=0.15,
            show_default=True,
            help="Seconds a query for --watch.",
        ),
        click.option("--watch", is_flag=True, help="Animate the game in the terminal."),
    ]
    for option in options:
        command = option(command)
    return command


def present(
    trace: Trace, caption: Caption, viewing: Viewing, stderr: Mapping[int, str] | None = None
) -> str:
    """Save the page, and return the review; each only if it was asked for."""
    # Here, since a plain game should start at once.
    from mazekit.tournaments.reports.pages.game import game_data, player_page

    html, is_reviewed, query = viewing
    if query and query > len(trace):
        raise InputError(f"there is no query {query}: the game has {len(trace)}")
    texts, more = [], dict[str, object](openAt=query)
    if is_reviewed or query:
        from mazekit.tournaments.reports.pages.review import review_data
        from mazekit.tournaments.reports.text.review import game_review_text, query_text
        from mazekit.tournaments.review.game import review_game
        from mazekit.tournaments.review.sampling import GAME_BUDGET

        review = review_game(trace, GAME_BUDGET if is_reviewed or html else 0, query or 0)
        if is_reviewed:
            texts.append(game_review_text(review))
        if query:
            texts.append(query_text(review, query))
            if stderr and (written := stderr.get(query - 1)):
                texts.append(
                    f"Its standard error during that query:\n{printable(written).rstrip()}"
                )
        if html:
            more["review"] = review_data(review)
    if html:
        save_page(html, player_page({**game_data(trace, caption, stderr=stderr), **more}))
    return "".join(f"{text}\n\n" for text in texts)


def check_outputs(source: str | None, role: str, *paths: Path | None) -> None:
    """Before the game: each file can be saved, and replaces neither the source nor another."""
    taken = {Path(source).resolve(): f"the {role}"} if source and source != STDIN else {}
    for path in filter(None, paths):
        check_writable(path)
        if (place := path.resolve()) in taken:
            raise InputError(f"{path} is {taken[place]}; saving there would replace it")
        taken[place] = "another output too"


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
