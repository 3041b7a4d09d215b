"""The options that say which games to play and where, for every command that plays many."""

import re
from pathlib import Path
from typing import Any

import click

from mazekit.cli.options import limit_options, setting_options, stacked
from mazekit.cli.strategies import is_player_file
from mazekit.strategies.builtins import BUILTINS
from mazekit.tournaments.setup.board_settings import BoardSettings
from mazekit.tournaments.setup.keys import keys_of
from mazekit.tournaments.setup.settings import Settings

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


worker_options = setting_options("jobs", "scheduler")

run_options = stacked(
    setting_options(*keys_of(BoardSettings), "seed"),
    limit_options,
    setting_options("sandbox"),
    worker_options,
    setting_options("out", "label"),
    click.option("--resume", is_flag=True, help="Play only what the run in --out still lacks."),
    click.option("--overwrite", is_flag=True, help="Replace the run in --out."),
    setting_options("recheck"),
)
"""The command takes `resume`, `overwrite` and `**flags`, which are for `settings_of`."""


def settings_of(**flags: Any) -> Settings:
    """click gives a repeatable option that was left out as ()."""
    return Settings(**{key: value for key, value in flags.items() if value != ()})
