"""From flags, and the project in the current folder, to settings."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from mazekit.errors import InputError, printable
from mazekit.files import expand_home
from mazekit.tournaments.setup.readers import truth
from mazekit.tournaments.setup.settings import KEYS, LIMIT_KEYS, PROJECT_FILE, Settings

if TYPE_CHECKING:
    from mazekit.tournaments.project.project import Project, Work

Command = TypeVar("Command", bound=Callable[..., Any])

STRATEGY_FORMS = "a source file, ./PROGRAM, a built-in, FILE.py:Class or exec:COMMAND"


class Checked(click.ParamType):  # type: ignore[type-arg,unused-ignore]
    def __init__(self, name: str, check: Callable[[Any], object]) -> None:
        self.name, self._check = name, check

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self._check(value)
        except InputError as error:
            self.fail(str(error), param, ctx)


PATH = Checked("path", expand_home)
"""A shell leaves the `~` of `--out=~/results` alone."""


def setting_option(
    name: str, help: str | None = None, **changes: Any
) -> Callable[[Command], Command]:
    """The flag of a field of `Settings`, with `changes` to its `Key` for this command.

    Left out, it gives None, or () if it is repeatable.
    """
    key = replace(KEYS[name], **changes)
    flag = (key.singular or name).replace("_", "-")
    text = f"{help or key.help}{'; repeatable' if key.is_repeatable else ''}."
    if isinstance(key.default, int | float):
        text += f"  [default: {key.default:,.15g}]"
    elif key.default:
        text += f"  [default: {key.default}]"
    if key.read is truth:
        flags = f"--{flag}/--no-{flag}" if key.is_in_configs else f"--{flag}"
        return click.option(flags, name, is_flag=True, default=None, help=text)
    return click.option(
        f"--{flag}",
        *(["-j"] if name == "jobs" else []),
        name,
        type=Checked(name, key.value),
        metavar=key.metavar,
        multiple=key.is_repeatable,
        help=text,
    )


def stacked(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def setting_options(*names: str) -> Callable[[Command], Command]:
    return stacked(*map(setting_option, names))


def settings_of(**flags: Any) -> Settings:
    """From what `setting_option`s gave."""
    return Settings(**{key: value for key, value in flags.items() if value != ()})


limit_options = setting_options(*LIMIT_KEYS)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
run_options = stacked(
    setting_option("suite", default="quick; contest in a project and for submissions"),
    setting_options("boards", "kinds", "sizes", "densities", "count"),
    setting_option(
        "seed", default="from the players in a duel or tuning; secret for submissions; else 0"
    ),
    setting_options(*LIMIT_KEYS, "sandbox", "jobs", "scheduler"),
    setting_options("out", "label", "resume", "overwrite", "recheck"),
)


def current_project() -> "Project | None":
    """It says so, if there is one."""
    if not os.path.lexists(PROJECT_FILE):  # without one, no command waits for the YAML reader
        return None
    from mazekit.tournaments.project.project import project_in

    if project := project_in(Path()):
        note = f"Using {PROJECT_FILE}; the solution is {project.solution.name}."
        click.echo(printable(note), err=True)
    return project


def in_project(flags: Settings, kind: "Work") -> Settings:
    project = current_project()
    return project.under(flags, kind) if project else flags
