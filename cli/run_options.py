"""The options that say which games to play and where, for every command that plays many."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from mazekit.cli.options import Checked, Command, jobs_option, limit_options, seed_option
from mazekit.cli.paths import PATH
from mazekit.strategies.builtins import BUILTINS
from mazekit.tournaments.setup.settings import Settings, density, size_range

_CONFIG_LINE = re.compile(rb"^\W*(strategy|strategies|games|seed|suite|boards|out|jobs)\W?:", re.M)


class BoardsCommand(click.Command):
    """Takes `--boards a.txt b.txt`, which is what a shell makes of `--boards *.txt`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        words: list[str] = []
        for word in args:
            follows = words[-2:-1] == ["--boards"] or "".join(words[-1:]).startswith("--boards=")
            words += ["--boards", word] if follows and _holds_boards(word) else [word]
        return super().parse_args(ctx, words)


def _holds_boards(word: str) -> bool:
    """Not so a config or a STRATEGY, which may follow too."""
    path = Path(word)
    try:
        if word.startswith("-") or word in BUILTINS or path.suffix.lower() in (".yaml", ".yml"):
            return False
        if not path.is_file():
            return path.is_dir()
        with path.open("rb") as file:
            return not _CONFIG_LINE.search(file.read(4096).replace(b"\0", b""))
    except OSError:
        return False


def _stacked(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


board_options = _stacked(
    click.option("--suite", metavar="NAME", help="A suite of `maze list`.  [default: quick]"),
    click.option(
        "--boards", type=PATH, multiple=True, help="Board files, folders or patterns; repeatable."
    ),
    click.option(
        "--size", "sizes", type=Checked("N|LO-HI", size_range), help="Only boards this large."
    ),
    click.option("--density", type=Checked("D", density), help="Only boards of this density."),
)

worker_options = _stacked(
    jobs_option,
    click.option(
        "--scheduler", metavar="ADDRESS", help="Play on the Dask cluster at tcp://HOST:PORT."
    ),
)

folder_options = _stacked(
    click.option("--out", type=PATH, help="The run's folder.  [default: a new one in runs/]"),
    click.option("--label", metavar="TEXT", help="Describe the run, for `maze runs`."),
    click.option("--resume", is_flag=True, help="Play only what the run in --out still lacks."),
    click.option("--overwrite", is_flag=True, help="Replace the run in --out."),
    click.option(
        "--recheck/--no-recheck",
        default=None,
        help="Play a few stored games again, to notice a changed player.  [default: yes]",
    ),
)

run_options = _stacked(
    board_options,
    seed_option("Decides the dice, and the boards of quick and standard."),
    limit_options,
    worker_options,
    folder_options,
)
"""The command takes `resume`, `overwrite` and `**flags`, which are for `settings_of`."""


def settings_of(**flags: Any) -> Settings:
    """click gives a repeatable option that was left out as (), and a flag as False."""
    unsaid = {key for key, value in flags.items() if value == ()}
    unsaid |= {key for key in ("exact", "luck") if not flags.get(key)}
    return Settings(**{key: value for key, value in flags.items() if key not in unsaid})
