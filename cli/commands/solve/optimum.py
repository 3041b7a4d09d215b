"""`maze solve optimum`."""

import json

import click

from mazekit.errors import InputError, printable
from mazekit.files import STDIN, source_name
from mazekit.game.board import Board
from mazekit.game.board_file import read_boards
from mazekit.generators.suites import load_suite
from mazekit.optimum.solver import clear_tables, solve_missing
from mazekit.optimum.table import MAX_ERROR, FirstChoices, advise, check_solvable, tables_folder
from mazekit.progress import ProgressBar


@click.command("optimum")
@click.argument("files", metavar="[BOARD]...", nargs=-1)
@click.option("--suite", metavar="NAME", help="Solve a suite's boards, such as tiny's.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", "tsv"]),
    default="text",
    show_default=True,
    help="json: an object a line, with the worth of every first choice. tsv: board and optimum.",
)
@click.option("--jobs", "-j", type=click.IntRange(min=1), help="Threads.  [default: all cores]")
@click.option("--clear", is_flag=True, help="Delete the solved tables from the cache, and stop.")
def command(
    files: tuple[str, ...], suite: str | None, form: str, jobs: int | None, clear: bool
) -> None:
    """The least expected number of queries, and the best first choices, for boards up to 5 by 5.

    Prints a line a board. Without BOARD, or with -, one is read from standard input.
    The first 5 by 5 board with its kind of target takes a few minutes and 2.2 GB of memory.
    The table is kept in the cache folder, so later ones are immediate.
    """
    if clear:
        if files or suite is not None:
            raise InputError("--clear takes no boards")
        _clear()
        return
    boards = _boards(files, suite)

    with ProgressBar("%") as progress:
        solve_missing([board for _, board in boards], progress, jobs)
    if form == "tsv":
        click.echo("board\toptimum")
    for name, board in boards:
        click.echo(_FORMATS[form](name, board, advise(board)))


def _boards(files: tuple[str, ...], suite: str | None) -> list[tuple[str, Board]]:
    if not files and suite is None:
        files = (STDIN,)
    boards = []
    for file in files:
        found, name = read_boards(file), printable(source_name(file))
        boards += [(f"{name}-{at:03}" if found[1:] else name, b) for at, b in enumerate(found)]
    if suite is not None:
        boards += [(entry.name, entry.board) for entry in load_suite(suite)]
    for name, board in boards:
        try:
            check_solvable(board.size)
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
    return boards


def _clear() -> None:
    with ProgressBar("%") as progress:
        freed = clear_tables(progress)
    click.echo(f"Freed {freed / 10**6:,.1f} MB in {tables_folder()}.")


def _as_text(name: str, _board: Board, advice: FirstChoices) -> str:
    if advice.coin is None:
        first = "already won"
    else:
        dice = " or ".join(f"{advice.dice[action]} on {action}" for action in advice.coin.actions)
        first = f"{advice.coin}, then {dice}"
    return f"{name}: {first}; expected queries {advice.optimum:.2f}"


def _as_json(name: str, _board: Board, advice: FirstChoices) -> str:
    worth = {
        action: {die: round(queries, 4) for die, queries in by_die.items()}
        for action, by_die in advice.prospects.items()
    }
    return json.dumps(
        {
            "board": name,
            "optimum": round(advice.optimum, 4),
            "max_error": MAX_ERROR,
            "coin": advice.coin,
            "dice": advice.dice,
            "prospects": worth,
        }
    )


def _as_tsv(_name: str, board: Board, advice: FirstChoices) -> str:
    return f"{' '.join(board.text().split())}\t{advice.optimum:.3f}"


_FORMATS = {"text": _as_text, "json": _as_json, "tsv": _as_tsv}
