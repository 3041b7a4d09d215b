"""Options that several commands share, checked as the config file's keys are."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import click

from mazekit.errors import InputError
from mazekit.game.result import Limits
from mazekit.tournaments.setup.settings import seconds, whole_number

Command = TypeVar("Command", bound=Callable[..., Any])

STRATEGY_FORMS = "a built-in, BUILTIN:key=value, FILE.py:Class or exec:COMMAND"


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


def seed_option(text: str) -> Callable[[Command], Command]:
    return click.option("--seed", type=whole("seed"), help=f"{text}  [default: 0]")


def jobs_option(command: Command) -> Command:
    text = "Worker processes.  [default: all cores]"
    return click.option("--jobs", "-j", type=whole("jobs"), help=text)(command)


def limit_options(command: Command) -> Command:
    for flag, kind, text, default in (
        ("--memory-limit", whole("memory_limit"), "MB for a program or class", Limits.megabytes),
        (
            "--time-limit",
            Checked("seconds", seconds),
            "Seconds a game for a program or class",
            Limits.seconds,
        ),
        (
            "--max-queries",
            whole("max_queries"),
            "Queries before a game is lost",
            Limits.max_queries,
        ),
    ):
        command = click.option(flag, type=kind, help=f"{text}.  [default: {default:,.0f}]")(command)
    return command
