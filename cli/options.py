"""Options that several commands share, checked as the config file's keys are."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import click

from mazekit.errors import InputError
from mazekit.tournaments.setup.readers import truth, whole_number
from mazekit.tournaments.setup.settings import KEYS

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


def whole(key: str) -> Checked:
    return Checked("integer", partial(whole_number, key))


def setting_option(name: str, help: str | None = None) -> Callable[[Command], Command]:
    """The flag of a field of `Settings`. Left out, it gives None, or () if it is repeatable."""
    key = KEYS[name]
    flag = (key.singular or name).replace("_", "-")
    text = f"{help or key.help}{'; repeatable' if key.is_repeatable else ''}."
    if key.default is not None:
        text += f"  [default: {key.default}]"
    if key.read is truth:
        return click.option(f"--{flag}/--no-{flag}", name, default=None, help=text)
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


def seed_option(text: str) -> Callable[[Command], Command]:
    return setting_option("seed", text.removesuffix("."))


jobs_option = setting_option("jobs")
limit_options = setting_options("max_queries", "time_limit", "memory_limit")
