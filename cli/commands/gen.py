"""`maze gen`"""

from functools import partial
from pathlib import Path
from typing import Any

import click

from mazekit.cli.options import PATH, limit_options, setting_option, setting_options, settings_of
from mazekit.cli.streams import is_stdout_gone
from mazekit.errors import InputError, printable
from mazekit.generators.kinds import ADVERSARIAL, REINDEER
from mazekit.generators.listing import ListedBoard, listed_boards, save_boards
from mazekit.generators.suites import load_suite, sliced
from mazekit.progress import ProgressBar
from mazekit.tournaments.setup.readers import exact_densities
from mazekit.tournaments.setup.settings import DEFAULT_SIZES, KEYS, LIMIT_KEYS, Settings

_SEARCH_KEYS = "against", "regret", "budget", "boards", "from_random", "jobs", *LIMIT_KEYS


@click.command("gen")
@click.argument("more_boards", nargs=-1, type=PATH, metavar="")
@setting_option(
    "kinds",
    "A kind of `maze list`, or FILE.py:function",
    read=str,
    has_paths=False,
    default="random",
)
@setting_option("suite", "A suite's boards; --size and --density cut it down", default=None)
@setting_option("sizes", "A range gives each board a size within it", default=DEFAULT_SIZES[0][0])
@setting_option("densities", "0 to 1", read=exact_densities, default="0.3, or 0.1 for walled kinds")
@setting_option("count", default=1)
@setting_option("seed", "The same seed gives the same boards")
@setting_option("out", "A folder for one file a board", default="standard output")
@click.option("--overwrite", is_flag=True, help="Replace other boards of the same names in --out.")
@setting_options("against", "regret")
@setting_option("budget", "Games for each search", default="what takes a few minutes at most")
@setting_option("boards", "Search from these boards")
@setting_options("from_random", "jobs")
@limit_options
def command(
    more_boards: tuple[Path, ...], kinds: tuple[str, ...], overwrite: bool, **flags: Any
) -> None:
    """Generate boards.

    The options from --against on are for --kind adversarial.
    """
    if more_boards and not flags["boards"]:
        raise click.UsageError(f"Got an unexpected extra argument ({more_boards[0]}).")
    flags["boards"] += more_boards  # what a shell makes of `--boards *.txt`
    settings = settings_of(**flags)
    if kinds == (ADVERSARIAL,) and not settings.suite:
        # Not at the top: the other kinds should not wait for players and workers.
        from mazekit.tournaments.adversarial.finder import save_hard_boards
        from mazekit.tournaments.ready import as_in_project

        with ProgressBar("game") as bar:
            save_hard_boards(as_in_project(settings), overwrite, bar, partial(click.echo, nl=False))
    elif settings.out:
        boards = _listed(kinds, settings)
        for moved in save_boards(boards, settings.out, overwrite):
            click.echo(printable(f"Your file is now {moved}"), err=True)
        click.echo(printable(f"Boards written to {settings.out}: {len(boards):,}"), err=True)
    else:
        for board in _listed(kinds, settings):
            click.echo(board.text(), nl=False)
            if is_stdout_gone():
                break


def _listed(kinds: tuple[str, ...], settings: Settings) -> list[ListedBoard]:
    seed = settings.seed or 0
    strays = [f"--{key.replace('_', '-')}" for key in _SEARCH_KEYS if getattr(settings, key)]
    if settings.suite:
        if kinds or settings.count or strays:
            stray = "--kind" if kinds else "--count" if settings.count else strays[0]
            raise InputError(f"{stray} does not go with --suite")
        boards = sliced(load_suite(settings.suite, seed), settings.sizes, settings.densities)
        return [ListedBoard(entry.name, entry.board.text) for entry in boards]
    if ADVERSARIAL in kinds:
        raise InputError(f"--kind {ADVERSARIAL} goes with no other kind")
    if strays:
        raise InputError(f"{strays[0]} goes with --kind {ADVERSARIAL}")
    chosen = [k if k == REINDEER else KEYS["kinds"].value(k) for k in kinds or ["random"]]
    sizes = settings.sizes or DEFAULT_SIZES
    return listed_boards(chosen, sizes, settings.densities, settings.count or 1, seed)
