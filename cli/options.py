"""Flags for the table of settings, and the few other options that commands share."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

import click

from mazekit.errors import InputError
from mazekit.files import expand_home
from mazekit.tournaments.setup.readers import truth
from mazekit.tournaments.setup.settings import KEYS, LIMIT_KEYS, Settings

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


def seed_option(text: str) -> Callable[[Command], Command]:
    return setting_option("seed", text.removesuffix("."))


def whole(key: str) -> Checked:
    return Checked("integer", KEYS[key].read)


jobs_option = setting_option("jobs")
limit_options = setting_options(*LIMIT_KEYS)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
