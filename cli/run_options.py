"""The options that say which games to play and where, for every command that plays many."""

import re
from pathlib import Path

import click

from mazekit.cli.options import limit_options, setting_options, stacked
from mazekit.cli.options import settings_of as settings_of
from mazekit.cli.strategies import is_player_file
from mazekit.strategies.builtins import BUILTINS
from mazekit.tournaments.setup.settings import BOARD_KEYS

_ARGUMENTS = "mazekit.arguments"
_CONFIG_LINE = re.compile(
    rb"^\W*(solution|strategy|strategies|games|seed|suite|boards|out|jobs)\W?:", re.M
)


class BoardsCommand(click.Command):
    """Takes `--boards a.txt b.txt`, which is what a shell makes of `--boards *.txt`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta[_ARGUMENTS] = list(args)
        words: list[str] = []
        for word in args:
            follows = words[-2:-1] == ["--boards"] or "".join(words[-1:]).startswith("--boards=")
            words += ["--boards", word] if follows and _holds_boards(word) else [word]
        return super().parse_args(ctx, words)


def typed_arguments() -> list[str]:
    """Of the `BoardsCommand` that is running."""
    return list(click.get_current_context().meta[_ARGUMENTS])


def _holds_boards(word: str) -> bool:
    """Not so a config or a STRATEGY, which may follow too."""
    path = Path(word)
    try:
        if word.startswith("-") or word in BUILTINS or path.suffix.lower() in (".yaml", ".yml"):
            return False
        if not path.is_file():
            return path.is_dir()
        if is_player_file(path):
            return False
        with path.open("rb") as file:
            return not _CONFIG_LINE.search(file.read(4096).replace(b"\0", b""))
    except OSError:
        return False


run_options = stacked(
    setting_options(*BOARD_KEYS, "seed"),
    limit_options,
    setting_options("sandbox", "jobs", "scheduler", "out", "label"),
    click.option("--resume", is_flag=True, help="Play only what the run in --out still lacks."),
    click.option("--overwrite", is_flag=True, help="Replace the run in --out."),
    setting_options("recheck"),
)
"""The command takes `resume`, `overwrite` and `**flags`, which are for `settings_of`."""
