"""What each word of a command line is: a CONFIG, a STRATEGY, or more of `--boards`."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click

from mazekit.errors import InputError
from mazekit.files import STDIN, expand_home
from mazekit.players.entrants.commands import is_program
from mazekit.players.entrants.entrant import named_entrants
from mazekit.players.sources.languages import LANGUAGES, extension_of
from mazekit.progress import ProgressBar
from mazekit.strategies.builtins import BUILTINS
from mazekit.tournaments.project.project import project_in
from mazekit.tournaments.project.versions import default_rival
from mazekit.tournaments.ready import configured
from mazekit.tournaments.setup.board_sources import BOARD_SUFFIXES
from mazekit.tournaments.setup.config import read_config
from mazekit.tournaments.setup.settings import Settings
from mazekit.tournaments.storage.resuming import known_entrants

_CONFIG_EXTENSIONS = "yaml", "yml", "json"
_ARGUMENTS = "mazekit.arguments"
_CONFIG_LINE = re.compile(
    rb"^\W*(solution|strategy|strategies|games|seed|suite|boards|out|jobs)\W?:", re.M
)


def config_and_strategies(words: Sequence[str]) -> tuple[Settings | None, Sequence[str]]:
    """The first word is the CONFIG if it reads as one, or looks meant as one."""
    if not words:
        return None, words
    path = expand_home(words[0])
    is_named_so = extension_of(path) in _CONFIG_EXTENSIONS and not set(words[0]) & set(" :")
    if words[0] != STDIN and not is_named_so and (not os.path.exists(path) or path.is_dir()):  # noqa: PTH110
        return None, words
    try:
        config = read_config(path)
    except InputError:
        if is_player_file(path):
            return None, words
        raise
    return config, words[1:]


def with_duellists(settings: Settings, texts: Sequence[str]) -> Settings:
    """A resume may name none. A project's solution is A, unless both are named."""
    players = named_entrants(texts, known_entrants(settings))
    if settings.solution and len(players) < 2 and (players or not settings.resume):
        solution = configured(settings.solution, settings)
        players = solution, *(players or [default_rival(solution, ProgressBar("run"))])
    if len(players) != 2 and (players or not settings.resume):
        raise click.UsageError("Name two strategies, A and B; quote one that has spaces.")
    return replace(settings, strategies=players or None)


def is_player_file(path: Path) -> bool:
    """A source file, in any language that a config may add, or a program."""
    extension = extension_of(path)
    if (
        not path.is_file()
        or extension in _CONFIG_EXTENSIONS
        or path.suffix.lower() in BOARD_SUFFIXES
    ):
        return False
    return extension in LANGUAGES or is_program(path) or extension in _project_languages()


def _project_languages() -> Sequence[str]:
    project = project_in(Path())
    return list(project.settings.languages or ()) if project else ()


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
