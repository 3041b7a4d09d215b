"""The entry point: it finds the subcommand and turns errors into exit codes.

A subcommand's module imports NumPy and numba inside its functions, so that help stays quick.
"""

import importlib
import os
import pkgutil
import signal
import sys
from typing import Any

import click

from mazekit.cli import commands
from mazekit.cli.exit_codes import BAD_INPUT, INTERRUPTED
from mazekit.errors import InputError, unknown

COMMANDS = tuple(module.name for module in pkgutil.iter_modules(commands.__path__))


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"mazekit.cli.commands.{cmd_name}").command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in COMMANDS and not ctx.resilient_parsing:
            raise unknown("command", args[0], COMMANDS)
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            click.echo(f"Error: {error}", err=True)
            sys.exit(BAD_INPUT)
        except OSError as error:
            if isinstance(error, BrokenPipeError):
                raise  # click ends quietly, as for `maze gen | head`
            click.echo(f"Error: {error.filename or 'input or output'}: {error.strerror}", err=True)
            sys.exit(BAD_INPUT)
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            sys.exit(INTERRUPTED)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="mazekit", prog_name="maze")
def maze() -> None:
    """Boards, players, a judge and tournaments for "Game with coins"."""


def main() -> None:
    # The work is spread over processes; a pool of BLAS threads in each would only slow the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    maze(prog_name="maze")
