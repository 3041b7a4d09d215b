"""`maze solve optimum`."""

import json
from typing import TYPE_CHECKING

import click

from mazekit.errors import InputError
from mazekit.files import STDIN, source_name

if TYPE_CHECKING:
    from mazekit.game.board import Board
    from mazekit.optimum.choices import Advice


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

    from mazekit.cli.output.progress import ProgressBar
    from mazekit.optimum.choices import advise
    from mazekit.optimum.solver import solve_missing

    with ProgressBar("%") as progress:
        solve_missing([board for _, board in boards], progress, jobs)
    if form == "tsv":
        click.echo("board\toptimum")
    for name, board in boards:
        click.echo(_FORMATS[form](name, board, advise(board)))


def _boards(files: tuple[str, ...], suite: str | None) -> list[tuple[str, "Board"]]:
    from mazekit.game.board_file import read_board
    from mazekit.optimum.table import check_solvable

    if not files and suite is None:
        files = (STDIN,)
    boards = [(source_name(file), read_board(file)) for file in files]
    if suite is not None:
        from mazekit.generators.suites import load_suite

        boards += [(entry.name, entry.board) for entry in load_suite(suite)]
    for name, board in boards:
        try:
            check_solvable(board.size)
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
    return boards


def _clear() -> None:
    from mazekit.cli.output.progress import ProgressBar
    from mazekit.optimum.store import clear_tables
    from mazekit.optimum.table import tables_folder

    with ProgressBar("%") as progress:
        freed = clear_tables(progress)
    click.echo(f"Freed {freed / 10**6:,.1f} MB in {tables_folder()}.")


def _as_text(name: str, _board: "Board", advice: "Advice") -> str:
    if advice.coin is None:
        first = "already won"
    else:
        dice = " or ".join(f"{advice.dice[action]} on {action}" for action in advice.coin.actions)
        first = f"{advice.coin}, then {dice}"
    return f"{name}: {first}; expected queries {advice.optimum:.2f}"


def _as_json(name: str, _board: "Board", advice: "Advice") -> str:
    from mazekit.optimum.table import MAX_ERROR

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


def _as_tsv(_name: str, board: "Board", advice: "Advice") -> str:
    return f"{' '.join(board.text().split())}\t{advice.optimum:.3f}"


_FORMATS = {"text": _as_text, "json": _as_json, "tsv": _as_tsv}
